"""`tabloc init`: its options."""

import asyncio
from typing import Annotated

import typer

from tabloc.errors import TablocError
from tabloc.hosts.cli import options
from tabloc.providers.base import ProviderSettings
from tabloc.providers.registry import make_provider


def init(
    to: Annotated[
        list[str] | None, typer.Option(metavar="de,pl", help="By default, those that are found.")
    ] = None,
    source_locale: Annotated[
        str | None,
        typer.Option("--from", metavar="LANG", help="The source language.  [default: en]"),
    ] = None,
    provider: Annotated[str, typer.Option(metavar="NAME", help="Such as openai or deepl.")] = "",
    model: Annotated[str, typer.Option(metavar="NAME", help="The provider's model.")] = "",
    base_url: Annotated[
        str, typer.Option(metavar="URL", help="Another address for the provider.")
    ] = "",
    as_json: options.AsJson = False,
) -> None:
    """Find this folder's files and translations, and write tabloc.toml and tabloc.lock."""
    # Imported here, so that --help and the other commands do not load the engine.
    from tabloc.hosts.cli.init.setup import set_up

    if (model or base_url) and not provider:
        raise TablocError("--model and --base-url need --provider.")
    locales = tuple(dict.fromkeys(options.target_locales(to)))
    settings = (
        make_provider(ProviderSettings(provider, model, base_url)).settings if provider else None
    )
    raise typer.Exit(asyncio.run(set_up(locales, source_locale, settings, as_json)))
