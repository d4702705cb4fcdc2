"""A stretch of source as pieces, and the sentences that they group into."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

SPACE = " \t\r\n\f"
_SPACES = re.compile(f"[{SPACE}\x85]+")

# Neighbours that only style their text are one phrase. Others, such as links, are a menu.
_STYLING = frozenset({"b", "i", "u", "s", "em", "strong", "span", "mark", "small", "sub", "sup"})


def names(text: str) -> frozenset[str]:
    return frozenset(text.split())


def collapsed(text: str) -> str:
    return _SPACES.sub(" ", text)


class Excerpt(NamedTuple):
    """Text taken from a file, perhaps without the indents and quote marks of its lines."""

    text: str
    offsets: Sequence[int] = (0,)
    file_offsets: Sequence[int] = (0,)

    def in_file(self, offset: int) -> int:
        line = max(bisect_right(self.offsets, offset) - 1, 0)
        return self.file_offsets[line] + offset - self.offsets[line]


class Inner(NamedTuple):
    """A part of a code that a translation changes: an attribute, a title or an in-page link."""

    kind: str
    start: int
    end: int
    pieces: Sequence["ProsePiece"] = ()
    quote: str = ""


@dataclass(slots=True, eq=False)
class ProsePiece:
    role: Literal["text", "placeholder", "open", "close", "boundary"]
    start: int
    end: int
    text: str = ""
    """What a text says, or how a code is known if not by its spelling."""
    name: str = ""
    """What pairs an open with its close."""
    inner: Sequence[Inner] = ()
    loose: bool = False
    """No part of a sentence, so at either end of one it is left outside."""
    native: bool = False
    """Markdown's own syntax, which depends on its neighbours and so stays with them."""
    is_tag: bool = False
    translate: bool | None = None
    """What an element says about translating itself."""
    foreign: str = ""
    """The spelling of markup that only a translation has, and so has no span to be copied from."""


def passages(
    pieces: Sequence[ProsePiece], source: str, *, split_strays: bool
) -> Iterator[list[ProsePiece]]:
    """The runs of pieces to translate as one. `split_strays` ends one at a tag with no partner."""
    partners = _pair(pieces, split_strays)
    start = 0
    for index in range(len(pieces) + 1):
        if index == len(pieces) or pieces[index].role == "boundary":
            for group in _groups(pieces, partners, start, index):
                yield _trimmed(group, source)
            start = index + 1


def _pair(pieces: Sequence[ProsePiece], split_strays: bool) -> dict[int, int]:
    partners: dict[int, int] = {}
    opened: list[int] = []
    natives = 0
    for index, piece in enumerate(pieces):
        if piece.role == "open":
            opened.append(index)
            natives += piece.native
        elif piece.role == "close":
            while piece.native and natives and not pieces[opened[-1]].native:
                opened.pop()
            if opened and pieces[opened[-1]].name == piece.name:
                partners[index] = opened.pop()
                partners[partners[index]] = index
                natives -= piece.native
            elif split_strays:
                opened.clear()
        elif piece.role == "boundary":
            if natives:
                piece.role = "placeholder"
            else:
                opened.clear()
    for index, piece in enumerate(pieces):
        if piece.role in ("open", "close") and index not in partners:
            piece.role = "boundary" if split_strays else "placeholder"
            piece.loose = piece.role == "placeholder" and not piece.native
    return partners


def _says_something(piece: ProsePiece) -> bool:
    return piece.role == "text" and bool(piece.text.strip())


def _groups(
    pieces: Sequence[ProsePiece], partners: dict[int, int], start: int, end: int
) -> Iterator[Sequence[ProsePiece]]:
    def is_padding(first: int, last: int) -> bool:
        piece = pieces[first]
        if piece.role == "text":
            return not piece.text.strip(SPACE)
        is_empty_element = last == first + 1 and piece.is_tag
        return piece.loose or is_empty_element

    children: list[tuple[int, int]] = []
    while start < end:
        children.append((start, partners.get(start, start)))
        start = children[-1][1] + 1
    content = [index for index, child in enumerate(children) if not is_padding(*child)]
    if not content:
        return
    children = children[content[0] : content[-1] + 1]
    elements = [(first, last) for first, last in children if first != last]
    is_sentence = any(
        pieces[first].native or (first == last and any(map(str.isalnum, pieces[first].text)))
        for first, last in children
    )
    is_menu = len(elements) > 1 and any(pieces[i].name not in _STYLING for i, _ in elements)
    if elements and not is_sentence and (is_menu or len(children) == 1):
        for first, last in elements:
            yield from _groups(pieces, partners, first + 1, last)
    elif any(map(_says_something, group := pieces[children[0][0] : children[-1][1] + 1])):
        yield group


def _trimmed(group: Sequence[ProsePiece], source: str) -> list[ProsePiece]:
    first, last = group[0], group[-1]
    if first.role == "text":
        spelling = source[first.start : first.end]
        first.start += len(spelling) - len(spelling.lstrip(SPACE))
        first.text = first.text.lstrip(SPACE)
    if last.role == "text":
        last.end = last.start + len(source[last.start : last.end].rstrip(SPACE))
        last.text = last.text.rstrip(SPACE)
    return list(group)
