"""Where a paragraph was cut, in a form that outlasts another splitter and edits elsewhere in it."""

from bisect import bisect_right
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
    if not kept or any(isinstance(run, Choice) for run in pieces[0]):
        return pieces
    runs = joined(run for piece in pieces for run in piece)
    text = flat_text(runs)
    usual = list(accumulate(len(flat_text(piece)) for piece in pieces))
    tail = _kept_at_end(text, kept)
    limit = tail[-1] if tail else len(text)
    starts, start = [], 0
    while start < limit:
        ends = (
            start + length
            for length, mark, _ in kept[: len(kept) - max(len(tail), 1)]
            if start + length <= limit and fingerprint(text[start : start + length]) == mark
        )
        start = next(ends, 0) or min(usual[bisect_right(usual, start)], limit)
        starts.append(start)
    return cut_at(runs, {*starts, *tail} - {0, len(text)})


def _kept_at_end(text: str, kept: Cuts) -> list[int]:
    """Where the last sentences start, backwards, for as long as they are unchanged."""
    starts, end = [], len(text)
    for length, mark, lead in reversed(kept):
        start = end - length
        is_apart = start == 0 or (start > 0 and lead and text.endswith(lead, 0, start))
        if not is_apart or fingerprint(text[start:end]) != mark:
            break
        starts.append(end := start)
    return starts
