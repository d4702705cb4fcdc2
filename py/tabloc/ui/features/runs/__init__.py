"""Choosing a provider, confirming a plan, and running it."""
