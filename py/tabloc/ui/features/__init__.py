"""A folder for each feature, with its views, actions and state."""
