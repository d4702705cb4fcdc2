"""The texts in a Word document's body, headers, footers, notes, charts and SmartArt."""

from collections.abc import Iterator

from tabloc.errors import FormatError
from tabloc.formats.base import ReadOptions, name_by_content
from tabloc.formats.docx.items import ItemReader, Surroundings, quoted_bookmarks
from tabloc.formats.docx.language import LanguageMarker, proofing_locale
from tabloc.formats.docx.numbers import note_numbers
from tabloc.formats.docx.styles import StyleSheet, inside, value_of
from tabloc.formats.ooxml.document import PackageDocument, Value, XmlPart, ancestors, is_fallback
from tabloc.formats.ooxml.graphics import add_graphics
from tabloc.formats.xml import Element

_PARTS_WITH_TEXT = {
    "officeDocument": "paragraph",
    "header": "header",
    "footer": "footer",
    "footnotes": "footnote",
    "endnotes": "endnote",
}
_PARTS_WITH_LANGUAGE = ("styles", "settings")
_NOT_READ = {
    "comments": "reviewers' comments",
    "aFChunk": "embedded pages",
}
_CONTAINER_KINDS = {"tc": "cell", "txbxContent": "text box"}
_TRACKED = ("ins", "del", "moveFrom", "moveTo", "rPrChange", "pPrChange")
_TRACKED_NOTICE = (
    "This document has tracked changes. Inserted text is translated, and deleted text stays as it "
    "is. Accept or reject the changes in Word first for a clean result."
)


class WordDocument(PackageDocument):
    edition = "w"
    reader_type = ItemReader

    def __init__(self, data: bytes, options: ReadOptions) -> None:
        super().__init__(data, options)
        top = self.package.related("")
        main = next((name for name, kind in top.items() if kind == "officeDocument"), None)
        if main is None or self.open_part(main, LanguageMarker).xml.root.name != "document":
            raise FormatError("this is not a Word document: it has no main text")
        self._related = self.package.related(main) | {main: "officeDocument"}
        self.text_parts = [
            (self.open_part(name, LanguageMarker), kind)
            for wanted, kind in _PARTS_WITH_TEXT.items()
            for name in self._named(wanted)
        ]
        """The body first."""
        for wanted in _PARTS_WITH_LANGUAGE:
            for name in self._named(wanted):
                self.open_part(name, LanguageMarker)
        self.surroundings = Surroundings(
            StyleSheet(self.root_of("styles"), self.root_of("theme")),
            note_numbers(self.parts[main].xml.root),
            quoted_bookmarks(part.xml for part, _ in self.text_parts),
        )
        for part, kind in self.text_parts:
            self._read(part, kind)
        self.proofing_locale = proofing_locale(part.xml for part in self.parts.values())
        self.notices += self._warnings()
        self._add_graphics()
        name_by_content(self.blocks)

    def _named(self, kind: str) -> list[str]:
        return sorted(name for name, its in self._related.items() if its == kind)

    def root_of(self, kind: str) -> Element | None:
        """Of the part that the body has of this kind, such as "numbering"."""
        for name in self._named(kind):
            return (self.parts[name].xml if name in self.parts else self.package.xml(name)).root
        return None

    def _read(self, part: XmlPart, kind: str) -> None:
        reader = self.reader_type(part.xml, self.surroundings)
        for element in part.xml.root.descendants("p", "docPr"):
            is_copy = is_fallback(element)
            if element.name == "docPr":
                self.add_value(part, Value(element, "descr"), "alt", is_copy=is_copy)
            elif element.prefix == part.xml.root.prefix:
                paragraph = reader.paragraph(element)
                self.add_paragraph(part, paragraph, _kind(element, kind), is_copy=is_copy)

    def _add_graphics(self) -> None:
        for part, _ in self.text_parts:
            add_graphics(self, self.package.related(part.name))

    def _warnings(self) -> Iterator[str]:
        if any(next(part.xml.root.descendants(*_TRACKED), None) for part in self.parts.values()):
            yield _TRACKED_NOTICE
        left = dict.fromkeys(
            _NOT_READ[kind]
            for name, kind in self._related.items()
            if kind in _NOT_READ and (kind != "comments" or self.package.xml(name).root.children)
        )
        if left:
            yield f"The text in this document's {' and '.join(left)} is not translated."


def _kind(paragraph: Element, otherwise: str) -> str:
    style = value_of(inside(paragraph, "pPr", "pStyle")) or ""
    if style.lower().startswith(("heading", "title")):
        return "heading"
    names = (outer.name for outer in ancestors(paragraph))
    return next((_CONTAINER_KINDS[name] for name in names if name in _CONTAINER_KINDS), otherwise)
