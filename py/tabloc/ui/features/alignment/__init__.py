"""Aligning an existing translation with its source."""
