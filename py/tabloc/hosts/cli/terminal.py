"""Terminal output and exit codes. Control characters in a message are never printed."""

import json
import re
import sys
from collections.abc import Iterable, Sequence
from enum import IntEnum

import typer

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class Exit(IntEnum):
    OK = 0
    FAILED = 1
    """Some text failed, or a check found errors."""
    BAD_INPUT = 2
    INTERRUPTED = 130


def printable(text: str) -> str:
    return _CONTROL.sub("\ufffd", text)


def say(message: str) -> None:
    typer.echo(printable(message))


def warn(message: str) -> None:
    typer.secho(printable(message), err=True, fg="yellow")


def complain(message: str) -> None:
    typer.secho(f"error: {printable(message)}", err=True, fg="red")


def print_json(value: object) -> None:
    """One line of UTF-8, whatever the terminal's encoding."""
    line = json.dumps(value, ensure_ascii=False) + "\n"
    # JSON leaves the 8-bit controls as they are, and some terminals obey those too.
    line = _CONTROL.sub(lambda control: f"\\u{ord(control[0]):04x}", line)
    sys.stdout.buffer.write(line.encode(errors="backslashreplace"))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """All columns but the first are aligned as numbers."""
    from rich.console import Console  # Slow to import, and most runs print no table.
    from rich.table import Column, Table

    first, *others = headings
    table = Table(first, *(Column(name, justify="right") for name in others), box=None)
    for row in rows:
        table.add_row(*map(printable, row))
    Console(markup=False, emoji=False).print(table)


def is_interactive() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stderr.isatty()
