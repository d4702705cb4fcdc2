"""Which elements are open, and so what is code, what is not to be translated and what is what."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from tabloc.errors import FormatError
from tabloc.formats.base import MAX_NESTING
from tabloc.formats.html.tags import BLOCK
from tabloc.formats.prose.pieces import ProsePiece, names
from tabloc.formats.text import TOO_DEEP

_CODE = names("script style pre code kbd samp var tt xmp math svg")
_CELLS = names("td th")
_TERMS = names("dt dd")
_ROWS = _CELLS | {"tr"}
_SECTIONS = _ROWS | names("thead tbody tfoot caption colgroup")
# A start tag ends these, whose end tags may be left out.
_ENDS = {
    **{name: frozenset({name}) for name in ("li", "option", "a", "font")},
    **dict.fromkeys(_CELLS, _CELLS),
    **dict.fromkeys(_TERMS, _TERMS),
    **dict.fromkeys(("thead", "tbody", "tfoot"), _SECTIONS),
    "tr": _ROWS,
    "optgroup": names("option optgroup"),
    "body": names("head"),
}
_SCOPES = names("ul ol menu dl table select")
_ENDS_PARAGRAPH = BLOCK - names("script style select textarea option video audio iframe template")
_KINDS = {
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), "heading"),
    **dict.fromkeys(_CELLS, "cell"),
    "li": "item",
    "title": "title",
}


class _Element(NamedTuple):
    name: str
    translate: bool
    is_code: bool
    kind: str


_ROOT = _Element("", True, False, "")


class Elements:
    def __init__(self) -> None:
        self._open = [_ROOT]
        self.kinds: dict[ProsePiece, str] = {}
        """For each text in a heading, cell, list item or title: which of those."""

    @property
    def hidden(self) -> bool:
        return self._open[-1].is_code or not self._open[-1].translate

    def visible(
        self, pieces: Iterable[ProsePiece], error: Callable[[str, int], FormatError]
    ) -> list[ProsePiece]:
        """With each untranslatable element as one piece, and block elements as boundaries."""
        result: list[ProsePiece] = []
        hiding: ProsePiece | None = None
        for piece in pieces:
            hidden = self._follow(piece) if piece.is_tag else self.hidden
            if len(self._open) > MAX_NESTING + 1:
                raise error(TOO_DEEP, piece.start)
            if piece.is_tag and piece.name in BLOCK:
                piece.role = "boundary"
            if not hidden:
                result.append(piece)
                if piece.role == "text" and self._open[-1].kind:
                    self.kinds[piece] = self._open[-1].kind
            elif hiding is None:
                hiding = ProsePiece("placeholder", piece.start, piece.end, inner=piece.inner)
                hiding.loose = piece.name == "svg"
                result.append(hiding)
            if hidden and hiding:
                hiding.end = piece.end
                if piece.role == "boundary":
                    hiding.role = "boundary"
            if not self.hidden:
                hiding = None
        return result

    def _follow(self, tag: ProsePiece) -> bool:
        """Answers whether the tag belongs to an untranslatable element."""
        if tag.role == "close":
            element = self._end(frozenset({tag.name}), frozenset()) or self._open[-1]
            return element.is_code or not element.translate
        if tag.name in _ENDS_PARAGRAPH:
            self._end(frozenset("p"), _SCOPES)
        if tag.name in _ENDS:
            self._end(_ENDS[tag.name], _SCOPES if tag.name in BLOCK else BLOCK)
        parent = self._open[-1]
        translate = parent.translate if tag.translate is None else tag.translate
        is_code = parent.is_code or (tag.name in _CODE and not tag.translate)
        if parent.is_code or not translate:
            tag.inner = [inner for inner in tag.inner if inner.kind == "fragment"]
        if tag.role == "open":
            kind = _KINDS.get(tag.name, parent.kind)
            self._open.append(_Element(tag.name, translate, is_code, kind))
        return is_code or not translate

    def _end(self, ended: frozenset[str], scopes: frozenset[str]) -> _Element | None:
        found = None
        for index in range(len(self._open) - 1, 0, -1):
            name = self._open[index].name
            if name in ended:
                found = self._open[index]
                del self._open[index:]
                if len(ended) == 1:
                    break
            elif name in scopes:
                break
        return found
