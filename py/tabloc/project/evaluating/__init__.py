"""Measures models, and the choice of examples, against the project's own translators."""
