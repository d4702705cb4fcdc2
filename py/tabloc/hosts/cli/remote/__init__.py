"""The `tabloc remote` commands."""
