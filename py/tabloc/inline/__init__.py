"""Placeholders, tags and plurals inside a string, and the validator of translations."""
