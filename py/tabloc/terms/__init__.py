"""The glossary: its terms, where they occur in a text, and the files that hold them."""
