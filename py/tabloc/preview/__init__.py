"""A Markdown or HTML file with its translations, as HTML that can do nothing but be looked at."""
