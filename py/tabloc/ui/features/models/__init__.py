"""Downloading on-device models."""
