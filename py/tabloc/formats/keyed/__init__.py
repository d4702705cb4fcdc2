"""What the formats that are a tree of keys have in common: JSON, ARB and YAML."""
