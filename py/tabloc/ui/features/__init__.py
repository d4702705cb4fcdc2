"""A module for each screen, dialog or group of actions."""
