"""The public types that plug-ins implement. Add to them, and never take away."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from tabloc.model.blocks import Block


@dataclass(frozen=True, slots=True, kw_only=True)
class ToolContext:
    """A tool's factory is called with this, and then with its step's options as keywords."""

    locales: Sequence[str] = ()
    """The run's target languages."""
    source_locale: Callable[[Block], str] = lambda _: "en"
    say: Callable[[str], None] = print
    """Adds a line to the run's report."""


class Entry(NamedTuple):
    """One key and its text. Offsets are into the file's text."""

    key: str
    value: str
    """With the format's escapes resolved."""
    span: tuple[int, int]
    """The whole entry, with its own comment and without its last line end."""
    value_span: tuple[int, int]
    """The part of `span` that `spell` replaces."""
    note: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class EntryFormat:
    """A text file that lists entries in one language. Tabloc keeps every other byte."""

    label: str
    extensions: Sequence[str]
    scan: Callable[[str], Iterable[Entry]]
    """In file order. Raises `FormatError` with a cause and a line."""
    spell: Callable[[str], str]
    """A value as the file writes it."""
    falls_back: bool = False
    """Whether a key that a translation lacks shows in the source language."""


@dataclass(frozen=True, slots=True, kw_only=True)
class ServiceJob:
    """One call's worth of work for a `Service`."""

    texts: Sequence[str]
    """As HTML. Its tags stand for placeholders and markup, and must come back."""
    source_locale: str
    target_locale: str
    key: str = field(default="", repr=False)


class ServiceCall(NamedTuple):
    """A POST of JSON."""

    path: str
    """After the base URL that the user chose. It starts with a slash."""
    body: Any
    headers: Mapping[str, str] | None = None
    """By default, the key as a bearer token."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Service:
    """A translation service. Tabloc sends, retries, validates and journals its calls."""

    label: str
    base_url: str
    request: Callable[[ServiceJob], ServiceCall]
    read: Callable[[Any], Sequence[str]]
    """From the JSON of a successful answer, one translation for each text, in order."""
    key_variable: str = ""
    """Where the CLI finds the key. Naming one makes a key required."""
    batch_size: int = 25
    recipe: str = ""
    """Change it when earlier results should no longer be reused."""
