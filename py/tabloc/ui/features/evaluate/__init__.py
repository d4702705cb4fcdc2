"""The translation memory's screen."""
