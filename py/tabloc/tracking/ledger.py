"""The ledger: a stamp of each text in a translation file, with its maker and its source.

In a repository it is `tabloc.lock`, and otherwise the database. The database also remembers the
stamps that were superseded, so that an old text is known again when it comes back.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from tabloc.formats.base import Found
from tabloc.model.blocks import Block
from tabloc.model.runs import Runs, fingerprint, spelled
from tabloc.model.targets import FROM_FILE, UNREAD, Maker, Origin, Review, Status, Target

FALLBACK = "source"
"""The maker of a text that only stands in for a translation, or needs none."""
PERSON = Maker.PERSON.value
MIXED = "mixed"
"""The flag of a fallback in which some sentences are translated."""
MOVED = "moved"
"""The flag of a text that was carried to another key or file, and is left behind until pruned."""
REMOVED = "removed"
"""The flag of a text whose key left the source with no successor."""
REGROUPED = "~"
"""Starts the key of a text in the file that is no one text's translation."""
PAGE = "~page"
"""The key of the entry that a person's page has for itself."""

_STATUSES = (Status.DRAFT, Status.PARTIAL, Status.COPIED, Status.CONFIRMED)
_REVIEWS = (Review.ECHO, Review.PIECEWISE, Review.LOSSY, Review.ADAPTED, Review.UNVERIFIED)

Place = tuple[str, str]
"""A translation's path and locale."""


class LedgerEntry(NamedTuple):
    key: str
    source: str
    target: str
    recipe: str = ""
    """For a person, the fingerprint of the guidance that applied."""
    maker: str = FALLBACK
    flags: tuple[str, ...] = ()
    details: str = ""
    """From `details_of`, when the text was made; "" if that is not known."""

    @classmethod
    def of(cls, key: str, target: Target, stamp: str, details: str = "") -> "LedgerEntry":
        _, (made_by, name, context), source, status, provider, config, review, _ = target
        maker, flags = _described(made_by, name, provider, status, review, config == UNREAD)
        recipe = context if maker == PERSON else config
        return cls(key, source, stamp, recipe, maker, flags, details)

    @property
    def by_person(self) -> bool:
        return self.maker == PERSON

    @property
    def is_fallback(self) -> bool:
        return self.maker == FALLBACK

    @property
    def is_moved(self) -> bool:
        return MOVED in self.flags

    def left_behind(self, how: str = "") -> "LedgerEntry":
        """Flagged as `MOVED` or `REMOVED`, or by default as neither."""
        if not (how or self.flags):
            return self
        others = (flag for flag in self.flags if flag not in (MOVED, REMOVED))
        return self._replace(flags=(*others, how) if how else tuple(others))

    def value(self, name: str) -> str:
        """Of a flag that is written `name=value`."""
        return next((f.partition("=")[2] for f in self.flags if f.startswith(f"{name}=")), "")

    @property
    def signature(self) -> str:
        """Of all that it says about the text, wherever that stands."""
        words = " ".join(self[1:5])
        for flag in self.flags:
            if flag not in (MOVED, REMOVED) and "=" not in flag:
                words += f" {flag}"
        return fingerprint(words)[:8]

    def as_target(self, runs: Runs) -> Target:
        status, review = _flagged(self.flags)
        if self.by_person:
            origin = Origin(Maker.PERSON, FROM_FILE, self.recipe)
            config = UNREAD * (UNREAD in self.flags)
            return Target(runs, origin, self.source, status, "", config, review)
        maker, provider, model, *_ = (*self.maker.split(":", 2), "", "")
        origin = Origin(Maker(maker), model)
        return Target(runs, origin, self.source, status, provider, self.recipe, review)


@lru_cache(maxsize=256)
def _described(
    maker: Maker, name: str, provider: str, status: Status, review: Review | None, is_unread: bool
) -> tuple[str, tuple[str, ...]]:
    """An entry's maker and flags."""
    flags: tuple[str, ...] = (status.value,) * (status in _STATUSES)
    if review and review in _REVIEWS:
        flags += (review.value,)
    if maker is Maker.PERSON:
        return PERSON, flags + (UNREAD,) * is_unread
    return f"{maker}:{provider}:{name}".rstrip(":"), flags


@lru_cache(maxsize=256)
def _flagged(flags: tuple[str, ...]) -> tuple[Status, Review | None]:
    status = next((s for s in _STATUSES if s in flags), Status.TRANSLATED)
    return status, next((r for r in _REVIEWS if r in flags), None)


Ledger = dict[Place, list[LedgerEntry]]


@dataclass(slots=True)
class StoredLedger:
    """The database's ledger of one file in one language."""

    entries: list[LedgerEntry] = field(default_factory=list)
    """As the file was last read or written."""
    others: list[LedgerEntry] = field(default_factory=list)
    """What it held before, and what was about to be written to it."""
    seen: dict[str, str] = field(default_factory=dict)
    """By the block's row, what `reconciling` last took from the file."""

    @classmethod
    def from_json(cls, stored: Any) -> "StoredLedger":
        return cls(_entries_in(stored[0]), _entries_in(stored[1]), stored[2]) if stored else cls()

    def to_json(self) -> object:
        return _columns(self.entries), _columns(self.others), self.seen

    def updated(
        self, entries: list[LedgerEntry], intended: Iterable[LedgerEntry] = ()
    ) -> "StoredLedger":
        """A fallback is forgotten: a person may well type the source's words later, though
        never a mixed text.
        """
        earlier = [] if self.others == entries else self.others  # Written as intended.
        known = {(n.key, n.target): n for n in (*earlier, *self.entries, *intended)}
        for entry in entries if known else ():
            known.pop((entry.key, entry.target), None)
        others = [
            entry for entry in known.values() if not entry.is_fallback or MIXED in entry.flags
        ]
        return StoredLedger(entries, others, dict(self.seen))


def _columns(entries: Sequence[LedgerEntry]) -> dict[str, Sequence[object]]:
    """Twice as quick as rows to write, compress and read."""
    return dict(zip(LedgerEntry._fields, zip(*entries, strict=True), strict=False))


def _entries_in(stored: Any) -> list[LedgerEntry]:
    """Stored as `_columns`, or as rows."""
    if not stored:
        return []
    *first, flags, details = stored.values() if type(stored) is dict else zip(*stored, strict=True)
    return list(map(LedgerEntry._make, zip(*first, map(tuple, flags), details, strict=True)))


def stamp_of(found: Found, *, keyless: bool = False) -> str:
    """Prose is the same text when a formatter has only wrapped it again."""
    text = " ".join(spelled(found.runs).split()) if keyless else spelled(found.runs)
    return fingerprint(text + "\0draft" if found.draft else text)[:8]


def details_of(block: Block, *, by_person: bool) -> str:
    """A stamp of what the source's entry says besides the text. A limit governs only a machine."""
    limit = "" if by_person or not block.max_length else block.recipe_limit or ""
    return fingerprint(f"{limit}:{block.note}")[:4] if limit or block.note else "0000"


def by_key(entries: Iterable[LedgerEntry]) -> dict[str, list[LedgerEntry]]:
    grouped = defaultdict(list)
    for entry in entries:
        grouped[entry.key].append(entry)
    return dict(grouped)


def likeliest(entries: Sequence[LedgerEntry], source_hash: str) -> LedgerEntry | None:
    """Of entries that a merge left for one and the same text."""
    if len(entries) < 2:
        return entries[0] if entries else None
    return max(
        entries,
        key=lambda entry: (
            entry.by_person,
            entry.source == source_hash,
            Status.CONFIRMED in entry.flags,
            entry.is_moved,
            entry,
        ),
    )
