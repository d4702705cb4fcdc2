"""Where a paragraph was cut, in a form that outlasts another splitter and edits elsewhere in it."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import Any, TypeAlias

from tabloc.inline.sentences import cut_at, flat_text
from tabloc.model.runs import Choice, Runs, fingerprint, joined

Cuts: TypeAlias = Sequence[Sequence[Any]]
"""For each sentence: its length, its fingerprint, and the two characters before it."""


def cuts_of(pieces: Sequence[Runs]) -> Cuts:
    texts = [text for text in map(flat_text, pieces) if text]
    leads = ["", *(text[-2:] for text in texts)]
    return [[len(text), fingerprint(text), lead] for text, lead in zip(texts, leads, strict=False)]


def recut(pieces: Sequence[Runs], kept: Cuts) -> Sequence[Runs]:
    """The splitter's pieces, except that a sentence that is still there keeps its ends."""
    if not kept or kept == cuts_of(pieces) or any(isinstance(run, Choice) for run in pieces[0]):
        return pieces
    runs = joined(run for piece in pieces for run in piece)
    same = cut_at(runs, accumulate(length for length, _, _ in kept[:-1]))
    if cuts_of(same) == kept:
        return same
    text = flat_text(runs)
    usual = [0, *accumulate(len(flat_text(piece)) for piece in pieces)]
    found = _found_from_ends(text, usual, kept)
    stops = sorted({*usual, *found})
    # The last sentence may have no stop, and be only the start of a longer one now.
    marks = {mark for _, mark, _ in kept[:-1]}
    lengths = sorted({length for length, _, _ in kept[:-1]})
    starts = [0]
    while (start := starts[-1]) < len(text):
        ends = (start + n for n in lengths if fingerprint(text[start : start + n]) in marks)
        starts.append(found.get(start) or next(ends, 0) or stops[bisect_right(stops, start)])
    return cut_at(runs, starts[1:-1])


def _found_from_ends(text: str, usual: Sequence[int], kept: Cuts) -> dict[int, int]:
    """The start and end of each kept sentence that stops where one ends, or another starts."""
    marks = {mark for _, mark, _ in kept}
    shapes = sorted({(length, lead) for length, _, lead in kept}, reverse=True)
    found, end = {}, len(text)
    while end:
        for length, lead in shapes:
            start = end - length
            is_apart = start == 0 or (start > 0 and lead and text.endswith(lead, 0, start))
            if is_apart and fingerprint(text[start:end]) in marks:
                found[start], end = end, start
                break
        else:
            end = usual[bisect_left(usual, end) - 1]
    return found
