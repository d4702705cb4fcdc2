"""The ledger: a stamp of each text in a translation file, with its maker and its source."""

from collections.abc import Sequence
from typing import NamedTuple

from tabloc.formats.base import Found
from tabloc.model.runs import Runs, fingerprint, spelled
from tabloc.model.targets import FROM_FILE, Maker, Origin, Review, Status, Target

FALLBACK = "source"
"""The maker of a text that only stands in for a translation, or needs none."""
MOVED = "moved"
"""The flag of a text that was carried to another key or file, and is left behind until pruned."""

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
    details: str = ""
    """From `details_of`, when the text was made; "" if that is not known."""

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


Ledger = dict[Place, list[LedgerEntry]]


def stamp_of(found: Found, *, keyless: bool = False) -> str:
    """Prose is the same text when a formatter has only wrapped it again."""
    text = spelled(found.runs)
    return fingerprint((" ".join(text.split()) if keyless else text) + "\0draft" * found.draft)[:8]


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
