"""`tabloc review`: its options."""

import asyncio
from pathlib import Path
from typing import Annotated, Literal

import typer

from tabloc.hosts.cli import options
from tabloc.hosts.cli.terminal import Exit, warn
from tabloc.model.locales import checked


def review(
    files: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="FILE", help="Sources or translations. Without any, those of tabloc.toml."
        ),
    ] = None,
    to: Annotated[
        list[str] | None, typer.Option(metavar="de,pl", help="The languages to review.")
    ] = None,
    texts: Annotated[
        Literal["all", "machine", "people"], typer.Option(help="Whose translations to review.")
    ] = "all",
    provider: Annotated[
        str | None, typer.Option(metavar="NAME", help="Another than the one that translates.")
    ] = None,
    model: options.ModelName = None,
    base_url: options.BaseUrl = None,
    source_locale: options.SourceLocale = None,
    translations: Annotated[
        str | None,
        typer.Option(
            metavar="PATH", help="Where they are, as -o of `translate`. May hold {locale}."
        ),
    ] = None,
    store: options.StorePath = None,
    format_id: options.Format = None,
    columns: options.Columns = None,
    sheets: options.Sheets = None,
    encoding: options.Encoding = None,
    syntax: options.SyntaxName = None,
    include_hidden: options.IncludeHidden = False,
    ignore: Annotated[
        list[str] | None, typer.Option(metavar="PATTERN", help="Keys not to send.")
    ] = None,
    tone: Annotated[
        str | None, typer.Option(metavar="TEXT", help="The tone that the texts should have.")
    ] = None,
    instructions: Annotated[
        str | None, typer.Option(metavar="TEXT", help="The guidance that they should follow.")
    ] = None,
    option: options.ProviderOptions = None,
    budget: options.MostDollars = None,
    price: Annotated[
        str | None, typer.Option(metavar="IN,OUT", help="US dollars for a million tokens.")
    ] = None,
    local_only: options.LocalOnly = False,
    concurrency: options.Concurrency = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the plan and price; send nothing.")
    ] = False,
    show_requests: options.ShowRequests = False,
    no_hints: options.NoHints = False,
    as_json: options.AsJson = False,
) -> None:
    """Have a language model report errors of meaning, terms, grammar and register.

    It changes no file, and no text is paid for twice. Flags override tabloc.toml.
    """
    # Imported here, so that --help and the other commands do not load the engine.
    from tabloc.hosts.cli.file_choices import FileChoices
    from tabloc.hosts.cli.review.job import run_review
    from tabloc.hosts.cli.translate.job import TranslateJob, parse_price
    from tabloc.hosts.cli.translate.overrides import Overrides
    from tabloc.project.quality.reviewing import Whose

    flags = Overrides(
        source_locale=source_locale and checked(source_locale),
        locales=options.target_locales(to),
        ignore=options.comma_separated(ignore),
        provider=provider,
        model=model,
        base_url=base_url,
        tone=tone,
        instructions=instructions,
        options=options.named_values(option, "--option"),
        budget=budget,
        local_only=local_only,
        no_hints=no_hints,
    )
    settings = options.file_settings(columns, encoding, syntax, include_hidden, sheets)
    job = TranslateJob(
        files or (),
        FileChoices(translations, source_locale, format_id, settings),
        flags,
        price=parse_price(price) if price else None,
        concurrency=concurrency,
        store=store,
        dry_run=dry_run or show_requests,
        show_requests=show_requests,
        as_json=as_json,
    )
    try:
        status = asyncio.run(run_review(job, Whose(texts)))
    except KeyboardInterrupt:
        warn("Stopped. What was reviewed is saved, and the next review carries on.")
        status = Exit.INTERRUPTED
    raise typer.Exit(status)
