"""The files, units and segments of either version of XLIFF."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from tabloc.formats.base import Found
from tabloc.formats.xml import Element, XmlFile
from tabloc.formats.xml.languages import declared, stands_for

NAMESPACE = "urn:tabloc:hand-off"
MARK_STATE = "tabloc:state"
"""XLIFF 1.2 has one state for a unit, so a hand-off puts this on each sentence's `<mrk>`.

The `<target>` has it too, as a copy of its `state`. If the two differ, another tool has set the
state of the whole unit since.
"""

SIGNED = ("signed-off", "reviewed", "final")

_CONTAINERS = ("body", "group")
_OWN_NOTES = ("developer", "tabloc")
is_handed_off = re.compile(r"[A-Za-z0-9-]+\.[0-9a-f]{12}\.[0-9a-f]{8}\.[nrts][0-9a-f]{8}\.").match
"""Of a unit's id."""


@dataclass(slots=True, eq=False)
class XliffSegment:
    key: str
    source: Element
    target: Element | None
    status: Element | None
    """Holds its state: the <target> in 1.2, the <segment> in 2.x, Trados's <sdl:seg>, or a
    hand-off's <mrk>."""


@dataclass(slots=True, eq=False)
class XliffUnit:
    element: Element
    id: str
    translatable: bool
    segments: list[XliffSegment]
    source: Element | None = None
    """Like the next two, only in 1.2."""
    target: Element | None = None
    segmented: Element | None = None
    held: "tuple[XliffUnit, dict[str, Found]] | None" = None
    """Kept by `found_in`, which is asked when a translation is read and when it is edited."""


@dataclass(slots=True, eq=False)
class File:
    element: Element
    key: str
    source_locale: str | None
    target_locale: str | None
    units: list[XliffUnit]

    @property
    def in_source_language(self) -> bool:
        """Its targets are the source text, and its sources may be mere keys."""
        return self.target_locale is not None and stands_for(self.source_locale, self.target_locale)


class Xliff:
    def __init__(self, data: bytes) -> None:
        self.xml = XmlFile(data)
        self.xml.expect_root("xliff", "an XLIFF file")
        root = self.xml.root.attributes
        self.is_version_2 = root.get("version", "").startswith("2") or "srcLang" in root
        self.files = [
            File(
                element,
                element.attributes.get("original") or element.attributes.get("id", ""),
                declared(element.attributes.get("source-language") or root.get("srcLang")),
                declared(element.attributes.get("target-language") or root.get("trgLang")),
                list(self._units(element, element.attributes.get("translate") != "no")),
            )
            for element in self.xml.root.find_all("file")
        ]

    def _units(self, container: Element, inherited: bool) -> Iterator[XliffUnit]:
        for child in container.children:
            translate = child.attributes.get("translate")
            translatable = inherited if translate is None else translate != "no"
            if child.name == "trans-unit":
                yield self._trans_unit(child, translatable)
            elif child.name == "unit":
                yield self._unit(child, translatable)
            elif child.name in _CONTAINERS:
                yield from self._units(child, translatable)

    def _source(self, parent: Element) -> Element:
        source = parent.find("source")
        if source is None:
            raise self.xml.error(f"this <{parent.tag}> has no <source>", parent)
        return source

    def _unit(self, element: Element, translatable: bool) -> XliffUnit:
        segments = [
            XliffSegment(
                s.attributes.get("id") or str(number), self._source(s), s.find("target"), s
            )
            for number, s in enumerate(element.find_all("segment"), 1)
        ]
        return XliffUnit(element, element.attributes.get("id", ""), translatable, segments)

    def _trans_unit(self, element: Element, translatable: bool) -> XliffUnit:
        source, target = self._source(element), element.find("target")
        segments = [XliffSegment("1", source, target, target)]
        unit = XliffUnit(
            element, element.attributes.get("id", ""), translatable, segments, source, target
        )
        if (segmented := element.find("seg-source")) and (sources := _marks(segmented)):
            targets = _marks(target) if target else {}
            # A target that ignores the segments can only be read whole.
            if targets or not self.xml.text_of(target).strip():
                trados = element.find("seg-defs")
                states = {s.attributes.get("id"): s for s in trados.children} if trados else {}
                if target and not trados and _goes_by_marks(element, target):
                    states = {key: m for key, m in targets.items() if MARK_STATE in m.attributes}
                unit.segmented = segmented
                unit.segments = [
                    XliffSegment(key, mark, targets.get(key), states.get(_trados_id(key), target))
                    for key, mark in sources.items()
                ]
        return unit


def _goes_by_marks(unit: Element, target: Element) -> bool:
    state = target.attributes.get("state", "")
    is_newly_approved = unit.attributes.get("approved") == "yes" and state not in SIGNED
    return target.attributes.get(MARK_STATE) == state and not is_newly_approved


def _trados_id(key: str) -> str:
    return key.replace("_x0020_", " ")


def is_segment_mark(element: Element) -> bool:
    return element.name == "mrk" and element.attributes.get("mtype") == "seg"


def _marks(parent: Element) -> dict[str, Element]:
    marks: dict[str, Element] = {}
    pending = parent.children[::-1]
    while pending:
        element = pending.pop()
        if is_segment_mark(element):
            marks.setdefault(element.attributes.get("mid") or str(len(marks) + 1), element)
        else:
            pending += element.children[::-1]
    return marks


def notes_in(unit: XliffUnit) -> list[Element]:
    notes = []
    for child in unit.element.children:
        if child.name == "note":
            notes.append(child)
        elif child.name == "notes":
            notes += child.children
    return notes


def is_comment(note: Element) -> bool:
    """In a hand-off, any note but those that describe the text."""
    who = note.attributes.get("from") or note.attributes.get("category")
    return who not in _OWN_NOTES or note.attributes.get("annotates") == "target"


def note_of(xml: XmlFile, unit: XliffUnit) -> str:
    if not (notes := notes_in(unit)):
        return ""
    if is_handed_off(unit.id):
        notes = [note for note in notes if not is_comment(note)]
    texts = (xml.text_of(n).strip() for n in notes if n.attributes.get("category") != "location")
    return "\n".join(dict.fromkeys(filter(None, texts)))


def max_length_of(unit: XliffUnit) -> int | None:
    attributes = unit.element.attributes
    if "maxwidth" in attributes:
        # Pixels are the standard's default, but files that mean them say so.
        in_characters = (unit.element.inherited("size-unit") or "char") == "char"
        limit = attributes["maxwidth"] if in_characters else ""
    else:
        limit = attributes.get("slr:sizeRestriction", "").rpartition(",")[2]
    return int(limit) or None if limit.isdecimal() and len(limit) < 10 else None
