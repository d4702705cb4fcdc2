"""The likeliest alignment, by dynamic programming in a band around the likely path."""

import math
from bisect import bisect_left
from collections.abc import Generator, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from tabloc.model.blocks import Block
from tabloc.tracking.evidence import Judge, TextSpan, merged, span_of

_NARROW_HALF_BAND = 4
_HALF_BAND = 12
_WIDEST_HALF_BAND = 100
_LONGEST_MERGE = 3
_GAP = 2.6
_MERGE = 3.2
_DOUBTFUL = 1.5
_CLEAR_LEAD = 1.0
_SHAPES = ((1, 1), (1, 2), (2, 1), (1, 3), (3, 1))
# Subtitles are cut by the clock, so a sentence may end in the middle of a cue.
_CUE_SHAPES = (*_SHAPES, (2, 2), (2, 3), (3, 2))


class Bead(NamedTuple):
    """Texts that go together. One side is empty for a text that the other file lacks."""

    ours: range
    theirs: range
    doubtful: bool = False


def propose(source: Sequence[Block], translation: Sequence[Block]) -> list[Bead]:
    return [bead for beads in proposing(source, translation) for bead in beads or ()]


def proposing(source: Sequence[Block], translation: Sequence[Block]) -> Iterator[list[Bead] | None]:
    """Yields None wherever the work may pause, and at last the beads."""
    ours = yield from _spans(source)
    theirs = yield from _spans(translation)
    ones, others = [spans[0] for spans in ours], [spans[0] for spans in theirs]
    judge = Judge(ones, others)
    points = _shared_times(ones, others)
    if 2 * len(points) > len(theirs):
        judge.trust_times()
        half = _NARROW_HALF_BAND
    else:
        points, half = _shared_clues(judge, ones, others), _HALF_BAND
    landmarks = _landmarks(points, (len(ours), len(theirs)))
    while True:
        band = _band(landmarks, half)
        beads = yield from _best_path(judge, ours, theirs, band)
        if half >= _WIDEST_HALF_BAND or not _touches_edge(beads, band, len(theirs)):
            break
        half *= 3
    pairs = [(b.ours.start, b.theirs.start) for b in beads if len(b.ours) == len(b.theirs) == 1]
    judge.learn([(ones[i], others[j]) for i, j in pairs])
    path = [(0, 0), *((bead.ours.stop, bead.theirs.stop) for bead in beads)]
    beads = yield from _best_path(judge, ours, theirs, _band(path, _NARROW_HALF_BAND))
    yield _with_rivals_weighed(judge, beads, ones, others)


def _with_rivals_weighed(
    judge: Judge, beads: list[Bead], ours: Sequence[TextSpan], theirs: Sequence[TextSpan]
) -> list[Bead]:
    """A pair is in doubt if a left-over text beside it would fit about as well."""
    for at, bead in enumerate(beads):
        if not len(bead.ours) == len(bead.theirs) == 1:
            continue
        source, chosen = ours[bead.ours.start], theirs[bead.theirs.start]
        for near in (at - 1, at + 1):
            if not 0 <= near < len(beads) or (beads[near].ours and beads[near].theirs):
                continue
            gap = beads[near]
            one = ours[gap.ours.start] if gap.ours else source
            other = theirs[gap.theirs.start] if gap.theirs else chosen
            is_copy = bool(gap.theirs) and source.text == chosen.text != other.text
            if is_copy and other.times and other.times == chosen.times:
                # Subtitles in two languages show the source beside its translation.
                beads[at] = Bead(bead.ours, gap.theirs)
                beads[near] = Bead(gap.ours, bead.theirs)
                break
            if is_copy or judge.cost(one, other) < judge.cost(source, chosen) + _CLEAR_LEAD:
                beads[at] = bead._replace(doubtful=True)
    return beads


def _spans(blocks: Sequence[Block]) -> Generator[None, None, list[list[TextSpan]]]:
    """For each text: itself, then itself with the one before, and so on while they can merge."""
    spans: list[list[TextSpan]] = []
    for block in blocks:
        own = span_of(block)
        earlier = spans[-1][: _LONGEST_MERGE - 1] if spans else []
        spans.append([own, *filter(None, (merged(span, own) for span in earlier))])
        yield
    return spans


def _shared_times(ours: Sequence[TextSpan], theirs: Sequence[TextSpan]) -> set[tuple[int, int]]:
    places = {span.times: i for i, span in enumerate(ours) if span.times}
    return {(places[s.times], j) for j, s in enumerate(theirs) if s.times and s.times in places}


def _shared_clues(
    judge: Judge, ours: Sequence[TextSpan], theirs: Sequence[TextSpan]
) -> set[tuple[int, int]]:
    """The places where both files have a clue that occurs once."""
    places = {clue: j for j, span in enumerate(theirs) for clue in span.clues & judge.unique}
    return {(i, places[clue]) for i, span in enumerate(ours) for clue in span.clues & judge.unique}


def _landmarks(points: set[tuple[int, int]], corner: tuple[int, int]) -> list[tuple[int, int]]:
    """The longest run of the points that is in order in both files."""
    ends: list[tuple[int, int]] = []
    before: dict[tuple[int, int], tuple[int, int] | None] = {}
    for point in sorted(points, key=lambda point: (point[0], -point[1])):
        length = bisect_left(ends, point[1], key=lambda end: end[1])
        before[point] = ends[length - 1] if length else None
        ends[length : length + 1] = [point]
    chain = [corner]
    last = ends[-1] if ends else None
    while last:
        chain.append(last)
        last = before[last]
    return [(0, 0), *reversed(chain)]


def _band(path: Sequence[tuple[int, int]], half: int) -> list[range]:
    """For each count of our texts, the counts of theirs that are near the path."""
    rows, columns = path[-1]
    centres = [
        j + (next_j - j) * (row - i) // (next_i - i)
        for (i, j), (next_i, next_j) in pairwise(path)
        for row in range(i, next_i)
    ]
    centres = [0, *centres[1:], columns]
    return [
        range(
            max(centres[max(row - half, 0)] - 2, 0),
            min(centres[min(row + half, len(centres) - 1)] + 2, columns) + 1,
        )
        for row in range(rows + 1)
    ]


def _touches_edge(beads: Sequence[Bead], band: Sequence[range], columns: int) -> bool:
    """Where the band ends with the file, there is nothing beyond it to try."""
    for bead in beads:
        near, at = band[bead.ours.stop], bead.theirs.stop
        if (near.start > 0 and at <= near.start + 1) or near.stop - 2 <= at < near.stop <= columns:
            return True
    return False


def _best_path(
    judge: Judge,
    ours: Sequence[Sequence[TextSpan]],
    theirs: Sequence[Sequence[TextSpan]],
    band: Sequence[range],
) -> Generator[None, None, list[Bead]]:
    totals: list[dict[int, float]] = []
    steps: list[list[tuple[int, int]]] = []
    for i, columns in enumerate(band):
        row: dict[int, float] = {}
        totals = [row, *totals[:_LONGEST_MERGE]]
        steps.append([])
        shapes = () if not i else _CUE_SHAPES if ours[i - 1][0].times else _SHAPES
        for j in columns:
            best, step = (row.get(j - 1, math.inf) + _GAP if i or j else 0.0), (0, 1)
            if i and (total := totals[1].get(j, math.inf) + _GAP) < best:
                best, step = total, (1, 0)
            for shape in shapes if j else ():
                a, b = shape
                if a <= len(ours[i - 1]) and b <= len(theirs[j - 1]) and j - b in totals[a]:
                    total = totals[a][j - b] + _MERGE * (a + b - 2)
                    total += judge.cost(ours[i - 1][a - 1], theirs[j - 1][b - 1])
                    if total < best:
                        best, step = total, shape
            row[j] = best
            steps[i].append(step)
        yield

    beads: list[Bead] = []
    i, j = len(ours), len(theirs)
    while i or j:
        a, b = steps[i][j - band[i].start]
        doubtful = bool(a and b) and (
            a + b > 2 or judge.cost(ours[i - 1][0], theirs[j - 1][0]) > _DOUBTFUL
        )
        beads.append(Bead(range(i - a, i), range(j - b, j), doubtful))
        i, j = i - a, j - b
    return beads[::-1]
