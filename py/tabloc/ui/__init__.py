"""The user interface: views and actions, as HTML rendered in Python."""
