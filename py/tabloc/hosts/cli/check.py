"""`tabloc check`."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from tabloc.errors import FormatError, TablocError
from tabloc.hosts.cli import options
from tabloc.hosts.cli.check_files import NamedFiles
from tabloc.hosts.cli.check_report import Result, Style, print_checks, print_result
from tabloc.hosts.cli.files import FileChoices
from tabloc.hosts.cli.terminal import Exit, complain
from tabloc.hosts.native.disk import read_file
from tabloc.model.locales import checked
from tabloc.project.auditing import audit, translated_files
from tabloc.project.checking import paused
from tabloc.project.configuring import configure
from tabloc.project.project import Project
from tabloc.project.terms import import_terms
from tabloc.store.storage import ScratchStorage
from tabloc.tools.checks.base import Severity
from tabloc.tools.checks.registry import CHECKS

_UNPAIRED = "not checked, because it cannot be told which of its texts translates which"


def check(
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[FILE]...", help="Without any, those that tabloc.toml lists."),
    ] = None,
    source_locale: options.SourceLocale = None,
    locale: Annotated[
        str | None, typer.Option("--to", help="The language of a translation that names none.")
    ] = None,
    format_id: options.Format = None,
    columns: options.Columns = None,
    glossary: Annotated[Path | None, typer.Option(help="Terms, as TBX or CSV.")] = None,
    ignore: Annotated[
        list[str] | None, typer.Option(metavar="CHECK,...", help="Leave these checks out.")
    ] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False,
    report: Annotated[Style, typer.Option(help="github prints annotations.")] = Style.TEXT,
    as_json: options.AsJson = False,
    list_checks: Annotated[bool, typer.Option("--list", help="List the checks.")] = False,
) -> None:
    """Check translations for broken placeholders, tags, plurals and more. Changes nothing."""
    style = Style.JSON if as_json else report
    if list_checks:
        print_checks(style)
        return
    ignored = set(options.comma_separated(ignore))
    if unknown := ignored - CHECKS.keys():
        raise TablocError(f"There is no check {min(unknown)!r}. `tabloc check --list` names them.")
    choices = FileChoices(None, source_locale, format_id, options.column_settings(columns))
    result = asyncio.run(_of_files(files or [], choices, locale and checked(locale), glossary))
    result.flagged = [each for each in result.flagged if each.finding.check not in ignored]
    for error in result.unreadable:
        complain(str(error))
    print_result(result, style)
    if result.unreadable:
        raise typer.Exit(Exit.BAD_INPUT)
    if result.counts[Severity.ERROR] or (strict and result.flagged):
        raise typer.Exit(Exit.FAILED)


async def _of_files(
    files: list[Path], choices: FileChoices, locale: str | None, glossary: Path | None
) -> Result:
    project = await Project.open(ScratchStorage())
    await configure(project, source_locale=choices.source_locale or "en")
    named = NamedFiles(project, choices)
    with paused(project):
        await named.read(files, locale)
        result = await _audited(project, glossary, named.shown)
    result.unreadable += named.errors
    await project.close()
    return result


async def _audited(project: Project, glossary: Path | None, shown: Callable[[str], str]) -> Result:
    if glossary:
        await import_terms(project, glossary.as_posix(), read_file(glossary))
    result = Result()
    async with project.reading():
        for file in translated_files(project):
            path = shown(file.path)
            if file.texts is None:
                result.unreadable.append(FormatError(_UNPAIRED, path=path))
                continue
            result.texts += len(file.texts)
            result.flagged += (each._replace(path=path) for each in audit(project, file))
    return result
