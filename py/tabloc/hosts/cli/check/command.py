"""`tabloc check`: its options."""

import asyncio
from pathlib import Path
from typing import Annotated

import typer

from tabloc.checks.base import Severity
from tabloc.errors import TablocError
from tabloc.hosts.cli import options
from tabloc.hosts.cli.options import ReportStyle
from tabloc.hosts.cli.terminal import Exit, complain
from tabloc.model.locales import checked


def check(
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="FILE", help="Without any, those that tabloc.toml lists."),
    ] = None,
    source_locale: options.SourceLocale = None,
    locale: Annotated[
        str | None,
        typer.Option("--to", metavar="LANG", help="The language of a translation that names none."),
    ] = None,
    format_id: options.Format = None,
    columns: options.Columns = None,
    sheets: options.Sheets = None,
    encoding: options.Encoding = None,
    syntax: options.SyntaxName = None,
    include_hidden: options.IncludeHidden = False,
    glossary: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Terms, as TBX, CSV or XLSX.")
    ] = None,
    ignore: Annotated[
        list[str] | None, typer.Option(metavar="CHECK,...", help="Leave these checks out.")
    ] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False,
    accept: Annotated[
        bool, typer.Option("--accept", help="Record today's findings, so that only new ones fail.")
    ] = False,
    report: Annotated[
        ReportStyle, typer.Option(help="github prints annotations.")
    ] = ReportStyle.TEXT,
    as_json: options.AsJson = False,
    list_checks: Annotated[bool, typer.Option("--list", help="List the checks.")] = False,
) -> None:
    """Check translations for broken placeholders, tags, plurals and more."""
    # Imported here, so that --help and the other commands do not load the engine.
    from tabloc.checks.registry import CHECKS
    from tabloc.hosts.cli.annotations import where_paths_start
    from tabloc.hosts.cli.check.accepting import set_aside_accepted
    from tabloc.hosts.cli.check.audit import run_checks
    from tabloc.hosts.cli.check.report import print_checks, print_result
    from tabloc.hosts.cli.file_choices import FileChoices
    from tabloc.hosts.cli.opening import find_root

    style = ReportStyle.JSON if as_json else report
    if list_checks:
        print_checks(style)
        return
    ignored = set(options.comma_separated(ignore))
    if unknown := ignored - CHECKS.keys():
        raise TablocError(f"There is no check {min(unknown)!r}. `tabloc check --list` names them.")
    choices = FileChoices(
        None,
        source_locale,
        format_id,
        options.file_settings(columns, encoding, syntax, include_hidden, sheets),
    )
    language, root = locale and checked(locale), find_root()
    memos = None
    if root and not (files or accept or glossary):
        from tabloc.hosts.cli.memos import Memos

        memos = Memos(root, "check")

    async def work() -> Exit:
        result = await run_checks(files or [], choices, language, glossary, memos)
        result.flagged = [each for each in result.flagged if each.finding.check not in ignored]
        await set_aside_accepted(result, accept_all=accept)
        for error in result.unreadable:
            complain(str(error))
        print_result(result, style)
        if result.unreadable:
            return Exit.BAD_INPUT
        has_failed = result.counts[Severity.ERROR] or (strict and result.flagged)
        return Exit.FAILED if has_failed else Exit.OK

    def basis() -> tuple[object, ...]:
        return choices, language, sorted(ignored), strict, style, where_paths_start()

    raise typer.Exit(asyncio.run(memos.answer(work, basis) if memos else work()))
