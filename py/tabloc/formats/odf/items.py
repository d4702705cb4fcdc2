"""OpenDocument's paragraphs (`text:p`, `text:h`) as items."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from tabloc.formats.left_out import LeftOut
from tabloc.formats.odf.styles import OdfStyles, difference, script_class_of, visible_looks
from tabloc.formats.ooxml.document import ancestors
from tabloc.formats.ooxml.edits import Markup, MarkupSpan
from tabloc.formats.ooxml.items import (
    MARK,
    Item,
    Mark,
    Object,
    RunGroup,
    RunStyle,
    RunText,
    whole,
    words_of,
)
from tabloc.formats.xml import Element, XmlFile
from tabloc.inline.prose import is_prose

SPAN = "span"
"""Among a style's properties, once for each span round the text: the name of its style."""
BARE = ("bare", "")
"""Among them, where text can hold no elements."""

_SPACE = re.compile(r"[ \t\r\n]+")
_MOST_SPACES = 200
_OBJECTS = {"text:tab": "tab", "text:line-break": "br", "text:note": "note"}
_GROUPS = {
    "text:a": "link",
    "text:meta": "span",
    **dict.fromkeys(("text:meta-field", "text:text-input", "text:placeholder"), "field"),
    "loext:content-control": "control",
}
_UNSEEN = {"number", "soft-page-break", "change", "bookmark", "hidden-paragraph"}
_RANGE = re.compile(r"(bookmark|change|annotation|fieldmark|[\w-]+-mark)(?:-(start|end))?")
_RANGE_NAMES = ("text:name", "text:id", "text:change-id", "office:name")
_SHAPE_FAMILIES = (("draw", "graphic"), ("presentation", "presentation"))


class _Setting(NamedTuple):
    """What is round a text."""

    spans: tuple[Element, ...]
    """Those that are written again round each piece."""
    properties: Mapping[str, str]
    is_bare: bool = False

    def around(self, piece: str | MarkupSpan) -> Markup:
        starts = (span.start_tag for span in self.spans)
        return (*starts, piece, *(span.end_tag for span in reversed(self.spans)))


def is_hidden_text(element: Element, styles: OdfStyles) -> bool:
    return element.name == "span" and styles.hides(
        "text", element.attributes.get("text:style-name")
    )


class OdfItemReader:
    """Reads one paragraph."""

    def __init__(
        self,
        xml: XmlFile,
        paragraph: Element,
        styles: OdfStyles,
        quoted: frozenset[str],
        left_out: LeftOut,
    ) -> None:
        """`quoted` are the names of the ranges whose words a field repeats."""
        self._xml, self._paragraph, self._styles = xml, paragraph, styles
        self._quoted, self._left_out = quoted, left_out
        self._after_space = True
        self._inherited = self._inherited_properties() if paragraph.children else {}
        self._script = script_class_of(xml.text_of(paragraph) if paragraph.children else "")
        self._looks = visible_looks(self._inherited, self._script) if paragraph.children else {}

    def _inherited_properties(self) -> dict[str, str]:
        styles = self._styles
        found = dict(styles.properties("paragraph", None))
        for outer in ancestors(self._paragraph):
            if outer.name == "table-cell":
                found |= styles.properties("table-cell", outer.attributes.get("table:style-name"))
            elif outer.prefix == "draw:" and outer.name != "text-box":
                for prefix, family in _SHAPE_FAMILIES:
                    if name := outer.attributes.get(f"{prefix}:style-name"):
                        found |= styles.properties(family, name)
                break
        name = self._paragraph.attributes.get("text:style-name")
        return found | dict(styles.properties("paragraph", name) if name else {})

    def items(self) -> list[Item]:
        return list(self._content(self._paragraph, _Setting((), self._inherited)))

    def _content(self, parent: Element, setting: _Setting) -> Iterator[Item]:
        for piece in self._xml.content(parent):
            if not isinstance(piece, str):
                yield from self._element(piece, setting)
                continue
            text = _SPACE.sub(" ", self._xml.decode(piece))
            if text := text.removeprefix(" " if self._after_space else ""):
                self._after_space = text.endswith(" ")
                yield RunText(setting.around(piece), text, self._style(setting))

    def _style(self, setting: _Setting) -> RunStyle:
        names = tuple((SPAN, span.attributes.get("text:style-name", "")) for span in setting.spans)
        if setting.properties is self._inherited and not setting.is_bare:
            return RunStyle(properties=names)
        key = difference(visible_looks(setting.properties, self._script), self._looks)
        return RunStyle(key, (BARE,) if setting.is_bare else names)

    def _element(self, element: Element, setting: _Setting) -> Iterator[Item]:
        markup, attributes = setting.around(whole(element)), element.attributes
        if is_hidden_text(element, self._styles) and self._skips(element):
            yield Mark(markup)
        elif element.tag == "text:span":
            name = attributes.get("text:style-name")
            own = self._styles.properties("text", name) if name else {}
            inner = _Setting((*setting.spans, element), {**setting.properties, **own})
            yield from self._content(element, inner)
        elif element.tag == "text:ruby" and (base := element.find("ruby-base")):
            # The reading printed above a word means nothing once the word is translated.
            yield from self._content(base, setting)
        elif element.tag == "text:s":
            count = attributes.get("text:c", "1")[:9]
            self._after_space = False
            spaces = " " * min(int(count) if count.isdecimal() else 1, _MOST_SPACES)
            yield RunText(markup, spaces or " ", self._style(setting))
        elif element.tag in _GROUPS:
            yield self._group(element, setting)
        elif mark := self._mark(markup, element):
            yield mark
        else:
            self._after_space = False
            yield self._object(markup, element)

    def _skips(self, hidden: Element) -> bool:
        has_words = self._xml.text_of(hidden).strip()
        return bool(has_words) and self._left_out.skips_hidden("hidden text")

    def _object(self, markup: Markup, element: Element) -> Object:
        if label := _OBJECTS.get(element.tag):
            return Object(markup, label, element, self._xml.text_of(element.find("note-citation")))
        if element.prefix in ("draw:", "dr3d:"):
            return Object(markup, "image", element)
        if element.name == "hidden-text" or element.attributes.get("text:display") == "none":
            return Object(markup, MARK, element)
        return Object(markup, "field", element, self._xml.text_of(element).strip())

    def _mark(self, markup: Markup, element: Element) -> Mark | None:
        if element.name in _UNSEEN:
            return Mark(markup)
        if not (edge := _RANGE.fullmatch(element.name)):
            return None
        name = next(filter(None, map(element.attributes.get, _RANGE_NAMES)), "")
        if edge[1] == "fieldmark":
            return Mark(markup, edge[1], edge[2] == "start", is_quoted=True)
        is_exact = edge[1] == "change" or name in self._quoted
        return Mark(markup, name and f"{edge[1]} {name}", edge[2] != "end", is_exact)

    def _group(self, element: Element, setting: _Setting) -> Item:
        label = _GROUPS[element.tag]
        is_bare = element.name in ("text-input", "placeholder") or (
            label == "link" and not element.children and not _is_in_running_text(element)
        )
        items = list(self._content(element, _Setting((), setting.properties, is_bare)))
        if not is_prose((words_of(items),)) and not any(element.descendants("p")):
            return Object(setting.around(whole(element)), label, element, words_of(items))
        *starts, _ = setting.around("")[: len(setting.spans) + 1]
        ends = setting.around("")[len(setting.spans) + 1 :]
        opening = (*starts, MarkupSpan(element.start, element.content_start))
        return RunGroup(opening, items, (element.end_tag, *ends), label)


def _is_in_running_text(element: Element) -> bool:
    """In a shape, a slide or a sheet, a link is a field that shows only its own characters."""
    for outer in ancestors(element):
        if outer.prefix == "draw:" and outer.name not in ("text-box", "frame"):
            return False
        if outer.tag in ("office:spreadsheet", "office:annotation", "presentation:notes"):
            return False
    return True
