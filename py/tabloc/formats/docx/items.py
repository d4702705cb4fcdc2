"""Word's paragraphs (`w:p`) as items."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from tabloc.formats.docx.repeats import Repeat
from tabloc.formats.docx.styles import DELETED, StyleSheet, paragraph_around, value_of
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
_WORD = re.compile(r"[^\W\d_]{4}|[\u3040-\u9fff]")
_FIELD_PARTS = ("fldChar", "instrText")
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
    hidden: Collection[Element]
    headings: Mapping[str, Element]
    """By name, the bookmarks that enclose a whole paragraph."""


def quoted_bookmarks(parts: Iterable[XmlFile]) -> frozenset[str]:
    instructions = "".join(
        xml.text_of(e) if e.name == "instrText" else f" {value_of(e, 'instr') or ''} "
        for xml in parts
        for e in xml.root.descendants("instrText", "fldSimple", "fldChar")
    )
    return frozenset(_QUOTING.findall(instructions))


class ItemReader:
    paragraph_type = Paragraph
    _reads_deletions = True

    def __init__(self, xml: XmlFile, surroundings: Surroundings) -> None:
        self._xml = xml
        self._sheet, self._notes, quoted, self._hidden, self._headings = surroundings
        self.repeats: list[Repeat] = []
        """The cross-references read so far that quote a whole paragraph."""
        self.has_worded_fields = False
        """Whether a field's result has words that are left to Word."""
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

    def deletion(self, element: Element) -> Paragraph:
        """Tracked as deleted, and read apart from the sentence that it was in."""
        self._context = self._sheet.context(paragraph_around(element) or element)
        span = MarkupSpan(element.content_start, element.content_end)
        return self.paragraph_type(self._items(element), span)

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
        self.has_worded_fields |= is_prose((_shown(result),)) and bool(_WORD.search(_shown(result)))
        return Object(markup, _prose_field(instruction) or "field", None, _shown(result))

    def _run(self, run: Element) -> Iterator[Item]:
        properties = run.find("rPr")
        opening = (run.start_tag, whole(properties)) if properties else (run.start_tag,)
        for child in run.children:
            if child.name in _NOISE:
                continue
            markup = (*opening, whole(child), run.end_tag)
            text = self._text(child)
            if run in self._hidden and child.name not in _FIELD_PARTS:
                yield Mark(markup)
            elif text is None or (not text and child.name == "ruby" and self._is_hidden(child)):
                yield self._object(markup, child)
            elif text and child.name == "delText":
                style = self._style(properties)
                yield RunText(markup, text, replace(style, properties=(*style.properties, DELETED)))
            elif text:
                yield RunText(markup, text, self._style(properties))

    def _text(self, element: Element) -> str | None:
        if element.name == "t" or (element.name == "delText" and self._reads_deletions):
            return self._xml.text_of(element).replace("\n", " ")
        if element.name == "ruby" and (base := element.find("rubyBase")):
            # The reading printed above a word means nothing once the word is translated.
            return words_of(self._items(base))
        return "\u2011" if element.name == "noBreakHyphen" else None

    def _style(self, properties: Element | None) -> RunStyle:
        return self._sheet.run_style(properties, self._context)

    def _is_hidden(self, element: Element) -> bool:
        """Whether it has runs, and none of them shows."""
        runs = list(element.descendants("r")) if self._hidden else []
        return bool(runs) and all(run in self._hidden for run in runs)

    def _quotation(
        self, instruction: str, field: MarkupSpan, result: MarkupSpan, items: list[Item]
    ) -> Object | None:
        """A cross-reference that takes its words from its heading's translation."""
        name = _QUOTING.match(instruction.strip())
        if not name or not (heading := self._headings.get(name[1])):
            return None
        if any(isinstance(item, RunGroup) for item in items):
            return None
        self.repeats.append(Repeat(heading, result, items))
        return Object((field,), "field", None, _shown(items))

    def _container(self, element: Element) -> Item:
        if self._is_hidden(element) and not next(element.descendants("fldChar"), None):
            return Mark((whole(element),))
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
        result = MarkupSpan(start, content.content_end)
        if quotation := self._quotation(instruction, whole(element), result, items):
            return quotation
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
        label, result = _prose_field(instruction), items[start:-1]
        runs = [_own_run(items[index]) for index in (0, min(start, len(items)) - 1, -1)]
        begin = items[0].element if isinstance(items[0], Object) else None
        if begin in self._hidden and all(isinstance(item, Mark) for item in result):
            return Mark(markup_of(items))
        if not label or not _holds_prose(result, label):
            return self._closed_field(markup_of(items), instruction, result)
        first, middle, last = runs
        if first and middle and last:
            spans = MarkupSpan(first.start, last.end), MarkupSpan(middle.end, last.start)
            if quotation := self._quotation(instruction, *spans, result):
                return quotation
        return RunGroup(markup_of(items[:start]), items[start:-1], markup_of(items[-1:]), label)


def _own_run(item: Item) -> Element | None:
    """The run that holds nothing but this object."""
    run = item.element.parent if isinstance(item, Object) and item.element else None
    return run if run and sum(child.name not in _NOISE for child in run.children) == 1 else None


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
