"""A paragraph's content as text, objects and groups, however Word divided it into runs."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from tabloc.formats.ooxml.edits import Markup, MarkupSpan
from tabloc.formats.xml import Element, XmlFile
from tabloc.inline.prose import is_prose

MARK = "mark"
"""The label of what cannot be seen, such as a bookmark or the start of a long field."""

_NOISE = {"proofErr", "lastRenderedPageBreak", "softHyphen", "rPr", "pPr"}
# They follow from the language of the text, and do not tell one style from another.
_LANGUAGE_PROPERTIES = {"lang", "noProof", "rtl", "cs", "bCs", "iCs", "szCs"}
_AUTOMATIC_BOOKMARK = re.compile(r"_GoBack$|_Hl[kt]\d")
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


@dataclass(frozen=True, slots=True)
class RunStyle:
    key: frozenset[tuple[str, str]] = frozenset()
    """Equal for runs that look the same: each property's name and value."""
    properties: tuple[tuple[str, str], ...] = field(default=(), compare=False)
    """Each property's name and markup."""


class WordText(NamedTuple):
    markup: Markup
    text: str
    style: RunStyle


class Object(NamedTuple):
    markup: Markup
    label: str
    element: Element | None = None


class RunGroup(NamedTuple):
    opening: Markup
    items: list["Item"]
    closing: Markup
    label: str


Item: TypeAlias = WordText | Object | RunGroup


def markup_of(items: Iterable[Item]) -> Markup:
    pieces: list[str | MarkupSpan] = []
    for item in items:
        if isinstance(item, RunGroup):
            pieces += (*item.opening, *markup_of(item.items), *item.closing)
        else:
            pieces += item.markup
    return tuple(pieces)


def words_of(items: Iterable[Item]) -> str:
    return "".join(
        item.text if isinstance(item, WordText) else words_of(item.items)
        for item in items
        if not isinstance(item, Object)
    )


def value_of(element: Element, name: str = "val") -> str | None:
    values = (v for key, v in element.attributes.items() if key.rpartition(":")[2] == name)
    return next(values, None)


def _whole(element: Element) -> MarkupSpan:
    return MarkupSpan(element.start, element.end)


class ItemReader:
    def __init__(self, xml: XmlFile) -> None:
        self._xml = xml
        self._styles: dict[str, RunStyle] = {}

    def items(self, parent: Element) -> list[Item]:
        items: list[Item] = []
        # Word leaves bookmarks of its own in the middle of words. They move to the end.
        automatic = _automatic_bookmarks(parent)
        moved: list[Item] = []
        for child in parent.children:
            if child.name == "r":
                items += self._run(child)
            elif child.name in _GROUPS:
                items.append(self._container(child))
            elif child.name.startswith("bookmark") and value_of(child, "id") in automatic:
                moved.append(Object((_whole(child),), MARK))
            elif child.name not in _NOISE:
                items.append(Object((_whole(child),), _OBJECTS.get(child.name, MARK)))
        return self._with_fields(items) + moved

    def _run(self, run: Element) -> Iterator[Item]:
        properties = run.find("rPr")
        opening = (run.start_tag, _whole(properties)) if properties else (run.start_tag,)
        for child in run.children:
            if child.name in _NOISE:
                continue
            markup = (*opening, _whole(child), run.end_tag)
            text = self._text(child)
            if text is None:
                yield Object(markup, _OBJECTS.get(child.name, MARK), child)
            elif text:
                yield WordText(markup, text, self._style(properties))

    def _text(self, element: Element) -> str | None:
        if element.name == "t":
            return self._xml.text_of(element).replace("\n", " ")
        if element.name == "ruby" and (base := element.find("rubyBase")):
            # The reading printed above a word means nothing once the word is translated.
            return words_of(self.items(base))
        return "\u2011" if element.name == "noBreakHyphen" else None

    def _style(self, properties: Element | None) -> RunStyle:
        spelled = properties.inner if properties else ""
        if spelled not in self._styles:
            children = properties.children if properties else []
            values = ((child.name, _look(child)) for child in children)
            self._styles[spelled] = RunStyle(
                frozenset((name, look) for name, look in values if look is not None),
                tuple((child.name, child.outer) for child in children),
            )
        return self._styles[spelled]

    def _container(self, element: Element) -> Item:
        content = element.find("sdtContent") or element
        label: str | None = _GROUPS[element.name]
        if element.name == "fldSimple":
            label = _prose_field(value_of(element, "instr") or "")
        items = self.items(content)
        if not label or not _holds_prose(items, label):
            return Object((_whole(element),), label or "field")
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
        label = _prose_field(
            "".join(
                self._xml.text_of(item.element)
                for item in items[:start]
                if isinstance(item, Object) and item.element and item.element.name == "instrText"
            )
        )
        if not label or not _holds_prose(items[start:-1], label):
            return Object(markup_of(items), label or "field")
        return RunGroup(markup_of(items[:start]), items[start:-1], markup_of(items[-1:]), label)


def _automatic_bookmarks(parent: Element) -> set[str | None]:
    """The ids of those that both start and end here, and so can be moved as a pair."""
    started = {
        value_of(start, "id")
        for start in parent.find_all("bookmarkStart")
        if _AUTOMATIC_BOOKMARK.match(value_of(start, "name") or "")
    }
    return started & {value_of(end, "id") for end in parent.find_all("bookmarkEnd")}


def _holds_prose(items: list[Item], label: str) -> bool:
    words = words_of(items)
    return bool(words) and (label not in ("link", "field") or is_prose((words,)))


def _prose_field(instruction: str) -> str | None:
    return _FIELDS_OF_PROSE.get(instruction.strip().partition(" ")[0].upper())


def _field_edge(item: Item) -> str | None:
    if isinstance(item, Object) and item.element and item.element.name == "fldChar":
        return value_of(item.element, "fldCharType")
    return None


def _look(element: Element) -> str | None:
    """A run property's value, however it is spelled, or None if it changes nothing one sees."""
    if element.name in _LANGUAGE_PROPERTIES:
        return None
    if element.children:
        return element.outer
    values = {key.rpartition(":")[2]: value for key, value in element.attributes.items()}
    if element.name == "rFonts":
        fonts = (values.get(key) for key in ("ascii", "asciiTheme", "hAnsi", "hAnsiTheme"))
        return next(filter(None, fonts), None)
    if values.get("val") in ("1", "true", "on") and element.name in ("b", "i", "strike", "caps"):
        return ""
    return " ".join(f"{key}={value}" for key, value in sorted(values.items()))
