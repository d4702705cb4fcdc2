"""Block stores, sessions and the journal, and the SQLite database under them."""
