"""Word's paragraphs (`w:p`) as items."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from tabloc.formats.docx.styles import StyleSheet, value_of
from tabloc.formats.ooxml.edits import Markup, MarkupSpan
from tabloc.formats.ooxml.items import (
    MARK,
    Item,
    Mark,
    Object,
    RunGroup,
    RunStyle,
    RunText,
    markup_of,
    whole,
    words_of,
)
from tabloc.formats.ooxml.paragraph import Paragraph
from tabloc.formats.xml import Element, XmlFile
from tabloc.inline.prose import is_prose

_NOISE = {"proofErr", "lastRenderedPageBreak", "softHyphen", "rPr", "pPr"}
_UNSEEN = {"commentReference", "annotationRef", "del", "moveFrom"}
_RANGE = re.compile(r"(bookmark|perm|\w+Range)(Start|End)")
# With these switches a reference shows the paragraph's number or position, and not the words.
_QUOTING = re.compile(
    r"(?i)\bREF\s+(?!_Hl[kt]|_GoBack)(\w+)\b(?!(?:\s*\\[^nprw]\s*\w*)*\s*\\[nprw])"
)
_GROUPS = {
    **dict.fromkeys(("ins", "moveTo"), "inserted"),
    **dict.fromkeys(("smartTag", "customXml", "dir", "bdo"), "span"),
    "hyperlink": "link",
    "sdt": "control",
    "fldSimple": "field",
}
_OBJECTS = {
    **dict.fromkeys(("tab", "ptab"), "tab"),
    **dict.fromkeys(("br", "cr"), "br"),
    **dict.fromkeys(("footnoteReference", "endnoteReference"), "note"),
    **dict.fromkeys(("drawing", "pict", "object", "AlternateContent"), "image"),
    **dict.fromkeys(("oMath", "oMathPara"), "math"),
    "sym": "symbol",
    "pgNum": "field",
}
# The result of any other field is a number, a date or a name that Word works out.
_FIELDS_OF_PROSE = {"HYPERLINK": "link", "REF": "field", "FORMTEXT": "field", "TOC": "field"}
# They mark an entry for an index or a table, and show nothing where they stand.
_HIDDEN_FIELDS = {"XE", "TC", "TA", "RD"}


class Surroundings(NamedTuple):
    """What reading a paragraph takes from the rest of its document."""

    styles: StyleSheet
    notes: Mapping[tuple[str, str | None], str]
    quoted: frozenset[str]
    """The names of the bookmarks whose words a field repeats."""


def quoted_bookmarks(parts: Iterable[XmlFile]) -> frozenset[str]:
    instructions = "".join(
        xml.text_of(e) if e.name == "instrText" else f" {value_of(e, 'instr') or ''} "
        for xml in parts
        for e in xml.root.descendants("instrText", "fldSimple", "fldChar")
    )
    return frozenset(_QUOTING.findall(instructions))


class ItemReader:
    paragraph_type = Paragraph

    def __init__(self, xml: XmlFile, surroundings: Surroundings) -> None:
        self._xml = xml
        self._sheet, self._notes, quoted = surroundings
        starts = xml.root.descendants("bookmarkStart") if quoted else ()
        self._quoted = {
            f"bookmark{value_of(s, 'id')}" for s in starts if value_of(s, "name") in quoted
        }
        self._context: tuple[str | None, str | None] = (None, None)

    def paragraph(self, element: Element) -> Paragraph:
        self._context = self._sheet.context(element)
        properties = element.find("pPr")
        start = properties.end if properties else element.content_start
        return self.paragraph_type(self._items(element), MarkupSpan(start, element.content_end))

    def _items(self, parent: Element) -> list[Item]:
        return self._items_among(parent.children)

    def _items_among(self, children: Iterable[Element]) -> list[Item]:
        items: list[Item] = []
        for child in children:
            if child.name == "r":
                items += self._run(child)
            elif child.name in _GROUPS:
                items += self._unwrapped(self._container(child), child)
            elif child.name not in _NOISE:
                items.append(self._object((whole(child),), child))
        return self._with_fields(items)

    def _object(self, markup: Markup, element: Element) -> Item:
        if label := _OBJECTS.get(element.name):
            note = element.name.removesuffix("Reference"), value_of(element, "id")
            return Object(markup, label, element, self._notes.get(note, ""))
        return self._mark(markup, element) or Object(markup, MARK, element)

    def _mark(self, markup: Markup, element: Element) -> Mark | None:
        if edge := _RANGE.fullmatch(element.name):
            name = f"{edge[1]}{value_of(element, 'id')}"
            return Mark(markup, name, edge[2] == "Start", name in self._quoted)
        return Mark(markup) if element.name in _UNSEEN else None

    def _unwrapped(self, item: Item, element: Element) -> list[Item]:
        """A smart tag shows nothing. Round plain words, its two halves can go anywhere."""
        if element.name != "smartTag" or not isinstance(item, RunGroup):
            return [item]
        if any(isinstance(inner, Object | RunGroup) for inner in item.items):
            return [item]
        name = f"smartTag{element.start}"
        return [Mark(item.opening, name, starts=True), *item.items, Mark(item.closing, name)]

    def _closed_field(self, markup: Markup, instruction: str, result: list[Item]) -> Item:
        """One whose result is not for translating."""
        if _field_name(instruction) in _HIDDEN_FIELDS:
            return Mark(markup)
        return Object(markup, _prose_field(instruction) or "field", None, _shown(result))

    def _run(self, run: Element) -> Iterator[Item]:
        properties = run.find("rPr")
        opening = (run.start_tag, whole(properties)) if properties else (run.start_tag,)
        for child in run.children:
            if child.name in _NOISE:
                continue
            markup = (*opening, whole(child), run.end_tag)
            text = self._text(child)
            if text is None:
                yield self._object(markup, child)
            elif text:
                yield RunText(markup, text, self._style(properties))

    def _text(self, element: Element) -> str | None:
        if element.name == "t":
            return self._xml.text_of(element).replace("\n", " ")
        if element.name == "ruby" and (base := element.find("rubyBase")):
            # The reading printed above a word means nothing once the word is translated.
            return words_of(self._items(base))
        return "\u2011" if element.name == "noBreakHyphen" else None

    def _style(self, properties: Element | None) -> RunStyle:
        return self._sheet.run_style(properties, self._context)

    def _container(self, element: Element) -> Item:
        content = element.find("sdtContent") or element
        label: str | None = _GROUPS[element.name]
        instruction = value_of(element, "instr") or ""
        if element.name == "fldSimple":
            label = _prose_field(instruction)
        items = self._items(content)
        if not label or not _holds_prose(items, label):
            if label and not instruction:
                return Object((whole(element),), label, element, _shown(items))
            return self._closed_field((whole(element),), instruction, items)
        start = content.content_start
        if items and (own := content.find(f"{element.name}Pr")):
            start = own.end
            items = items[1:]
        closing = (MarkupSpan(content.content_end, element.end),)
        return RunGroup((MarkupSpan(element.start, start),), items, closing, label)

    def _with_fields(self, items: list[Item]) -> list[Item]:
        """A field that begins and ends among these items becomes one."""
        result: list[Item] = []
        begins: list[int] = []
        for item in items:
            result.append(item)
            edge = _field_edge(item)
            if edge == "begin":
                begins.append(len(result) - 1)
            elif edge == "end" and begins:
                start = begins.pop()
                result[start:] = [self._field(result[start:])]
        return result

    def _field(self, items: list[Item]) -> Item:
        edges = [_field_edge(item) for item in items]
        start = edges.index("separate") + 1 if "separate" in edges else len(items)
        instruction = "".join(
            self._xml.text_of(item.element)
            for item in items[:start]
            if isinstance(item, Object) and item.element and item.element.name == "instrText"
        )
        label = _prose_field(instruction)
        if not label or not _holds_prose(items[start:-1], label):
            return self._closed_field(markup_of(items), instruction, items[start:-1])
        return RunGroup(markup_of(items[:start]), items[start:-1], markup_of(items[-1:]), label)


def _holds_prose(items: list[Item], label: str) -> bool:
    words = words_of(items)
    return bool(words) and (label not in ("link", "field") or is_prose((words,)))


def _prose_field(instruction: str) -> str | None:
    return _FIELDS_OF_PROSE.get(_field_name(instruction))


def _field_name(instruction: str) -> str:
    return instruction.strip().partition(" ")[0].upper()


def _shown(items: list[Item]) -> str:
    shown = (item.shown if isinstance(item, Object) else words_of([item]) for item in items)
    return "".join(shown).strip()


def _field_edge(item: Item) -> str | None:
    if isinstance(item, Object) and item.element and item.element.name == "fldChar":
        return value_of(item.element, "fldCharType")
    return None
