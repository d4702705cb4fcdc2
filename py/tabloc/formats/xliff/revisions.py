"""Carries Trados's tracked changes over into an edited segment."""

import re
from difflib import SequenceMatcher
from itertools import accumulate
from typing import NamedTuple

from tabloc.formats.xliff.trados import is_deletion, is_tracked_change
from tabloc.formats.xml import Element, XmlFile

_TOKEN = re.compile(r"(?s)<!\[CDATA\[.*?\]\]>|<[^>]*>|&#?\w+;|[^\W\u3000-\u9fff]+|.")
_EDGE = "\0"


class _Revision(NamedTuple):
    """Marks that touch, such as a word's deletion and its replacement, and their accepted text."""

    start: int
    end: int
    markup: str


def with_revisions(xml: XmlFile, old: Element, markup: str) -> tuple[str, bool]:
    """`markup` with those whose words it still has, and whether those are all of them."""
    revisions: list[_Revision] = []
    accepted = _accepted(xml, old, revisions, markup)
    before, after = ([_EDGE, *_TOKEN.findall(text), _EDGE] for text in (accepted, markup))
    starts, new_starts = (list(accumulate(map(len, side), initial=-1)) for side in (before, after))
    blocks = SequenceMatcher(None, before, after, autojunk=len(before) > 1000).get_matching_blocks()
    kept = 0
    for start, end, marks in reversed(revisions):
        # A deletion has no words, so it needs its neighbours.
        margin = int(start == end)
        for first, new_first, size in blocks:
            if starts[first] + margin <= start and end <= starts[first + size] - margin:
                shift = new_starts[new_first] - starts[first]
                markup = markup[: start + shift] + marks + markup[end + shift :]
                kept += 1
                break
    return markup, kept == len(revisions)


def _accepted(
    xml: XmlFile, element: Element, revisions: list[_Revision], markup: str, offset: int = 0
) -> str:
    """Without the marks of a review, but for those that `markup` has as the source's codes."""
    text = ""
    for piece in xml.content(element):
        start = offset + len(text)
        if isinstance(piece, str):
            text += piece
        elif is_tracked_change(piece) and piece.start_tag not in markup:
            text += "" if is_deletion(piece) else _accepted(xml, piece, [], markup)
            marks = piece.outer
            if (
                revisions
                and revisions[-1].end == start
                and xml.text.endswith(revisions[-1].markup, 0, piece.start)
            ):
                start, _, earlier = revisions.pop()
                marks = earlier + marks
            revisions.append(_Revision(start, offset + len(text), marks))
        elif "sdl:cid" in piece.attributes and piece.start_tag not in markup:
            text += _accepted(xml, piece, revisions, markup, start)
        else:
            inner = _accepted(xml, piece, revisions, markup, start + len(piece.start_tag))
            text += piece.start_tag + inner + piece.end_tag
    return text
