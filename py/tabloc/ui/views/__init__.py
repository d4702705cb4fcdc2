"""The larger HTML of the features of the same names. A view reads no state, and changes none."""
