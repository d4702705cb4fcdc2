"""The parts that a file is read into, and the one path by which a block changes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import ClassVar, NamedTuple, TypeAlias

from tabloc.model.runs import Runs, runs_hash
from tabloc.model.targets import Origin, Target, may_replace

KEY_SEPARATOR = "\x1f"
"""Between the path and the id in an overlay's key. No path may hold it."""

PLACE = "place"
"""The property that says where a text is in its document, such as "Slide 3"."""

NO_PROPERTIES: Mapping[str, str] = MappingProxyType({})

OPEN_IN = "open in"
"""A property: the only locales, between spaces, in which its file lets a text be changed."""
RECEIVED_AS = "received as "
"""With a locale, a property: the status and match rate that another tool gave its target."""
TRACKED_CHANGES = "tracked changes "
"""With a locale, a property: that target as JSON, in pieces that are "ins", "del" or neither."""
LIMIT_APART = "limit apart"
"""A property: its length limit is no part of a recipe, as the first release did not read it."""

IMPORT, STORE = "import", "store"
"""The producers of what a file or a store holds already, which alone may set a locked text."""


class FileSyntax(NamedTuple):
    """What a file's strings mean to the program that loads them."""

    name: str = ""
    """Of a syntax in `inline/syntaxes`."""
    plural_forms: Mapping[str, Sequence[str]] = MappingProxyType({})
    """By locale, what the positions of a plural mean, where the app has a rule of its own."""


NO_SYNTAX = FileSyntax()


class SetTarget(NamedTuple):
    locale: str
    target: Target


class RemoveTarget(NamedTuple):
    locale: str
    origin: Origin
    """Who removes it."""


Change: TypeAlias = SetTarget | RemoveTarget


@dataclass(slots=True)
class Edit:
    """An entry in a block's history."""

    type: ClassVar[str] = "content.edit"

    producer: str
    origin: Origin
    change: Change
    saved: bool = False
    """Whether a store has been given it."""


@dataclass(slots=True, eq=False)
class Block:
    """One translatable text. A plural group is one block."""

    id: str
    """Unique in its file, and stable across edits to the rest of it."""
    source: Runs
    name: str = ""
    """The key as a developer knows it, or "" where the format has none or it is the text itself."""
    note: str = ""
    max_length: int | None = None
    kind: str = ""
    """What it is in a document, such as "heading", "paragraph", "cell" or "cue"."""
    properties: Mapping[str, str] = field(default_factory=lambda: NO_PROPERTIES)
    """Facts for checks and display, such as a subtitle's duration. Never sent to a provider."""
    path: str = ""
    """The project path of its file, or "" in a run on a single document."""
    _targets: dict[str, Target] = field(default_factory=dict, init=False, repr=False)
    _history: tuple[Edit, ...] = field(default=(), init=False, repr=False)
    known_hash: str = field(default="", repr=False)
    """Spares working out `hash` again for a block that was stored with it."""
    syntax: FileSyntax = field(default_factory=lambda: NO_SYNTAX, repr=False)

    @property
    def key(self) -> str:
        """What its overlays are filed under."""
        return f"{self.path}{KEY_SEPARATOR}{self.id}" if self.path else self.id

    @property
    def hash(self) -> str:
        """The hash of the source. A changed source is read as a new `Block` with the same id."""
        if not self.known_hash:
            self.known_hash = runs_hash(self.source)
        return self.known_hash

    @property
    def targets(self) -> Mapping[str, Target]:
        return MappingProxyType(self._targets)

    @property
    def history(self) -> tuple[Edit, ...]:
        """The edits made to this object. The store keeps those that were saved."""
        return self._history

    @property
    def recipe_limit(self) -> int | None:
        return None if LIMIT_APART in self.properties else self.max_length

    def is_locked(self, locale: str) -> bool:
        return OPEN_IN in self.properties and locale not in self.properties[OPEN_IN].split()

    def fresh_copy(self, path: str | None = None, syntax: FileSyntax | None = None) -> "Block":
        """The same source, with no targets and no history."""
        return Block(
            self.id,
            self.source,
            self.name,
            self.note,
            self.max_length,
            self.kind,
            self.properties,
            self.path if path is None else path,
            self.known_hash,
            syntax or self.syntax,
        )

    def with_source(self, source: Runs) -> "Block":
        """In the same place: one of its sentences, or what it said before."""
        block = self.fresh_copy()
        block.source, block.known_hash = source, ""
        return block


class Skeleton(NamedTuple):
    """Everything in a file that is not a block. Only its format knows what the bytes mean."""

    path: str
    format: str
    data: bytes


Part: TypeAlias = Block | Skeleton


def write_as(block: Block, producer: str, change: Change) -> bool:
    """Apply a change and record it. Answers False, changing nothing, if it may not be made."""
    if block.is_locked(change.locale) and producer not in (IMPORT, STORE):
        return False
    old = block._targets.get(change.locale)
    if isinstance(change, SetTarget):
        if not may_replace(old, change.target):
            return False
        origin = change.target.origin
        block._targets[change.locale] = change.target
    else:
        origin = change.origin
        if not may_replace(old, Target((), origin)):
            return False
        block._targets.pop(change.locale, None)
    block._history += (Edit(producer, origin, change),)
    return True
