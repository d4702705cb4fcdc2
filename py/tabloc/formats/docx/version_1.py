"""A Word document as the first release read it, with a code for all that differed in the XML.

What that release stored is known again through this reading, so it must never change.
"""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from tabloc.formats.docx.document import WordDocument
from tabloc.formats.docx.items import ItemReader, Surroundings
from tabloc.formats.docx.language import LanguageMarker
from tabloc.formats.docx.styles import LANGUAGE_PROPERTIES, value_of
from tabloc.formats.ooxml.document import XmlPart
from tabloc.formats.ooxml.edits import Markup, MarkupSpan
from tabloc.formats.ooxml.items import (
    MARK,
    Item,
    Mark,
    Object,
    RunGroup,
    RunStyle,
    RunText,
    texts_in,
    whole,
)
from tabloc.formats.ooxml.paragraph import Paragraph, commonest_style
from tabloc.formats.xml import Element, XmlFile
from tabloc.model.blocks import Block
from tabloc.model.runs import Runs

_AUTOMATIC_BOOKMARK = re.compile(r"_GoBack$|_Hl[kt]\d")
_STYLE_NAMES = {"b": "b", "i": "i", "u": "u", "strike": "s", "vertAlign": "sup", "color": "color"}


class _FirstParagraph(Paragraph):
    seen_on_a_space = frozenset(
        {"u", "strike", "dstrike", "highlight", "shd", "bdr", "rStyle", "vanish"}
    )

    def _typical_styles(self, items: list[Item]) -> dict[RunStyle, RunStyle]:
        return {}

    def _dominant(self, items: list[Item], otherwise: RunStyle) -> RunStyle:
        return commonest_style(items, otherwise)

    def _style_label(self, style: RunStyle, base: RunStyle) -> str:
        added = dict(style.key - base.key)
        if added.get("vertAlign") == "val=subscript":
            return "sub"
        return next((name for key, name in _STYLE_NAMES.items() if key in added), "style")


class _FirstReader(ItemReader):
    paragraph_type = _FirstParagraph
    _reads_deletions = False

    def __init__(self, xml: XmlFile, surroundings: Surroundings) -> None:
        super().__init__(xml, surroundings)
        self._styles: dict[str, RunStyle] = {}

    def _items(self, parent: Element) -> list[Item]:
        automatic = _automatic_bookmarks(parent)
        moved = {
            child: Object((whole(child),), MARK)
            for child in parent.children
            if child.name.startswith("bookmark") and value_of(child, "id") in automatic
        }
        others = (child for child in parent.children if child not in moved)
        return [*self._items_among(others), *moved.values()]

    def _mark(self, markup: Markup, element: Element) -> None:
        return None

    def _unwrapped(self, item: Item, element: Element) -> list[Item]:
        return [item]

    def _closed_field(self, markup: Markup, instruction: str, result: list[Item]) -> Item:
        field = super()._closed_field(markup, instruction, result)
        return Object(markup, "field") if isinstance(field, Mark) else field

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


class FirstReading(WordDocument):
    edition = ""

    def open_word_part(self, name: str) -> XmlPart:
        return self.open_part(name, LanguageMarker)

    def _read_texts(self) -> None:
        for part, kind in self.text_parts:
            self._read(part, kind, _FirstReader(part.xml, self.surroundings))


class Succession(NamedTuple):
    """One text in both readings."""

    old: Block
    new: Block
    paragraphs: tuple[Paragraph, Paragraph] | None = None

    def recoded(self, runs: Runs) -> Runs:
        """A translation of the old source, with the codes of the new."""
        if not self.paragraphs or self.old.source == self.new.source:
            return runs
        if runs == self.old.source:
            return self.new.source
        old, new = self.paragraphs
        return new.runs_of(list(_Recoder(old, new).items(old.items_of(runs), new.base)))


def successions(old: FirstReading, new: WordDocument) -> list[Succession]:
    """For the old blocks that are still read, in order. Hidden texts and repeats are not."""
    found: dict[Block, Succession] = {}
    for name, part in old.parts.items():
        now = new.parts[name]
        paragraphs = {paragraph.span: (block, paragraph) for block, paragraph in now.paragraphs}
        for block, paragraph in part.paragraphs:
            if paragraph.span in paragraphs:
                successor, its = paragraphs[paragraph.span]
                found.setdefault(block, Succession(block, successor, (paragraph, its)))
        values = {value.element.start: block for block, value in now.values}
        for block, value in part.values:
            if value.element.start in values:
                found.setdefault(block, Succession(block, values[value.element.start]))
    return [found[block] for block in old.blocks if block in found]


class _Recoder:
    """The same stretch of XML tells which of the new items an old one has become."""

    def __init__(self, old: Paragraph, new: Paragraph) -> None:
        styles = {text.markup: text.style for text in texts_in(new.items)}
        texts = sorted(texts_in(old.items), key=lambda text: len(text.text.strip()))
        self._styles = {text.style: styles[text.markup] for text in texts if text.markup in styles}
        # Text that was always hidden has no place in the translation now.
        self._hidden = (
            {text.style for text in texts}
            - self._styles.keys()
            - {
                text.style
                for text in texts_in(old.items)
                if _object_around(text.markup, new.objects)
            }
        )
        self._quotations = new.objects
        shown = {text.markup for text in texts_in(new.items)}
        self._gone = {
            group.opening
            for group, _ in old.groups.values()
            if shown.isdisjoint(text.markup for text in texts_in(group.items))
        }
        self._named = set(new.styles.values())
        self._groups = {group.opening: (group, base) for group, base in new.groups.values()}
        self._objects = {_place(item): item for alike in new.objects.values() for item in alike}

    def items(self, items: list[Item], base: RunStyle) -> Iterator[Item]:
        for item in items:
            if isinstance(item, RunText):
                if item.style in self._hidden:
                    continue
                style = self._styles.get(item.style, base)
                yield item._replace(style=style if style in self._named else base)
            elif not isinstance(item, RunGroup):
                for piece in item.markup:
                    if found := self._objects.get(piece):
                        yield from (found, Mark(()))  # Or two marks would become one.
            elif item.opening in self._groups:
                group, inner = self._groups[item.opening]
                yield group._replace(items=list(self.items(item.items, inner)))
            elif quotation := _object_around(item.opening, self._quotations):
                yield quotation
            elif item.opening not in self._gone:
                yield from self.items(item.items, base)


def _object_around(markup: Markup, objects: Mapping[str, list[Object]]) -> Object | None:
    """A cross-reference that follows its heading is one object now."""
    start = next((piece.start for piece in markup if isinstance(piece, MarkupSpan)), -1)
    for item in (item for alike in objects.values() for item in alike if item.label == "field"):
        if isinstance(span := item.markup[0], MarkupSpan) and span.start <= start < span.end:
            return item
    return None


def _place(item: Object) -> str | MarkupSpan:
    return next(piece for piece in reversed(item.markup) if isinstance(piece, MarkupSpan))


def _automatic_bookmarks(parent: Element) -> set[str | None]:
    """The ids of those that both start and end here, and so can be moved as a pair."""
    started = {
        value_of(start, "id")
        for start in parent.find_all("bookmarkStart")
        if _AUTOMATIC_BOOKMARK.match(value_of(start, "name") or "")
    }
    return started & {value_of(end, "id") for end in parent.find_all("bookmarkEnd")}


def _look(element: Element) -> str | None:
    """A run property's value, however it is spelled, or None if it changes nothing one sees."""
    if element.name in LANGUAGE_PROPERTIES:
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
