"""Handing texts off to a colleague or a client."""
