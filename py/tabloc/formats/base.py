"""What every format provides.

A format's module has `read(data, options) -> Document`. A document keeps its original bytes and
writes a translation by replacing or inserting spans; it never serialises a tree. Bad input raises
`FormatError` with a line and a cause, and nothing else.
"""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import wraps
from typing import Any, NamedTuple

from tabloc.errors import FormatError, TablocError
from tabloc.formats.decoding import SETTING, Decoding, chosen_for, decoding
from tabloc.formats.language_codes import language_codes
from tabloc.inline.syntaxes import (
    FRAMEWORKS,
    GENERAL,
    SYNTAX_SETTING,
    chosen_syntax,
    detected,
    syntax_named,
)
from tabloc.model.blocks import Block
from tabloc.model.comments import Comment
from tabloc.model.locales import is_locale, language
from tabloc.model.runs import Runs

MAX_NESTING = 200
MAX_UNPACKED_BYTES = 250 * 1024 * 1024

HIDDEN_SETTING = "include_hidden"
SHEETS_SETTING = "sheets"
TEXT_COLUMNS_SETTING = "text_column"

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
    codes: Mapping[str, str] = field(default_factory=dict)
    """As in `language_codes`."""

    @property
    def includes_hidden(self) -> bool:
        """Whether the user asked for an office file's hidden text, slides, sheets and so on."""
        return bool(self.settings.get(HIDDEN_SETTING))

    def with_hidden(self, is_included: bool) -> "ReadOptions":
        return replace(self, settings={**self.settings, HIDDEN_SETTING: "true" * is_included})

    def of_translation(self, locale: str) -> "ReadOptions":
        """For reading a translation of this file by itself."""
        chosen = chosen_for(self.settings.get(SETTING, ""), locale, is_translation=True)
        return replace(self, source_locale=locale, settings={**self.settings, SETTING: chosen})

    def in_syntax(self, name: str) -> "ReadOptions":
        """With "" it is detected."""
        return replace(self, settings={**self.settings, SYNTAX_SETTING: name})

    def decoding(self) -> AbstractContextManager[Decoding]:
        """A file named `pl.json` may be in Polish, whatever the source language is said to be."""
        words = re.split(r"[/._-]", self.path)[-4:-1]
        named = [word for word in words if len(word) == 2 and word != "en" and is_locale(word)]
        locale = self.source_locale
        chosen = chosen_for(self.settings.get(SETTING, ""), locale, is_translation=False)
        return decoding([locale, *named * (language(locale) == "en")], chosen)


class Found(NamedTuple):
    """A translation that a file holds."""

    runs: Runs
    draft: bool = False
    """Fuzzy, unfinished or in need of review, by the format's own flag."""
    machine: bool = False
    """Is marked as a machine's, which a person who edits the file by hand may leave in place."""
    source: Runs | None = None
    """The source beside it in a bilingual file, where that differs from the block's."""
    unreviewed: bool = False
    """No person has approved it, by a mark that does not outlast their doing so."""
    confirmed: bool = False

    @property
    def as_output(self) -> "Output":
        is_draft = self.draft or (self.unreviewed and not self.machine)
        return Output(self.runs, is_draft, self.machine, self.confirmed)


class Output(NamedTuple):
    """A translation to write. It has been validated against its block's source."""

    runs: Runs
    draft: bool = False
    machine: bool = False
    confirmed: bool = False
    """Like the next, only for a document that `tracks_confirmation`."""
    from_memory: bool = False
    copied: bool = False
    """The source, which holds nothing to translate."""


class Written(NamedTuple):
    data: bytes
    notices: tuple[str, ...] = ()
    held: Mapping[str, Found] | None = None
    """Just what `read_translation` gives for `data`, if the format can tell without parsing it."""


ItemOrder = Sequence[int | None]
"""For each place in a list, the translation's item that goes there, or None for the source's."""


def _decoding_as_told(method: Callable[..., Any], place: int) -> Callable[..., Any]:
    """`place` is that of the locale among the method's arguments."""

    @wraps(method)
    def told(self: "Document", *args: Any, **named: Any) -> Any:
        locale = args[place] if len(args) > place else named["locale"]
        files = [value for value in (*args, *named.values()) if isinstance(value, bytes)]
        is_own = files in ([], [self.data])
        options = self.options if is_own else replace(self.options.of_translation(locale), path="")
        with options.decoding(), language_codes({locale: "", **options.codes}):
            return method(self, *args, **named)

    return told


class Document(ABC):
    """A file that has been read as a source."""

    shape: Shape
    falls_back: bool
    """Whether a text left out of a translation shows in the source language when it is used."""
    has_whole_lists = False
    """Whether a translation's list replaces the source's, so that another length is suspect."""
    is_hand_off = False
    """Another Tabloc project sent it, and wants confirmations and comments back."""
    tracks_confirmation = False
    """Its sender wants to know which texts a person has confirmed, and their comments."""
    needs_every_target = False
    """A text with nothing to translate gets its source, though the source stands beside it."""
    has_fixed_locales = False
    """It can hold no other languages than those in `found`."""
    usual_syntax = GENERAL
    """Where the user names none, and none is detected."""
    edition = ""
    """Starts the stamps of its layout, where the first release read such a file otherwise."""
    container = ""
    """Says which syntaxes are looked for in it, as in `Syntax.found_in`."""

    def __init_subclass__(cls) -> None:
        """So that no format has to hand a translation's language and encoding to its parser."""
        readers = (
            "read_translation",
            "read_lists",
            "reorder_lists",
            "drop_repeats",
            "count_values",
        )
        for name, place in (*((reader, 1) for reader in readers), ("write", 0)):
            if name in vars(cls):
                setattr(cls, name, _decoding_as_told(vars(cls)[name], place))

    def __init__(self, data: bytes, options: ReadOptions) -> None:
        self.data = data
        self.options = options
        self.blocks: list[Block] = []
        """In file order. Empty entries, and those that the file marks as not to be translated,
        are not blocks; an entry that merely holds no prose, such as a URL, is one."""
        self.found: dict[str, dict[str, Found]] = {}
        """The targets in this file itself, by canonical locale (or `UNDECLARED`) and block id."""
        self.comments: dict[str, list[Comment]] = {}
        """Those in a hand-off or an agency's file, by block id."""
        self.source_locale: str | None = None
        """The language of the blocks' source, if the file declares it."""
        self.proofing_locale: str | None = None
        """The language that its editor checked it in, which may be just the editor's default."""
        self.target_locale: str | None = None
        """The language of a bilingual file's targets, if it declares it."""
        self.notices: list[str] = []
        """Warnings for the user."""
        self.encoding_is_guessed = False
        self.lists: dict[str, int] = {}
        """The length of each list whose items are known by position, by what its ids start with.
        The index comes next in an id: `steps.` and `steps.0.title`, or `days[` and `days[0]`."""
        self.syntax = syntax_named(self.usual_syntax)

    def settle_syntax(self, texts: Iterable[str], *hints: str) -> None:
        """Once, before any string is parsed. `hints` are the syntaxes that the layout suggests."""
        settings = self.options.settings
        try:
            chosen = chosen_syntax(name) if (name := settings.get(SYNTAX_SETTING)) else None
        except TablocError as error:
            raise FormatError(str(error)) from None
        text = "\n".join(texts)
        if chosen is None:
            hints += tuple(settings.get(FRAMEWORKS, "").split())
            chosen = detected(self.container, hints, text)
        self.syntax = (chosen if chosen and chosen.name != GENERAL else self.syntax).for_file(text)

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

    def with_own_codes(self, block: Block, written: "Document", theirs: Block) -> Runs:
        """A text of a keyless translation, with the codes that it has as `block`'s target."""
        return theirs.source

    def comments_in(self, locale: str) -> Mapping[str, Sequence[Comment]]:
        """For one of the languages that it holds."""
        return self.comments

    def with_comments(
        self, data: bytes, comments: Mapping[str, Sequence[Comment]], locale: str
    ) -> bytes:
        """What `write` made, with these comments, by block id, if it `tracks_confirmation`."""
        return data

    def read_lists(self, data: bytes, locale: str) -> dict[str, list[dict[str, Found]]]:
        """A translation's `lists`: the texts of each item, by what follows the index in an id."""
        return {}

    def reorder_lists(self, data: bytes, locale: str, orders: Mapping[str, ItemOrder]) -> bytes:
        """A translation with items moved, added and left out. Each keeps its bytes and comments.

        None of the lists may be inside another of them.
        """
        return data

    def count_values(self, data: bytes, locale: str) -> int | None:
        """How many values a translation has, texts or not, if that is quickly told."""
        return None

    def drop_repeats(
        self, data: bytes, locale: str, is_spare: Callable[[str, Found], bool]
    ) -> bytes:
        """Where a translation spells one key in several ways, take out the spare texts.

        `is_spare` is given the block's id. One text always stays.
        """
        return data


def name_by_content(blocks: Iterable[Block]) -> None:
    """Give keyless blocks ids that do not depend on their position."""
    seen: Counter[str] = Counter()
    for block in blocks:
        seen[block.hash] += 1
        repeat = seen[block.hash]
        block.id = block.hash[:12] if repeat == 1 else f"{block.hash[:12]}-{repeat}"
