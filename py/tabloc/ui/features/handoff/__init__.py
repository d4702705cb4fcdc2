"""Handing texts off to a colleague as XLIFF."""
