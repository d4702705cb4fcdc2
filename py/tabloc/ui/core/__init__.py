"""What all features share: the app, its handlers and state, and what it needs of the host."""
