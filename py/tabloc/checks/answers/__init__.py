"""The gate that a machine's answer passes, and the signs that it is no translation."""
