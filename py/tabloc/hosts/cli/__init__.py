"""The `tabloc` command."""

from tabloc.hosts.cli.app import main

__all__ = ["main"]
