"""The `tabloc check` command."""
