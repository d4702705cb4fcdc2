"""What becomes of a returned segment, and the checks that every one must pass."""

import re
from enum import Enum, auto
from typing import NamedTuple

from tabloc.handoff.units import CODE_ID
from tabloc.inline.liberties import breakages
from tabloc.inline.wire import Masked, reply_problem
from tabloc.model.runs import Runs, plain_text, spelled
from tabloc.model.targets import Target
from tabloc.project.editing.rows import Row

_SPACES = re.compile(r"[ \t\r\n]+")


class UnitOutcome(Enum):
    APPLIED = auto()
    SIGNED_OFF = auto()
    CONFLICT = auto()
    UNCHANGED = auto()
    SOURCE_CHANGED = auto()
    GONE = auto()
    BROKEN = auto()


class Ruling(NamedTuple):
    outcome: UnitOutcome
    target: Target | None = None
    cause: str = ""


def unknown_tag(source: Masked, text: str) -> str:
    for _, number, alone in CODE_ID.findall(text):
        if len(source.codes.get(int(number), ())) != (1 if alone else 2):
            return "It has a tag that its source lacks."
    return ""


def breakage(row: Row, sent: Runs, runs: Runs) -> str:
    """Also words that the program would read as a placeholder, which no tool warned of."""
    if found := breakages(row.block, runs, row.locale):
        return " ".join(problem.message for problem in found)
    words, known = (CODE_ID.sub("", plain_text(each)) for each in (runs, row.block.source + sent))
    invented = reply_problem(known, words, (), ()) if words.strip() else None
    return f"It{invented.removeprefix('the reply')}." if invented else ""


def is_same(runs: Runs, sent: Runs, *, keeps_spaces: bool) -> bool:
    """But for codes that a tool spelled out, or white space that it folded."""
    now, then = spelled(runs).strip(), spelled(sent).strip()
    return now == then if keeps_spaces else _SPACES.sub(" ", now) == _SPACES.sub(" ", then)
