"""The grid's rows, and a person's edits to them."""
