"""Translation providers. Each builds a request and reads a reply, with no I/O."""
