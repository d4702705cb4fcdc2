"""What every format provides.

A format's module has `read(data, options) -> Document`. A document keeps its original bytes and
writes a translation by replacing or inserting spans; it never serialises a tree. Bad input raises
`FormatError` with a line and a cause, and nothing else.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from tabloc.model.blocks import Block
from tabloc.model.runs import Runs

MAX_FILE_BYTES = 50 * 1024 * 1024
MAX_NESTING = 200
MAX_UNPACKED_BYTES = 250 * 1024 * 1024

UNDECLARED = ""
"""Stands for the locale of targets in a file that does not say which language they are in."""


class Shape(StrEnum):
    MONOLINGUAL = "monolingual"
    """Keys and one language; each translation is a file of its own."""
    BILINGUAL = "bilingual"
    """Each entry holds its source and one target."""
    MULTILINGUAL = "multilingual"
    """One file holds every locale, and is written in place."""
    KEYLESS = "keyless"
    """Prose or subtitles. A translation is always generated from the source file."""


@dataclass(frozen=True, slots=True)
class ReadOptions:
    path: str = ""
    source_locale: str = "en"
    """Picks the source where a file holds several languages or may be in the source language."""
    settings: Mapping[str, str] = field(default_factory=dict)
    """The user's choices that are particular to a format, such as a table's columns."""


class Found(NamedTuple):
    """A translation that a file holds."""

    runs: Runs
    draft: bool = False
    """Fuzzy, unfinished or in need of review, by the format's own flag."""
    machine: bool = False
    """Carries the mark that this format's writer gives to machine translations."""
    source: Runs | None = None
    """The source beside it in a bilingual file, where that differs from the block's."""


class Output(NamedTuple):
    """A translation to write. It has been validated against its block's source."""

    runs: Runs
    draft: bool = False
    machine: bool = False


class Written(NamedTuple):
    data: bytes
    notices: tuple[str, ...] = ()


class Document(ABC):
    """A file that has been read as a source."""

    shape: Shape
    falls_back: bool
    """Whether a text left out of a translation shows in the source language when it is used."""

    def __init__(self, data: bytes, options: ReadOptions) -> None:
        self.data = data
        self.options = options
        self.blocks: list[Block] = []
        """In file order. Empty entries, and those that the file marks as not to be translated,
        are not blocks; an entry that merely holds no prose, such as a URL, is one."""
        self.found: dict[str, dict[str, Found]] = {}
        """The targets in this file itself, by canonical locale (or `UNDECLARED`) and block id."""
        self.source_locale: str | None = None
        """The language of the blocks' source, if the file declares it."""
        self.target_locale: str | None = None
        """The language of a bilingual file's targets, if it declares it."""
        self.notices: list[str] = []
        """Warnings for the user."""

    @abstractmethod
    def read_translation(self, data: bytes, locale: str) -> dict[str, Found]:
        """The texts in a translation of this file, by this document's block ids.

        Strings are parsed in the syntax of their source. A file that declares another language
        gives nothing. A keyless document has no ids in common with its translation, and is
        never asked.
        """

    @abstractmethod
    def write(
        self,
        locale: str,
        outputs: Mapping[str, Output],
        existing: bytes | None = None,
        *,
        prune: bool = False,
    ) -> Written:
        """The file for `locale`, with `outputs` by block id.

        With `existing`, that file is edited: an entry that has no output, or already holds the
        output's text and state, keeps its bytes; a new one goes beside its neighbours in the
        file's own style; and entries that the source lacks stay, unless `prune` is set.

        Without it, this document is the template, and keeps only the targets that it holds for
        `locale` (a multilingual one keeps all). A keyless document is never given `existing`.

        A block with no output and no text in the file is left out where the format falls back,
        and otherwise keeps its source. Whatever names the file's language is set.
        """


def name_by_content(blocks: Iterable[Block]) -> None:
    """Give keyless blocks ids that do not depend on their position."""
    seen: Counter[str] = Counter()
    for block in blocks:
        seen[block.hash] += 1
        repeat = seen[block.hash]
        block.id = block.hash[:12] if repeat == 1 else f"{block.hash[:12]}-{repeat}"
