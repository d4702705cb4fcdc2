"""`tabloc serve` and `tabloc build`."""

from pathlib import Path
from typing import Annotated

import typer

from tabloc.hosts.cli.terminal import say


def serve(
    port: Annotated[
        int | None,
        typer.Option(min=1, max=65535, help="The browser keeps each port's projects apart."),
    ] = None,
    no_open: Annotated[bool, typer.Option("--no-open", help="Do not open a browser.")] = False,
) -> None:
    """Serve the app on 127.0.0.1."""
    from tabloc.hosts import server  # Slow to import, and the other commands do without it.

    server.serve(port or server.DEFAULT_PORT, open_browser=not no_open)


def build(directory: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Copy the app into a folder, for any static host."""
    from tabloc.hosts import server

    server.copy_site(directory)
    say(f"The site is in {directory}.")
