"""The journal of calls to providers."""
