"""`tabloc.lock`: a line for each text in a translation file. docs/repositories.md has the format.

Every line stands alone, so any mixture of two branches' lines is a valid lock.
"""

import json
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tabloc.errors import FormatError
from tabloc.formats.base import Found
from tabloc.model.runs import Runs, fingerprint, spelled
from tabloc.model.targets import Maker, Origin, Review, Status, Target
from tabloc.project.importing.adoption import FROM_FILE
from tabloc.repository.folder import LOCK, as_text

VERSION = 1
FALLBACK = "source"
"""The maker of a text that only stands in for a translation, or needs none."""
MOVED = "moved"
"""The flag of a text that was carried to another key or file, and is left behind until pruned."""

_HEADER = [
    "# Written by Tabloc; commit it. file, locale, key, source, target, recipe, maker, flags",
    f"version {VERSION}",
]
_NONE = "-"
_MAKERS = {FALLBACK, *Maker}
_CONFLICT_MARK = re.compile(r"([<=>|])\1{6}( |$)")
_NEEDS_ESCAPES = re.compile(r'[\x00-\x1f"\\]|^[-#]')
_STATUSES = (Status.DRAFT, Status.COPIED, Status.CONFIRMED)
_REVIEWS = (Review.ECHO, Review.PIECEWISE)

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

    @classmethod
    def of(cls, key: str, target: Target, stamp: str) -> "LedgerEntry":
        states = (target.status, target.review)
        flags = tuple(str(state) for state in (*_STATUSES, *_REVIEWS) if state in states)
        if target.by_person:
            return cls(key, target.source, stamp, target.origin.context, str(Maker.PERSON), flags)
        maker = f"{target.origin.maker}:{target.provider}:{target.origin.name}".rstrip(":")
        return cls(key, target.source, stamp, target.config, maker, flags)

    @property
    def by_person(self) -> bool:
        return self.maker == Maker.PERSON

    @property
    def is_fallback(self) -> bool:
        return self.maker == FALLBACK

    @property
    def is_moved(self) -> bool:
        return MOVED in self.flags

    def marked_moved(self, moved: bool = True) -> "LedgerEntry":
        return self._replace(flags=(*(f for f in self.flags if f != MOVED), *[MOVED] * moved))

    def value(self, name: str) -> str:
        """Of a flag that is written `name=value`."""
        return next((f.partition("=")[2] for f in self.flags if f.startswith(f"{name}=")), "")

    def as_target(self, runs: Runs) -> Target:
        status = next((s for s in _STATUSES if s in self.flags), Status.TRANSLATED)
        review = next((r for r in _REVIEWS if r in self.flags), None)
        if self.by_person:
            origin = Origin(Maker.PERSON, FROM_FILE, self.recipe)
            return Target(runs, origin, self.source, status, review=review)
        maker, provider, model, *_ = (*self.maker.split(":", 2), "", "")
        origin = Origin(Maker(maker), model)
        return Target(runs, origin, self.source, status, provider, self.recipe, review)


Lock = dict[Place, list[LedgerEntry]]


def stamp_of(found: Found, *, keyless: bool = False) -> str:
    """Prose is the same text when a formatter has only wrapped it again."""
    text = spelled(found.runs)
    return fingerprint((" ".join(text.split()) if keyless else text) + "\0draft" * found.draft)


def likeliest(lines: Sequence[LedgerEntry], source_hash: str) -> LedgerEntry | None:
    """Of lines that a merge left for one and the same text."""
    return max(
        lines,
        key=lambda line: (
            line.by_person,
            line.source == source_hash,
            Status.CONFIRMED in line.flags,
            line.is_moved,
            line,
        ),
        default=None,
    )


def read_lock(data: bytes | None) -> Lock:
    lock: Lock = defaultdict(list)
    rows = [row.rstrip("\r") for row in as_text(data or b"", LOCK).split("\n")]
    for number, row in enumerate(rows, 1):
        if (version := re.fullmatch(r"version (\d{1,9})", row)) and int(version[1]) > VERSION:
            raise FormatError("a newer Tabloc wrote it; update Tabloc to use it", number, LOCK)
    for number, row in enumerate(rows, 1):
        # GitHub merges without `merge=union`. Both sides of its conflict are the same union.
        if row.strip() and not row.startswith("#") and row not in _HEADER:
            if _CONFLICT_MARK.match(row):
                continue
            try:
                place, line = _parsed(row)
            except ValueError:
                cause = "this line is damaged; restore the file from git, or delete the line"
                raise FormatError(cause, number, LOCK) from None
            lock[place].append(line)
    return dict(lock)


def _parsed(row: str) -> tuple[Place, LedgerEntry]:
    path, locale, key, source, target, recipe, maker, *rest = map(_unescaped, row.split("\t"))
    if maker.partition(":")[0] not in _MAKERS or len(rest) > 1 or not (path and source and target):
        raise ValueError(row)
    return (path, locale), LedgerEntry(
        key, source, target, recipe, maker, tuple("".join(rest).split())
    )


def lock_data(lock: Mapping[Place, Sequence[LedgerEntry]], existing: bytes | None = None) -> bytes:
    """Keeps the line ends that git gave the `existing` file."""
    rows = [
        "\t".join(map(_escaped, (*place, *line[:5], " ".join(line.flags))[: 7 + bool(line.flags)]))
        for place, lines in lock.items()
        for line in lines
    ]
    newline = "\r\n" if b"\r\n" in (existing or b"")[:200] else "\n"
    text = newline.join([*_HEADER, *sorted(set(rows)), ""])
    return text.encode(errors="backslashreplace")


def _escaped(text: str) -> str:
    return json.dumps(text, ensure_ascii=False) if _NEEDS_ESCAPES.search(text) else text or _NONE


def _unescaped(field: str) -> str:
    return json.loads(field) if field.startswith('"') else "" if field == _NONE else field
