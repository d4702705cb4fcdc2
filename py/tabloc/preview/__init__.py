"""A page or a Word file with its translations, as HTML that can do nothing but be looked at."""
