"""The stand-in servers and sample repositories that native and browser tests share."""
