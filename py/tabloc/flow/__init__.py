"""Flows: the `Tool` protocol, and the executor that streams parts through tools."""
