"""Terminal output and exit codes. Control characters in a message are never printed."""

import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from enum import IntEnum
from typing import Any

import typer

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_TRANSCRIPT: ContextVar[list[Any] | None] = ContextVar("transcript", default=None)


class Exit(IntEnum):
    OK = 0
    FAILED = 1
    """Some text failed, or a check found errors."""
    BAD_INPUT = 2
    INTERRUPTED = 130


def printable(text: str) -> str:
    return _CONTROL.sub("\ufffd", text)


def say(message: str) -> None:
    _note("say", message)
    typer.echo(printable(message))


def warn(message: str) -> None:
    _note("warn", message)
    typer.secho(printable(message), err=True, fg="yellow")


def complain(message: str) -> None:
    _note("complain", message)
    typer.secho(f"error: {printable(message)}", err=True, fg="red")


def print_json(value: object) -> None:
    """One line of UTF-8, whatever the terminal's encoding."""
    _note("print_json", value)
    line = json.dumps(value, ensure_ascii=False) + "\n"
    # JSON leaves the 8-bit controls as they are, and some terminals obey those too.
    line = _CONTROL.sub(lambda control: f"\\u{ord(control[0]):04x}", line)
    sys.stdout.buffer.write(line.encode(errors="backslashreplace"))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """All columns but the first are aligned as numbers."""
    from rich.console import Console  # Slow to import, and most runs print no table.
    from rich.table import Column, Table

    rows = list(rows)
    _note("print_table", headings, rows)
    first, *others = headings
    table = Table(first, *(Column(name, justify="right") for name in others), box=None)
    for row in rows:
        table.add_row(*map(printable, row))
    Console(markup=False, emoji=False).print(table)


def _note(*call: object) -> None:
    if (calls := _TRANSCRIPT.get()) is not None:
        calls.append(call)


@contextmanager
def transcript() -> Iterator[list[Any]]:
    """Collects what is printed, before it is fitted to a terminal, in a form that JSON holds."""
    calls: list[Any] = []
    token = _TRANSCRIPT.set(calls)
    try:
        yield calls
    finally:
        _TRANSCRIPT.reset(token)


def replay(calls: Iterable[Sequence[Any]]) -> None:
    printers: list[Callable[..., None]] = [say, warn, complain, print_json, print_table]
    by_name = {printer.__name__: printer for printer in printers}
    for name, *arguments in calls:
        by_name[name](*arguments)


def is_interactive() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stderr.isatty()
