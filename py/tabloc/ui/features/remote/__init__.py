"""The screen and dialogs of remote jobs."""
