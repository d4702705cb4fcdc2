"""`tabloc status`: its options."""

import asyncio
from typing import Annotated

import typer

from tabloc.hosts.cli import options


def status(
    frozen: Annotated[
        bool,
        typer.Option("--frozen", help="Exit with 1 if anything is missing, outdated or refused."),
    ] = False,
    as_json: options.AsJson = False,
) -> None:
    """Show what is done, missing and outdated, by the files and tabloc.lock. Changes nothing."""
    # Imported here, so that --help and the other commands do not load the engine.
    from tabloc.hosts.cli.status.report import show_status

    raise typer.Exit(asyncio.run(show_status(frozen, as_json)))
