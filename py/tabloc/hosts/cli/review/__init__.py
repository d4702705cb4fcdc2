"""`tabloc review`."""
