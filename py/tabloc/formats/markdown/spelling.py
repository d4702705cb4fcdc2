"""A translation as Markdown: the plainest spelling that the parser reads back as it was meant."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from unicodedata import category

from tabloc.errors import FormatError
from tabloc.formats.html.elements import Elements
from tabloc.formats.markdown.block_rules import MODULE
from tabloc.formats.markdown.parser import EMPHASIS, Parser
from tabloc.formats.prose.passage import Item, Passage, tidied
from tabloc.formats.prose.pieces import ProsePiece, collapsed
from tabloc.formats.text import indent_at

_NOTHING = "\u200b"
"""Keeps two codes apart, or fills one that would be empty. Written as an entity."""

_MAYBE_ACTIVE = re.compile(
    r"""[\[\]{$<~] | (?<!\ )\*|\*(?!\ ) | (?<![^\W_])_|_(?![^\W_]) | &(?=\#?\w+;)
      | \\(?![^\W_]|\ ) | !\Z | \A[(^] | :(?=[\w+-]+:)|\A:""",
    re.VERBOSE,
)
_BLOCK_START = re.compile(
    r"""\d{1,9}(?=[.)](?:\ |\Z))
      | (?=\#{1,6}(?:\ |\Z) | > | [-+*:](?:\ |\Z) | [-=*_|:\ ]+\Z | --- | ``` | ~~~ | ::: | \$\$
           | /// | !!! | \?\?\? | \[.*\]:)""",
    re.VERBOSE,
)
_ATTRIBUTE_LINE = re.compile(r"\n[ \t]*+(\{[^{}\n]++\})\Z")
_CLOSING_HASHES = re.compile(r"(?<!\S)#+\Z")


def _entity(character: str) -> str:
    return f"&#x{ord(character):X};"


# Python-Markdown shows the backslash before these, and Vue, Hugo and Liquid see a brace behind one.
_ENTITIES = {"<": "&lt;", "&": "&amp;"} | {c: _entity(c) for c in "{$~^:=?/"}


def _is_emphasis(item: Item | None) -> bool:
    return isinstance(item, ProsePiece) and item.native and item.name in EMPHASIS


def _is_break(item: Item | None) -> bool:
    return isinstance(item, ProsePiece) and item.native and item.name == "br"


def _is_letter(character: str) -> bool:
    """Neither space nor punctuation, which is what decides if a delimiter is one."""
    return bool(character) and category(character)[0] not in "PSZ" and not character.isspace()


def _spaces_outside_emphasis(items: list[Item]) -> list[Item]:
    result: list[Item] = []
    for item in items:
        moved: list[Item] = []
        if isinstance(item, str):
            text = item.lstrip()
            if text != item:
                while result and _has_role(result[-1], "open"):
                    moved.append(result.pop())
                if not (result and _is_break(result[-1])):
                    result.append(item[: len(item) - len(text)])
            result += [*reversed(moved), text] if text else reversed(moved)
            continue
        if _has_role(item, "close") or _is_break(item):
            while result and isinstance(last := result[-1], str) and last != last.rstrip():
                result[-1:] = [last.rstrip()] if last.rstrip() else []
                moved.insert(0, last[len(last.rstrip()) :])
        result += [item] if _is_break(item) else [item, *moved]
    return tidied(result)


def _has_role(item: Item, role: str) -> bool:
    return isinstance(item, ProsePiece) and _is_emphasis(item) and item.role == role


def _kept_apart(items: list[Item]) -> list[Item]:
    result: list[Item] = []
    for before, item in pairwise([None, *items, None]):
        if not isinstance(before, str) and not isinstance(item, str):
            result.append(_NOTHING)
        if item is not None:
            result.append(item)
    return result


@dataclass(frozen=True, slots=True)
class Place:
    """Where in a file some inline text is. Calling it spells a translation for that place."""

    parser: Parser
    kind: str
    """A "paragraph", "heading" or "cell"; or "" inside other syntax, such as an image's text."""
    starts_line: bool
    reserved: str = ""
    """Characters that would end the place."""

    def __call__(self, passage: Passage, items: list[Item]) -> list[Item] | None:
        items = _spaces_outside_emphasis(items)
        for attempt in (items, _kept_apart(items)):
            draft = _Draft(self, passage, attempt)
            for markers in ("source", "asterisks", "alternating"):
                if spelled := draft.plainest(markers):
                    return _with_attribute_line(passage, spelled)
        return None


def _with_attribute_line(passage: Passage, items: list[Item]) -> list[Item]:
    """A paragraph's attributes count only on a last line of their own."""
    line = _ATTRIBUTE_LINE.search(passage.excerpt.text, passage.start, passage.end)
    for index, item in enumerate(items) if line else ():
        if line and isinstance(item, ProsePiece) and item.start == line.start(1):
            rest = [*items[:index], *items[index + 1 :]]
            if rest and isinstance(rest[-1], str):
                rest[-1] = rest[-1].rstrip(" ")
            return [*rest, ProsePiece("placeholder", *line.span())]
    return items


class _Draft:
    def __init__(self, place: Place, passage: Passage, items: list[Item]) -> None:
        self._place = place
        self._source = passage.excerpt.text
        self._items = items
        self._starts_line = place.starts_line and indent_at(self._source, passage.start) is not None
        self._kind = place.kind if place.kind != "paragraph" or passage.start == 0 else ""
        text = "".join(item for item in items if isinstance(item, str))
        self._active = sorted(
            {m[0] for i in items if isinstance(i, str) for m in _MAYBE_ACTIVE.finditer(i)}
        )
        # What other parsers act on, though this one does not: GitHub strikes between lone tildes.
        always = "`" + place.reserved + ("<{" if place.parser.mdx else "")
        if "{" not in passage.spelling:
            always += "{"  # it could start a list of attributes
        if not place.kind:
            always += "$"  # it could pair with one outside this place, and make maths
        if 1 < text.count("~") != passage.spelling.count("~") or "~~~" in text:
            always += "~"
        self._always = always

    def plainest(self, markers: str) -> list[Item] | None:
        if spelled := self._checked(set(), markers):
            return spelled
        escaped = set(self._active)
        best = self._checked(escaped, markers)
        for character in reversed(self._active) if best else ():
            if spelled := self._checked(escaped - {character}, markers):
                best = spelled
                escaped.remove(character)
        return best

    def _checked(self, escaped: set[str], markers: str) -> list[Item] | None:
        spelled = self._spelled(escaped, markers)
        text = "".join(map(self._raw, spelled))
        pieces = self._place.parser.pieces(text, self._kind)
        # Through the same steps as the source, so that `<code>` and its content are one piece.
        pieces = Elements().visible(pieces, lambda cause, _: FormatError(cause))
        meant = "".join(item if isinstance(item, str) else _outline(item) for item in self._items)
        read = "".join(piece.text if piece.role == "text" else _outline(piece) for piece in pieces)
        if collapsed(read) != collapsed(meant):
            return None
        may_start_block = self._starts_line and ("\n" in text or not text[0].isalpha())
        return None if may_start_block and not self._place.parser.is_paragraph(text) else spelled

    def _raw(self, item: Item) -> str:
        if isinstance(item, str):
            return item
        return item.foreign or self._source[item.start : item.end]

    def _spelled(self, escaped: set[str], markers: str) -> list[Item]:
        items = self._items
        result: list[Item] = [
            self._escaped(item, index, escaped) if isinstance(item, str) else item
            for index, item in enumerate(items)
        ]
        for first, last in _pairs(items):
            opener, closer = items[first], items[last]
            assert isinstance(opener, ProsePiece) and isinstance(closer, ProsePiece)
            if _is_emphasis(opener):
                marker = self._raw(opener) if markers == "source" else opener.text
                if markers == "alternating" and first and self._raw(result[first - 1])[-1] == "*":
                    marker = marker.replace("*", "_")
                result[first] = result[last] = marker
                self._flank(result, first, -1, markers)
                self._flank(result, last, 1, markers)
            elif closer.native and closer.text:
                label = "".join(map(self._raw, result[first + 1 : last]))
                following = self._raw(result[last + 1]) if last + 1 < len(result) else ""
                if closer.text != f"][{label}]" or following.startswith(("(", "[", ":")):
                    result[last] = closer.text
        return result

    def _flank(self, result: list[Item], index: int, outwards: int, markers: str) -> None:
        """Between punctuation and a letter, a delimiter works only if that is an entity."""
        outside = index + outwards
        while 0 <= outside < len(result) and _is_emphasis(self._items[outside]):
            outside += outwards
        if not 0 <= outside < len(result) or not isinstance(self._items[outside], str):
            return
        text = self._raw(result[outside])
        inner = self._raw(result[index - outwards])[0 if outwards < 0 else -1]
        is_underscore = markers == "alternating" and "_" in self._raw(result[index])
        if _is_letter(text[-1 if outwards < 0 else 0]) and (is_underscore or not _is_letter(inner)):
            head, tail = (text[:-1], "") if outwards < 0 else ("", text[1:])
            head += "\\" * ((len(head) - len(head.rstrip("\\"))) % 2)
            result[outside] = head + _entity(text[-1 if outwards < 0 else 0]) + tail

    def _escaped(self, text: str, index: int, escaped: set[str]) -> str:
        marked = {m.start() for m in _MAYBE_ACTIVE.finditer(text) if m[0] in escaped}
        marked.update(at for at, character in enumerate(text) if character in self._always)
        marked.update(m.start() for m in re.finditer(r"<(?=[A-Za-z/!?%])|\\\Z|\{(?=[{%])", text))
        starts_line = _is_break(self._items[index - 1]) if index else self._starts_line
        if starts_line and (block := _BLOCK_START.match(text)):
            marked.add(block.end())
        is_last = index == len(self._items) - 1
        if self._kind == "heading" and is_last and (hashes := _CLOSING_HASHES.search(text)):
            marked.add(hashes.start())
        entities = {} if self._place.parser.mdx else _ENTITIES
        result = "".join(
            entities.get(c, "\\" + c) if at in marked else c for at, c in enumerate(text)
        )
        if self._kind == "heading" and self._place.reserved:
            # Above an underline, even an escaped bar starts a table.
            result = result.replace("\\|", _entity("|"))
        if starts_line and self._place.parser.mdx and MODULE.match(result):
            result = _entity(result[0]) + result[1:]
        if result.isspace() and not result.isascii():
            return "".join(map(_entity, result))
        return result.replace(_NOTHING, _entity(_NOTHING)) if text == _NOTHING else result


def _pairs(items: list[Item]) -> Iterator[tuple[int, int]]:
    opened: list[int] = []
    for index, item in enumerate(items):
        if isinstance(item, ProsePiece) and item.role == "open":
            opened.append(index)
        elif isinstance(item, ProsePiece) and item.role == "close" and opened:
            yield opened.pop(), index


def _outline(piece: ProsePiece) -> str:
    """What must read back the same. `***` does not say which of its styles is the outer one."""
    if _is_emphasis(piece):
        return f"\0{piece.role}\0"
    return f"\0{piece.name}\0"


def spell_title(passage: Passage, items: list[Item], *, reserved: str) -> list[Item]:
    active = re.compile(rf"[`${re.escape(reserved)}]|\\(?![^\W_]| )|&(?=#?\w+;)|\{{(?=[{{%])")
    return [active.sub(r"\\\g<0>", item) if isinstance(item, str) else item for item in items]
