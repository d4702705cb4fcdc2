"""The numbers that Word works out for notes and list items."""

from collections import Counter
from collections.abc import Iterable

from tabloc.formats.docx.styles import inside, value_of
from tabloc.formats.xml import Element

_ROMAN = "m1000 cm900 d500 cd400 c100 xc90 l50 xl40 x10 ix9 v5 iv4 i1"
_NUMERALS = [(n.rstrip("0123456789"), int(n.lstrip("mdclxvi"))) for n in _ROMAN.split()]
_LARGEST_SPELLED = 3999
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
