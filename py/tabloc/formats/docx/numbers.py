"""The numbers that Word works out for notes and list items."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from tabloc.formats.docx.styles import StyleSheet, inside, value_of
from tabloc.formats.xml import Element

_ROMAN = "m1000 cm900 d500 cd400 c100 xc90 l50 xl40 x10 ix9 v5 iv4 i1"
_NUMERALS = [(n.rstrip("0123456789"), int(n.lstrip("mdclxvi"))) for n in _ROMAN.split()]
_LARGEST_SPELLED = 3999
_DEEPEST = 8
_NOTES = {"footnote": "decimal", "endnote": "lowerRoman"}


def number_of(element: Element | None, otherwise: int, name: str = "val") -> int:
    value = value_of(element, name) or ""
    return int(value) if value.isdecimal() and len(value) < 10 else otherwise


def formatted(number: int, style: str) -> str:
    text = ""
    if not 0 < number <= _LARGEST_SPELLED:
        return str(number)
    if style.endswith("Roman"):
        for numeral, worth in _NUMERALS:
            count, number = divmod(number, worth)
            text += numeral * count
    elif style.endswith("Letter") or style == "chicago":
        signs = "*†‡§" if style == "chicago" else "abcdefghijklmnopqrstuvwxyz"
        count, place = divmod(number - 1, len(signs))
        text = signs[place] * (count + 1)
    else:
        text = f"{number:02}" if style == "decimalZero" else str(number)
    return text.upper() if style.startswith("upper") else text


def note_numbers(body: Element) -> dict[tuple[str, str | None], str]:
    """By kind and id. Those that start again on each page are counted through."""
    numbers: dict[tuple[str, str | None], str] = {}
    counts: Counter[str] = Counter()
    for section, notes in _sections(body):
        for kind, usual in _NOTES.items():
            own = inside(section, f"{kind}Pr")
            if value_of(inside(own, "numRestart")) == "eachSect":
                counts[kind] = 0
            first, style = number_of(inside(own, "numStart"), 1), value_of(inside(own, "numFmt"))
            for note in notes:
                is_custom = value_of(note, "customMarkFollows") in ("1", "true", "on")
                if note.name == f"{kind}Reference" and not is_custom:
                    numbers[kind, value_of(note, "id")] = formatted(
                        first + counts[kind], style or usual
                    )
                    counts[kind] += 1
    return numbers


def _sections(body: Element) -> Iterable[tuple[Element | None, list[Element]]]:
    """A section's properties stand in its last paragraph, before that one's notes."""
    notes: list[Element] = []
    for block in (inside(body, "body") or body).children:
        notes += block.descendants("footnoteReference", "endnoteReference")
        if section := block if block.name == "sectPr" else inside(block, "pPr", "sectPr"):
            yield section, notes
            notes = []
    yield None, notes


class ListNumbers:
    """Counts a document's list items. Ask for each paragraph once, in order."""

    def __init__(self, numbering: Element | None, sheet: StyleSheet) -> None:
        self._sheet = sheet
        self._lists = _by_id(numbering, "num", "numId")
        self._designs = _by_id(numbering, "abstractNum", "abstractNumId")
        self._counts: defaultdict[str | None, dict[int, int]] = defaultdict(dict)
        self._restarted: set[tuple[str | None, int]] = set()
        self.patterns: dict[Element, str] = {}
        """Each `lvlText` that has numbered an item so far, with the text to show for it."""

    def label(self, paragraph: Element) -> tuple[int, str] | None:
        """Its depth, and its number or bullet."""
        holders = [paragraph, *self._sheet.lineage(self._sheet.context(paragraph)[0])]
        list_id, depth = (
            next(filter(None, (inside(h, "pPr", "numPr", name) for h in holders)), None)
            for name in ("numId", "ilvl")
        )
        if not (own := self._lists.get(value_of(list_id))):
            return None
        design_id = value_of(own.find("abstractNumId"))
        overrides, usual = _by_id(own, "lvlOverride", "ilvl"), self._levels(design_id)

        def setting(level: int, name: str) -> Element | None:
            return inside(inside(overrides.get(str(level)), "lvl") or usual.get(str(level)), name)

        level, counts = min(number_of(depth, 0), _DEEPEST), self._counts[design_id]
        restart = inside(overrides.get(str(level)), "startOverride")
        if restart and (value_of(list_id), level) not in self._restarted:
            self._restarted.add((value_of(list_id), level))
            counts[level] = number_of(restart, 1)
        else:
            counts[level] = (
                counts[level] + 1 if level in counts else number_of(setting(level, "start"), 0)
            )
        for deeper in range(level + 1, _DEEPEST + 1):
            counts.pop(deeper, None)

        def number(place: re.Match[str]) -> str:
            of = int(place[1]) - 1
            style = "" if setting(level, "isLgl") else value_of(setting(of, "numFmt")) or ""
            return formatted(counts.setdefault(of, number_of(setting(of, "start"), 1)), style)

        if value_of(setting(level, "numFmt")) == "bullet":
            return level, "•"
        if not (pattern := setting(level, "lvlText")):
            return level, ""
        text = self.patterns.setdefault(pattern, value_of(pattern) or "")
        return level, re.sub("%([1-9])", number, text)

    def _levels(self, design_id: str | None) -> dict[str | None, Element]:
        """A design may only name the list style that has its levels."""
        design = self._designs.get(design_id)
        for style in self._sheet.lineage(value_of(inside(design, "numStyleLink")))[:1]:
            linked = self._lists.get(value_of(inside(style, "pPr", "numPr", "numId")))
            design = self._designs.get(value_of(inside(linked, "abstractNumId")))
        return _by_id(design, "lvl", "ilvl")


def _by_id(parent: Element | None, name: str, key: str) -> dict[str | None, Element]:
    return {value_of(child, key): child for child in parent.find_all(name)} if parent else {}
