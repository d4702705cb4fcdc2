"""Tabloc in a tab. Importable only inside the PyScript worker."""
