"""Hand-off: texts go out to a colleague or a client, and the returned file is taken in."""
