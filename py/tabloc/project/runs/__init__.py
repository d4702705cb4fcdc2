"""Planning a translation run, and running it."""
