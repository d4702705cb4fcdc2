"""Edits that lie inside each other, as a text box lies inside a paragraph."""

from bisect import bisect_left
from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

from tabloc.formats.text import Splice, spliced


class MarkupSpan(NamedTuple):
    start: int
    end: int


Markup: TypeAlias = tuple[str | MarkupSpan, ...]
"""Literal XML, and spans of the original."""


class Rewrite(NamedTuple):
    """Replaces a span. The edits inside it take effect in the spans that `markup` keeps."""

    start: int
    end: int
    markup: Markup


def flattened(text: str, splices: Iterable[Splice], rewrites: Iterable[Rewrite]) -> list[Splice]:
    edits = [*(Rewrite(start, end, (new,)) for start, end, new in splices), *rewrites]
    edits.sort(key=lambda edit: edit[:2])
    starts = [edit.start for edit in edits]

    def within(span: MarkupSpan) -> list[Splice]:
        found = []
        index = bisect_left(starts, span.start + 1)
        while index < len(edits) and starts[index] < span.end:
            start, end, markup = edits[index]
            found.append(Splice(start, end, "".join(map(spell, markup))))
            index = bisect_left(starts, end, index + 1)
        return found

    def spell(piece: str | MarkupSpan) -> str:
        if isinstance(piece, str):
            return piece
        inner = (Splice(s - piece.start, e - piece.start, new) for s, e, new in within(piece))
        return spliced(text[piece.start : piece.end], inner)

    return within(MarkupSpan(0, len(text)))
