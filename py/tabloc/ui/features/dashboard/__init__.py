"""The dashboard of progress, findings and word counts."""
