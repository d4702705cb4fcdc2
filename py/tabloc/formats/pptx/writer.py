"""The language and direction of a slide, a layout or a master."""

from collections.abc import Iterator, Mapping
from typing import TypeAlias

from tabloc.formats.ooxml.drawing import DrawingWriter
from tabloc.formats.text import Splice
from tabloc.formats.xml import Element, XmlFile

ReadParagraphs: TypeAlias = dict[Element, dict[str, str]]
"""Each with the direction that it inherits, and its alignment if it inherits none."""


class SlideWriter(DrawingWriter):
    def __init__(self, xml: XmlFile, locale: str, read: ReadParagraphs | None = None) -> None:
        """Only the paragraphs that were `read` change language, so prompts keep their bytes."""
        super().__init__(xml, locale)
        self._read = read or {}

    def _given(self, paragraph: Element) -> Mapping[str, str]:
        return self._read.get(paragraph, {})

    def _language_holders(self) -> Iterator[Element]:
        for paragraph in self._read:
            yield from paragraph.descendants("rPr", "endParaRPr")

    def splices(self) -> Iterator[Splice]:
        yield from super().splices()
        for element in self._xml.root.descendants("tbl", "bodyPr"):
            if element.name == "bodyPr":
                if element.attributes.get("numCol", "1") != "1":
                    yield from self._turned(element, "rtlCol")
            elif properties := element.find("tblPr"):
                yield from self._turned(properties, "rtl")
            elif self._rtl and element.children:
                start = element.content_start
                yield Splice(start, start, f'<{element.prefix}tblPr rtl="1"/>')

    def _turned(self, element: Element, attribute: str) -> list[Splice]:
        if (element.attributes.get(attribute) in ("1", "true")) == self._rtl:
            return []
        return self._xml.set_attributes(element, {attribute: str(int(self._rtl))})
