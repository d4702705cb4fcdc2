"""Aligning an existing translation of a document or subtitles with its source."""
