"""The translation memory: what people have translated, and how it matches a new source."""
