"""Scripts that build Tabloc. None of this is installed."""
