"""`tabloc translate`: its options."""

import asyncio
from pathlib import Path
from typing import Annotated

import typer

from tabloc.errors import TablocError
from tabloc.hosts.cli import options
from tabloc.hosts.cli.terminal import Exit, warn
from tabloc.model.locales import checked


def translate(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...")],
    to: Annotated[list[str], typer.Option(metavar="de,pl", help="The target languages.")],
    provider: Annotated[str, typer.Option(metavar="NAME", help="Such as openai, deepl or pseudo.")],
    source_locale: options.SourceLocale = None,
    model: Annotated[str, typer.Option(help="The provider's model.")] = "",
    base_url: Annotated[str, typer.Option(help="Another address for the provider.")] = "",
    output: Annotated[
        str | None,
        typer.Option("-o", "--output", help="A file, or a folder ending in /. May hold {locale}."),
    ] = None,
    store: Annotated[
        Path | None, typer.Option(metavar="DB", help="[default: .tabloc/store.db]")
    ] = None,
    no_store: Annotated[bool, typer.Option("--no-store", help="Remember nothing.")] = False,
    format_id: options.Format = None,
    columns: options.Columns = None,
    ignore: Annotated[
        list[str] | None, typer.Option(metavar="PATTERN", help="Keys not to translate.")
    ] = None,
    tone: Annotated[str, typer.Option(help="formal, informal, or words for an LLM.")] = "",
    instructions: Annotated[str, typer.Option(help="Guidance for an LLM.")] = "",
    option: Annotated[
        list[str] | None, typer.Option(metavar="NAME=VALUE", help="A provider's own setting.")
    ] = None,
    keep_machine: Annotated[
        bool, typer.Option("--keep-machine", help="Keep what another model or recipe made.")
    ] = False,
    budget: Annotated[
        float | None, typer.Option(min=0, help="Stop before spending more, in US dollars.")
    ] = None,
    price: Annotated[
        str | None,
        typer.Option(help="US dollars for a million: INPUT,OUTPUT for tokens, or CHARACTERS."),
    ] = None,
    local_only: Annotated[
        bool, typer.Option("--local-only", help="Refuse any provider that is not on this device.")
    ] = False,
    concurrency: Annotated[int | None, typer.Option(help="The most calls at once.")] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the plan and price; change nothing.")
    ] = False,
    show_requests: Annotated[
        bool, typer.Option("--show-requests", help="A dry run that prints what would be sent.")
    ] = False,
    as_json: options.AsJson = False,
) -> None:
    """Translate files, merging into the translations that exist."""
    # Imported here, so that --help and the other commands do not load the engine.
    from tabloc.hosts.cli.files import FileChoices
    from tabloc.hosts.cli.job import Job, parse_price, run_job
    from tabloc.providers.base import ProviderSettings

    if store and no_store:
        raise TablocError("Give --store or --no-store, not both.")
    settings: dict[str, object] = {
        "source_locale": checked(source_locale or "en"),
        "locales": tuple(checked(locale) for locale in options.comma_separated(to)),
        "ignore": options.comma_separated(ignore),
        "price": parse_price(price) if price else None,
        "budget": budget,
        "concurrency": concurrency,
    }
    if local_only:  # A project that is confidential stays so without the flag.
        settings["local_only"] = True
    job = Job(
        files,
        FileChoices(output, source_locale, format_id, options.column_settings(columns)),
        ProviderSettings(
            provider, model, base_url, tone, instructions, options.named_values(option, "--option")
        ),
        settings,
        store=store,
        stateless=no_store,
        keep_machine=keep_machine,
        dry_run=dry_run or show_requests,
        show_requests=show_requests,
        as_json=as_json,
    )
    try:
        status = asyncio.run(run_job(job))
    except KeyboardInterrupt:
        warn("Stopped. What was translated is saved, and the next run carries on.")
        status = Exit.INTERRUPTED
    raise typer.Exit(status)
