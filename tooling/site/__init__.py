"""Build the static site: `python -m tooling.site [--out DIR]`."""
