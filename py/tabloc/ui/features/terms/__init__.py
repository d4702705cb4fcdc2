"""The glossary's screen."""
