"""Keeps a translation's looks where its script or its direction is not the source's."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace

from tabloc.formats.docx.language import LanguageMarker, is_complex
from tabloc.formats.docx.styles import DELETED, value_of
from tabloc.formats.ooxml.items import RunStyle
from tabloc.formats.text import Splice
from tabloc.formats.xml import Element, XmlFile

_TWINS = {"b": "bCs", "i": "iCs", "sz": "szCs"}
_AFTER_BIDI = ("rtlGutter", "docGrid", "printerSettings", "footnoteColumns", "sectPrChange")


class WordWriter(LanguageMarker):
    def __init__(
        self, xml: XmlFile, locale: str, untouched: Collection[Element], source_locale: str
    ) -> None:
        super().__init__(xml, locale, untouched)
        self._was_complex = is_complex(source_locale)

    def runs(self, text: str, style: RunStyle) -> str:
        own = dict(style.properties)
        is_deleted = own.pop(DELETED[0], None) is not None
        was_complex = "rtl" in own or "cs" in own
        for plain, twin in _TWINS.items():
            if self._complex and not (was_complex or self._was_complex):
                own.pop(twin, None)  # It showed nowhere, and is made again from the plain one.
            elif not self._complex and was_complex and self._was_complex and twin in own:
                own[plain] = _renamed(own[twin], twin, plain)
        markup = super().runs(text, replace(style, properties=tuple(own.items())))
        return _renamed(markup, "t", "delText") if is_deleted else markup

    def splices(self) -> Iterator[Splice]:
        yield from super().splices()
        if self._complex or self._was_complex:
            for element in self._xml.root.descendants("rPr", "sectPr"):
                holder = element.parent.name if element.parent else ""
                if element.prefix != self._w or element in self._untouched or "Change" in holder:
                    continue
                if element.name == "sectPr":
                    yield from self._columns(element) if self._rtl else ()
                elif holder != "r":
                    yield from self._inherited(element)

    def _columns(self, section: Element) -> list[Splice]:
        if flag := section.find("bidi"):
            return self._switched(flag)
        markup = f"<{self._w}bidi/>"
        if not section.children:
            return [self._first_in(section, markup)]
        later = (child.start for child in section.children if child.name in _AFTER_BIDI)
        place = next(later, section.content_end)
        return [Splice(place, place, markup)]

    def _inherited(self, properties: Element) -> Iterator[Splice]:
        """Those of a style, the defaults, a list's level or a paragraph's mark."""
        if not self._rtl and (flag := properties.find("rtl")):
            yield from self._switched(flag)
        if self._complex == self._was_complex:
            return
        for names in _TWINS.items():
            old, new = names if self._complex else names[::-1]
            seen, needed = properties.find(old), properties.find(new)
            copy = _renamed(seen.outer, old, new) if seen else ""
            if seen and not needed:
                place = seen.end if self._complex else seen.start
                yield Splice(place, place, copy)
            elif needed and (value_of(seen) != value_of(needed) if seen else self._complex):
                yield Splice(needed.start, needed.end, copy)


def _renamed(markup: str, old: str, new: str) -> str:
    return re.sub(rf"(</?(?:\w+:)?){old}\b(?!:)", rf"\1{new}", markup)
