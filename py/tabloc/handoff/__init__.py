"""Hand-off: exports texts as XLIFF 1.2 for a colleague's tool, and imports the returned file."""
