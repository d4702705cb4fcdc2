"""The Reader's screens and dialogs."""
