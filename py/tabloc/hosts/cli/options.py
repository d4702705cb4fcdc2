"""The options that several commands share."""

from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from tabloc.errors import TablocError

Format = Annotated[
    str | None,
    typer.Option(
        "--format", metavar="NAME", help="The file format, if its name and content do not tell."
    ),
]
SourceLocale = Annotated[
    str | None,
    typer.Option(
        "--from", metavar="LANG", help="The source language. By default as the file shows, or en."
    ),
]
Columns = Annotated[
    list[str] | None,
    typer.Option(
        "--column",
        metavar="ROLE=COLUMN",
        help="A table's key, source, target or note column, or a workbook's text columns.",
    ),
]
Sheets = Annotated[
    list[str] | None,
    typer.Option("--sheet", metavar="NAME", help="Read only this sheet of a workbook."),
]
Encoding = Annotated[
    str | None,
    typer.Option(
        "--encoding",
        metavar="NAME",
        help="Of files that are not Unicode and do not say, as in cp1252 or cp1252,ru=koi8-r.",
    ),
]
SyntaxName = Annotated[
    str | None,
    typer.Option(
        "--syntax", metavar="NAME", help="The framework that loads the strings, such as vue-i18n."
    ),
]
IncludeHidden = Annotated[
    bool,
    typer.Option("--include-hidden", help="Also read what an office file hides, such as slides."),
]
NoHints = Annotated[
    bool, typer.Option("--no-hints", help="Send each text without examples or surroundings.")
]
ModelName = Annotated[
    str | None, typer.Option("--model", metavar="NAME", help="The provider's model.")
]
BaseUrl = Annotated[
    str | None, typer.Option("--base-url", metavar="URL", help="Another address for the provider.")
]
ProviderOptions = Annotated[
    list[str] | None,
    typer.Option("--option", metavar="NAME=VALUE", help="A provider's own setting."),
]
StorePath = Annotated[
    Path | None,
    typer.Option(
        "--store", metavar="DB", help="Where results are saved.  [default: .tabloc/store.db]"
    ),
]
KeepMachine = Annotated[
    bool, typer.Option("--keep-machine", help="Keep what another model or other settings made.")
]
MostDollars = Annotated[
    float | None,
    typer.Option(
        "--budget", min=0, metavar="USD", help="Stop before spending more, in US dollars."
    ),
]
LocalOnly = Annotated[
    bool, typer.Option("--local-only", help="Refuse any provider that is not on this device.")
]
Concurrency = Annotated[
    int | None, typer.Option("--concurrency", metavar="N", help="The most calls at once.")
]
ShowRequests = Annotated[
    bool, typer.Option("--show-requests", help="A dry run that prints what would be sent.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]

_COLUMN_ROLES = ("key", "source", "target", "note", "text")


class ReportStyle(StrEnum):
    TEXT = "text"
    JSON = "json"
    GITHUB = "github"


def named_values(pairs: Sequence[str] | None, flag: str) -> dict[str, str]:
    values = {}
    for pair in pairs or ():
        name, equals, value = pair.partition("=")
        if not equals:
            raise TablocError(f"{flag} takes NAME=VALUE, not {pair!r}.")
        values[name.strip().lower()] = value.strip()
    return values


def file_settings(
    columns: Sequence[str] | None,
    encoding: str | None = None,
    syntax: str | None = None,
    include_hidden: bool = False,
    sheets: Sequence[str] | None = None,
) -> dict[str, str]:
    # --help does without these.
    from tabloc.formats.base import HIDDEN_SETTING, SHEETS_SETTING
    from tabloc.formats.decoding import SETTING, read_choices

    chosen = named_values(columns, "--column")
    if "text" in chosen:  # It may be given several times.
        each = (named_values([pair], "--column").get("text") for pair in columns or ())
        chosen["text"] = ", ".join(filter(None, each))
    if unknown := chosen.keys() - _COLUMN_ROLES:
        raise TablocError(f"--column takes {', '.join(_COLUMN_ROLES)}; not {unknown.pop()!r}.")
    settings = {f"{role}_column": column for role, column in chosen.items()}
    if sheets:
        settings[SHEETS_SETTING] = ", ".join(sheets)
    if include_hidden:
        settings[HIDDEN_SETTING] = "true"
    if syntax:
        from tabloc.inline.syntaxes import SYNTAX_SETTING, chosen_syntax

        settings[SYNTAX_SETTING] = chosen_syntax(syntax).name
    return settings | ({SETTING: encoding} if encoding and read_choices(encoding) else {})


def comma_separated(values: Sequence[str] | None) -> tuple[str, ...]:
    return tuple(
        part.strip() for value in values or () for part in value.split(",") if part.strip()
    )


def target_locales(values: Sequence[str] | None) -> tuple[str, ...]:
    from tabloc.model.locales import checked  # Slow to import, and --help does without it.

    if values and not comma_separated(values):
        raise TablocError("--to needs at least one language.")
    return tuple(map(checked, comma_separated(values)))
