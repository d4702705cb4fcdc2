"""`tabloc translate`: its options."""

import asyncio
from pathlib import Path
from typing import Annotated

import typer

from tabloc.errors import TablocError
from tabloc.hosts.cli import options
from tabloc.hosts.cli.terminal import Exit, warn
from tabloc.model.figures import ReadAs
from tabloc.model.locales import checked


def translate(
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="FILE", help="Without any, those that tabloc.toml lists."),
    ] = None,
    to: Annotated[
        list[str] | None, typer.Option(metavar="de,pl", help="The target languages.")
    ] = None,
    provider: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Such as openai or deepl, for every language."),
    ] = None,
    source_locale: options.SourceLocale = None,
    model: options.ModelName = None,
    base_url: options.BaseUrl = None,
    output: Annotated[
        str | None,
        typer.Option(
            "-o",
            "--output",
            metavar="PATH",
            help="A file, or a folder ending in /. May hold {locale}.",
        ),
    ] = None,
    store: options.StorePath = None,
    no_store: Annotated[bool, typer.Option("--no-store", help="Remember nothing.")] = False,
    format_id: options.Format = None,
    columns: options.Columns = None,
    sheets: options.Sheets = None,
    encoding: options.Encoding = None,
    syntax: options.SyntaxName = None,
    include_hidden: options.IncludeHidden = False,
    ignore: Annotated[
        list[str] | None, typer.Option(metavar="PATTERN", help="Keys not to translate.")
    ] = None,
    tone: Annotated[
        str | None, typer.Option(metavar="TEXT", help="formal, informal, or words for an LLM.")
    ] = None,
    instructions: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Guidance for an LLM.")
    ] = None,
    option: options.ProviderOptions = None,
    memory: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE.tmx", help="A translation memory to fill from. Repeatable."),
    ] = None,
    keep_machine: options.KeepMachine = False,
    prune: Annotated[
        bool, typer.Option("--prune", help="Remove the texts that the source no longer has.")
    ] = False,
    confirm: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KEY",
            help="Keep a text that awaits review: a key, which may hold *, copies, or a page.",
        ),
    ] = None,
    accept: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KEY", help="Keep an answer that the last run refused: a key, which may hold *."
        ),
    ] = None,
    redo: Annotated[
        list[str] | None,
        typer.Option(
            metavar="WHAT",
            help="Translate again, even a person's text: copies, drafts, review, broken, a"
            " page's path, or a key, which may hold *.",
        ),
    ] = None,
    figures: Annotated[
        bool, typer.Option("--figures", help="Respell a document's figures and dates.")
    ] = False,
    figures_as: Annotated[
        list[ReadAs] | None,
        typer.Option(
            metavar="READING",
            help="Those in doubt too: day-first or month-first for 03/04/2026, and decimals or"
            " labels for 1.2. Repeatable.",
        ),
    ] = None,
    budget: options.MostDollars = None,
    price: Annotated[
        str | None,
        typer.Option(
            metavar="USD", help="US dollars for a million: INPUT,OUTPUT for tokens, or CHARACTERS."
        ),
    ] = None,
    local_only: options.LocalOnly = False,
    no_hints: options.NoHints = False,
    concurrency: options.Concurrency = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the plan and price; change nothing.")
    ] = False,
    show_requests: options.ShowRequests = False,
    as_json: options.AsJson = False,
) -> None:
    """Translate files, merging into the translations that exist. Flags override tabloc.toml."""
    # Imported here, so that --help and the other commands do not load the engine.
    from tabloc.hosts.cli.file_choices import FileChoices
    from tabloc.hosts.cli.translate.dispatch import run_job
    from tabloc.hosts.cli.translate.job import TranslateJob, parse_price
    from tabloc.hosts.cli.translate.overrides import Overrides

    if store and no_store:
        raise TablocError("Give --store or --no-store, not both.")
    read_as = frozenset(figures_as or ())
    for one, other in (ReadAs.DAY_FIRST, ReadAs.MONTH_FIRST), (ReadAs.DECIMAL, ReadAs.LABEL):
        if {one, other} <= read_as:
            raise TablocError(f"Give --figures-as {one} or {other}, not both.")
    flags = Overrides(
        source_locale and checked(source_locale),
        options.target_locales(to),
        options.comma_separated(ignore),
        provider,
        model,
        base_url,
        tone,
        instructions,
        options.named_values(option, "--option"),
        budget,
        local_only,
        no_hints=no_hints,
    )
    job = TranslateJob(
        files or (),
        FileChoices(
            output,
            source_locale,
            format_id,
            options.file_settings(columns, encoding, syntax, include_hidden, sheets),
        ),
        flags,
        price=parse_price(price) if price else None,
        concurrency=concurrency,
        prune=prune,
        confirm=confirm or (),
        accept=accept or (),
        redo=redo or (),
        memory=memory or (),
        figures=figures or bool(read_as),
        read_as=read_as,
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
