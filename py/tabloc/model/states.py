"""Where a text stands in one language, as one table.

The grid, the quote, the plan, the run, the export and `tabloc status` each read a column of it.
"""

from enum import Enum, Flag, StrEnum, auto
from functools import cache
from typing import NamedTuple

from tabloc.model.targets import UNREAD, Maker, Review, Status, Target


class Fact(Flag):
    ABSENT = auto()
    PERSON = auto()
    MACHINE = auto()
    MEMORY = auto()
    PSEUDO = auto()
    DRAFT = auto()
    PARTIAL = auto()
    COPIED = auto()
    CONFIRMED = auto()
    UNREAD = auto()
    """A person changed part of a machine's text, and has not read the rest."""
    CURRENT = auto()
    """Made from the source as it is now."""
    STALE = auto()
    FLAGGED = auto()
    OUTDATED = auto()
    """Its recipe, note or length limit has changed, or nothing records what it was made from."""
    SKIPPED = auto()
    FIGURE = auto()
    """Only a figure or a date. It is never sent, but may be respelled."""
    FOREIGN = auto()
    """Its language spells that figure differently from the source."""
    LOCKED = auto()
    """By its file. Only the grid asks: runs and exports pass over such a text first."""
    FAILED = auto()
    INHERITS = auto()
    """Its language is an overlay: where it has no text, the program shows another's."""


class State(StrEnum):
    MISSING = "missing"
    FAILED = "failed"
    PSEUDO = "pseudo"
    STALE = "stale"
    MACHINE = "machine"
    MEMORY = "memory"
    REVIEW = "review"
    DRAFT = "draft"
    PARTIAL = "partial"
    COPIED = "copied"
    FIGURE = "figure"
    HUMAN = "human"
    CONFIRMED = "confirmed"
    INHERITED = "inherited"
    SKIPPED = "skipped"
    LOCKED = "locked"


class Need(StrEnum):
    """Why a run translates a text."""

    MISSING = "missing"
    SOURCE_CHANGED = "changed source"
    RECIPE_CHANGED = "changed settings"
    REFUSED = "refused"
    """A machine's text that does not pass the gate."""
    ASKED_AGAIN = "asked again"


class Handover(Enum):
    """What an export has to write."""

    TEXT = auto()
    DRAFT = auto()
    STALE = auto()
    NOTHING = auto()


class Standing(StrEnum):
    """What `tabloc status` counts a text as."""

    MACHINE = "machine"
    PERSON = "person"
    COPIED = "copied"
    INHERITED = "inherited"
    MISSING = "missing"
    STALE = "stale"
    REVIEW = "review"
    REFUSED = "refused"
    """A machine's text that does not pass the gate."""
    UNKNOWN = "unknown"
    """In a page that could not be paired with its source."""


class Verdict(NamedTuple):
    state: State
    need: Need | None
    handover: Handover
    standing: Standing


_F, _H, _S = Fact, Handover, Standing

# The first row whose facts all hold applies.
# fmt: off
TABLE: tuple[tuple[Fact, Verdict], ...] = (
    (_F.LOCKED,                             Verdict(State.LOCKED, None, _H.NOTHING, _S.PERSON)),
    (_F.PERSON | _F.DRAFT | _F.STALE,       Verdict(State.DRAFT, None, _H.STALE, _S.REVIEW)),
    (_F.PERSON | _F.DRAFT,                  Verdict(State.DRAFT, None, _H.DRAFT, _S.REVIEW)),
    (_F.PERSON | _F.STALE,                  Verdict(State.REVIEW, None, _H.STALE, _S.REVIEW)),
    (_F.PERSON | _F.PARTIAL,     Verdict(State.PARTIAL, Need.MISSING, _H.NOTHING, _S.MISSING)),
    (_F.PERSON | _F.OUTDATED,               Verdict(State.REVIEW, None, _H.TEXT, _S.REVIEW)),
    (_F.PERSON | _F.FLAGGED,                Verdict(State.REVIEW, None, _H.TEXT, _S.PERSON)),
    (_F.PERSON | _F.COPIED,                 Verdict(State.COPIED, None, _H.TEXT, _S.COPIED)),
    (_F.PERSON | _F.CONFIRMED,              Verdict(State.CONFIRMED, None, _H.TEXT, _S.PERSON)),
    (_F.PERSON | _F.UNREAD,                 Verdict(State.MACHINE, None, _H.TEXT, _S.PERSON)),
    (_F.PERSON,                             Verdict(State.HUMAN, None, _H.TEXT, _S.PERSON)),
    (_F.FIGURE | _F.MACHINE | _F.CURRENT,   Verdict(State.MACHINE, None, _H.TEXT, _S.MACHINE)),
    (_F.FIGURE | _F.MEMORY | _F.CURRENT,    Verdict(State.MEMORY, None, _H.TEXT, _S.MACHINE)),
    (_F.FIGURE | _F.FOREIGN,                Verdict(State.FIGURE, None, _H.NOTHING, _S.REVIEW)),
    (_F.SKIPPED,                            Verdict(State.SKIPPED, None, _H.NOTHING, _S.MISSING)),
    (_F.MACHINE | _F.CURRENT | _F.OUTDATED,
                                 Verdict(State.STALE, Need.RECIPE_CHANGED, _H.TEXT, _S.STALE)),
    (_F.MACHINE | _F.CURRENT | _F.FLAGGED,  Verdict(State.REVIEW, None, _H.TEXT, _S.MACHINE)),
    (_F.MACHINE | _F.CURRENT,               Verdict(State.MACHINE, None, _H.TEXT, _S.MACHINE)),
    (_F.MEMORY | _F.CURRENT | _F.FLAGGED,   Verdict(State.REVIEW, None, _H.TEXT, _S.MACHINE)),
    (_F.MEMORY | _F.CURRENT,                Verdict(State.MEMORY, None, _H.TEXT, _S.MACHINE)),
    (_F.ABSENT | _F.INHERITS,          Verdict(State.INHERITED, None, _H.NOTHING, _S.INHERITED)),
    (_F.FAILED,                  Verdict(State.FAILED, Need.MISSING, _H.NOTHING, _S.MISSING)),
    (_F.ABSENT,                  Verdict(State.MISSING, Need.MISSING, _H.NOTHING, _S.MISSING)),
    (_F.PSEUDO | _F.STALE,       Verdict(State.STALE, Need.MISSING, _H.STALE, _S.MISSING)),
    (_F.PSEUDO,                  Verdict(State.PSEUDO, Need.MISSING, _H.TEXT, _S.MISSING)),
    (_F.STALE,                   Verdict(State.STALE, Need.SOURCE_CHANGED, _H.STALE, _S.STALE)),
)
# fmt: on

DONE = frozenset({State.MACHINE, State.MEMORY, State.HUMAN, State.CONFIRMED, State.INHERITED})
DOUBTFUL = frozenset(
    {
        State.FAILED,
        State.STALE,
        State.REVIEW,
        State.DRAFT,
        State.PARTIAL,
        State.COPIED,
        State.FIGURE,
    }
)
UNDONE = (Standing.MISSING, Standing.STALE, Standing.REVIEW, Standing.REFUSED)


def verdict(
    target: Target | None,
    source_hash: str,
    *,
    skipped: bool = False,
    outdated: bool = False,
    inherits: bool = False,
    figure: bool = False,
    foreign: bool = False,
) -> Verdict:
    if target is None:
        return _look_up(None, None, False, None, False, skipped, False, inherits, figure, foreign)
    maker, is_current = target.origin.maker, target.source == source_hash
    is_unread = target.config == UNREAD
    return _look_up(
        maker,
        target.status,
        is_current,
        target.review,
        is_unread,
        skipped,
        outdated,
        inherits,
        figure,
        foreign,
    )


@cache
def _look_up(
    maker: Maker | None,
    status: Status | None,
    is_current: bool,
    review: Review | None,
    is_unread: bool,
    skipped: bool,
    outdated: bool,
    inherits: bool,
    figure: bool,
    foreign: bool,
) -> Verdict:
    holding = {
        Fact.ABSENT: maker is None,
        Fact.UNREAD: is_unread,
        Fact.CURRENT: is_current,
        Fact.STALE: maker is not None and not is_current,
        Fact.FLAGGED: review is not None,
        Fact.OUTDATED: outdated or review is Review.UNVERIFIED,
        Fact.SKIPPED: skipped,
        Fact.INHERITS: inherits,
        Fact.FIGURE: figure,
        Fact.FOREIGN: foreign,
    }
    names = {named.name for named in (maker, status) if named}
    return next(
        found
        for facts, found in TABLE
        if all(holding.get(fact) or fact.name in names for fact in facts)
    )
