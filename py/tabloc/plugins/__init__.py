"""Other people's tools, formats, checks and providers, found through entry points."""
