"""An alignment as the lines that a person corrects. Each correction gives a new list."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from tabloc.inline.sentences import sentences
from tabloc.inline.tags import balanced
from tabloc.model.blocks import Block
from tabloc.model.runs import (
    Code,
    Run,
    Runs,
    joined,
    plain_text,
    runs_from_json,
    runs_to_json,
    split_gap,
)
from tabloc.tracking.proposal import Bead

_BREAK = re.compile(r"(?P<stop>[.!?…؟।]\s+|[。！？]\s*)|(?P<pause>[,;:،]\s+|[，；：、]\s*)|\s+")
_BREAK_COSTS = {"stop": 0.0, "pause": 0.15, None: 0.3}
_UNSPACED = re.compile("[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")


class TranslatedPiece(NamedTuple):
    """A text of the translation, or part of one."""

    place: int
    runs: Runs


class AlignedRow(NamedTuple):
    source: int | None
    pieces: tuple[TranslatedPiece, ...]
    doubtful: bool = False

    @property
    def is_pair(self) -> bool:
        return self.source is not None and bool(self.pieces)

    @property
    def needs_a_look(self) -> bool:
        return self.doubtful or not self.is_pair

    @property
    def runs(self) -> Runs:
        runs: list[Run] = []
        for piece in self.pieces:
            if runs and not _UNSPACED.match(plain_text(tuple(runs))[-1:]):
                runs.append(" ")
            runs += piece.runs
        return balanced(runs)


def lines_of(
    beads: Sequence[Bead], source: Sequence[Block], theirs: Sequence[Block]
) -> list[AlignedRow]:
    """A text of theirs that covers several of ours is cut, so that each has its own part."""
    lines: list[AlignedRow] = []
    for bead in beads:
        pieces = tuple(TranslatedPiece(place, theirs[place].source) for place in bead.theirs)
        if len(bead.ours) <= 1:
            lines.append(AlignedRow(bead.ours.start if bead.ours else None, pieces, bead.doubtful))
            continue
        place, rest = pieces[0].place, AlignedRow(None, pieces).runs
        lengths = [len(plain_text(source[index].source)) + 1 for index in bead.ours]
        for count, index in enumerate(bead.ours):
            is_last = index == bead.ours[-1]
            part, rest = (
                (rest, ()) if is_last else _cut(rest, lengths[count] / sum(lengths[count:]))
            )
            lines.append(
                AlignedRow(index, (TranslatedPiece(place, part),) if part else (), doubtful=True)
            )
    return lines


def lines_to_json(lines: Sequence[AlignedRow], theirs: Sequence[Block]) -> list[Any]:
    """A piece that is a whole text is only its place."""

    def piece_to_json(place: int, runs: Runs) -> list[Any]:
        return [place] if runs == theirs[place].source else [place, runs_to_json(runs)]

    return [[n.source, n.doubtful, *(piece_to_json(*piece) for piece in n.pieces)] for n in lines]


def lines_from_json(values: list[Any], theirs: Sequence[Block]) -> list[AlignedRow]:
    def piece(place: int, runs: list[Any] | None = None) -> TranslatedPiece:
        return TranslatedPiece(place, runs_from_json(runs) if runs else theirs[place].source)

    return [
        AlignedRow(source, tuple(piece(*each) for each in pieces), doubtful)
        for source, doubtful, *pieces in values
    ]


def _cut(runs: Runs, share: float) -> tuple[Runs, Runs]:
    """At the best break near that share of the text, outside any pair of codes."""
    total = len(plain_text(runs))
    best: tuple[float, Runs, Runs] = (2.0, runs, ())
    passed = depth = 0
    for index, run in enumerate(runs):
        if isinstance(run, Code):
            depth += {"open": 1, "close": -1}.get(run.role, 0)
        elif isinstance(run, str):
            for match in () if depth else _BREAK.finditer(run):
                at = passed + match.end()
                cost = abs(at / total - share) + _BREAK_COSTS[match.lastgroup]
                if cost < best[0] and passed + match.start() > 0 and at < total:
                    head = joined((*runs[:index], run[: match.end()].rstrip()))
                    best = cost, head, joined((run[match.end() :], *runs[index + 1 :]))
            passed += len(run)
    return best[1:]


Corrected = tuple[list[AlignedRow], int]
"""With the line that the text is now on."""


def _tidied(lines: list[AlignedRow], at: int) -> Corrected:
    def holds_something(line: AlignedRow) -> bool:
        return line.source is not None or bool(line.pieces)

    return list(filter(holds_something, lines)), sum(map(holds_something, lines[:at]))


def unpair(lines: list[AlignedRow], at: int) -> Corrected:
    """Also takes apart texts that were joined."""
    line = lines[at]
    parts = [AlignedRow(line.source, ()), *(AlignedRow(None, (piece,)) for piece in line.pieces)]
    return _tidied([*lines[:at], *parts, *lines[at + 1 :]], at + bool(line.pieces))


def shift_down(lines: list[AlignedRow], at: int) -> Corrected:
    """Their texts move down a line, from here to the next source that has none."""
    result, carried = list(lines), lines[at].pieces
    if not carried:
        return lines, at
    result[at] = AlignedRow(lines[at].source, ())
    first = next((n for n in range(at + 1, len(lines)) if lines[n].source is not None), len(lines))
    index = first
    while carried and index < len(lines) and lines[index].source is not None:
        result[index], carried = AlignedRow(lines[index].source, carried), lines[index].pieces
        index += 1
    result.insert(index, AlignedRow(None, carried))
    return _tidied(result, first)


def shift_up(lines: list[AlignedRow], at: int) -> Corrected:
    """Their texts move up a line, from here to the next gap. One in the way is unpaired."""
    above = _source_above(lines, at)
    if above is None or not lines[at].pieces:
        return lines, at
    result, free = list(lines), above
    for index in range(at, len(lines)):
        line = lines[index]
        if not line.pieces:
            break
        result[free], result[index] = (
            AlignedRow(lines[free].source, line.pieces),
            AlignedRow(line.source, ()),
        )
        free = index
        if line.source is None:
            break
    result.insert(above, AlignedRow(None, lines[above].pieces))
    return _tidied(result, above + 1)


def join_up(lines: list[AlignedRow], at: int) -> Corrected:
    """This text alone is added to the translation of the source above."""
    above = _source_above(lines, at)
    if above is None or not lines[at].pieces:
        return lines, at
    result = list(lines)
    result[above] = AlignedRow(lines[above].source, lines[above].pieces + lines[at].pieces)
    result[at] = AlignedRow(lines[at].source, ())
    return _tidied(result, above)


def split_down(lines: list[AlignedRow], at: int) -> Corrected:
    """The last sentence of this text, or else its last clause or word, goes to the next source."""
    below = next((n for n in range(at + 1, len(lines)) if lines[n].source is not None), None)
    line = lines[at]
    if below is None or not line.pieces:
        return lines, at
    *parts, tail = sentences(line.runs)
    head = joined(run for part in parts for run in part)
    head, tail = (split_gap(head)[0], tail) if head else _cut(line.runs, 0.9)
    if not tail:
        return lines, at
    result = list(lines)
    result[at] = AlignedRow(line.source, (TranslatedPiece(line.pieces[0].place, head),))
    moved = TranslatedPiece(line.pieces[-1].place, tail)
    result[below] = AlignedRow(lines[below].source, (moved, *lines[below].pieces))
    return result, at


def accept(lines: list[AlignedRow], at: int) -> Corrected:
    """Takes off the mark of doubt, and goes on to the next line that needs a look."""
    result = [*lines[:at], lines[at]._replace(doubtful=False), *lines[at + 1 :]]
    return result, next_to_look_at(result, at)


def next_to_look_at(lines: Sequence[AlignedRow], at: int) -> int:
    """After the last one, from the top again."""
    order = (*range(at + 1, len(lines)), *range(at))
    return next((n for n in order if lines[n].needs_a_look), at)


def _source_above(lines: Sequence[AlignedRow], at: int) -> int | None:
    return next((n for n in reversed(range(at)) if lines[n].source is not None), None)


CORRECTIONS: dict[str, Callable[[list[AlignedRow], int], Corrected]] = {
    "accept": accept,
    "unpair": unpair,
    "up": shift_up,
    "down": shift_down,
    "join": join_up,
    "split": split_down,
}
