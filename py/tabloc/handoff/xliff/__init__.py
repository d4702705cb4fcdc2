"""A hand-off as XLIFF, for a translation tool."""
