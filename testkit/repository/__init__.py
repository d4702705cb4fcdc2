"""A real git repository, and the weeks that both the CLI and the tab are played through."""
