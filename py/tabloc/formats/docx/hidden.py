"""What a Word document holds but does not show."""

import re

from tabloc.formats.docx.styles import StyleSheet, inside, is_on, paragraph_around, value_of
from tabloc.formats.left_out import LeftOut
from tabloc.formats.xml import Element, XmlFile

DELETIONS = ("del", "moveFrom")
_DELETED = "deleted text"
_NOTES = ("footnote", "endnote", "comment")
_INVISIBLE = re.compile(r"visibility\s*:\s*hidden")


class HiddenContent:
    """Every element inside what is left unread. It stays empty if the user asked for all."""

    def __init__(self, sheet: StyleSheet, left_out: LeftOut, *, is_wanted: bool) -> None:
        self.elements: set[Element] = set()
        self._sheet, self._left_out, self._is_wanted = sheet, left_out, is_wanted
        self._notes: dict[tuple[str, str | None], str] = {}

    def search(self, xml: XmlFile) -> None:
        """A part comes before the notes and comments that it refers to."""
        may_vanish = self._sheet.may_hide or "vanish" in xml.text
        pending = [] if self._is_wanted else [xml.root]
        while pending:
            element = pending.pop()
            if element.name == "r" and may_vanish and self._vanishes(element):
                self._leave(element, "hidden text")
            elif what := self._concealment(element):
                self._leave(element, what)
            elif not element.name.endswith("Pr"):
                pending += element.children[::-1]

    def _vanishes(self, run: Element) -> bool:
        # Old versions of Word hid every comment's reference, by its style.
        if run.find("commentReference") and not inside(run, "rPr", "vanish"):
            return False
        context = self._sheet.context(paragraph_around(run) or run)
        return self._sheet.hides(run.find("rPr"), context)

    def _concealment(self, element: Element) -> str:
        name = element.name
        if name in DELETIONS:
            return _DELETED
        if name == "tr" and is_on(inside(element, "trPr", "hidden")):
            return "hidden rows"
        if name in ("tr", "tc"):
            is_deleted = inside(element, "trPr", "del") or inside(element, "tcPr", "cellDel")
            return _DELETED if is_deleted else ""
        if name in _NOTES:
            return self._notes.get((name, value_of(element, "id")), "")
        if name in ("anchor", "inline", "wsp"):
            flag = value_of(element.find("docPr") or element.find("cNvPr"), "hidden")
            return "hidden shapes" if flag in ("1", "true") else ""
        style = element.attributes.get("style")
        return "hidden shapes" if style and _INVISIBLE.search(style) else ""

    def _leave(self, root: Element, what: str) -> None:
        for element in (root, *root.descendants()):
            self.elements.add(element)
            if element.name.endswith("Reference"):
                self._notes[element.name.removesuffix("Reference"), value_of(element, "id")] = what
            if _has_words(element):
                self._left_out.skips_hidden(what)


def _has_words(element: Element) -> bool:
    if element.name in ("t", "delText"):
        return bool(element.inner.strip())
    return element.name in ("chart", "relIds", "textpath")
