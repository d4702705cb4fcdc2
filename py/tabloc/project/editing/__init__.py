"""The grid's rows, and what a person does to them."""
