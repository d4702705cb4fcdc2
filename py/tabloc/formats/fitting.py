"""Estimates how much room a text takes in a box, without its font. Lengths are in points."""

import json
import re
from collections.abc import Mapping
from functools import lru_cache
from math import ceil
from typing import NamedTuple
from unicodedata import category, east_asian_width, normalize

from tabloc.lazy_patterns import lazy_pattern
from tabloc.model.runs import MARKUP, Code, Runs, spelled

ROOM = "room"
"""The block's property that holds its `TextRoom`."""
GROWTHS = (1.1, 1.2, 1.3)
"""By how much the other texts in a box may be taken to grow."""

# In hundredths of the size, as in Arial. Other fonts are taken to be a multiple of it.
_ADVANCES = {
    22: "'ijl|’‘",
    28: " \xa0!,./:;I[\\]ft",
    33: '()-`r{}"“”„',
    50: "Jcksvxyz*^",
    56: "#$0123456789?L_abdeghnopqu+<=>~",
    61: "FTZß",
    67: "&ABEKPSVXY",
    72: "CDHNRUw",
    78: "GOQ",
    83: "Mm",
    94: "%W@—…",
    200: "\t",
}
_ADVANCE = {letter: width for width, letters in _ADVANCES.items() for letter in letters}
_SCRIPTS = (
    (0x590, 0x5FF, 50),  # Hebrew
    (0x600, 0x8FF, 43),  # Arabic
    (0x900, 0xAFF, 58),  # Devanagari to Gujarati
    (0xB00, 0xDFF, 78),  # Odia to Sinhala
)
_FONTS = (
    (r"narrow|condensed", 0.82),
    (r"courier|consolas|mono", 1.28),
    (r"verdana|arial black|dejavu sans", 1.15),
    (r"century gothic|lucida|bookman|montserrat", 1.09),
    (r"open sans|noto sans", 1.06),
    (r"calibri|carlito|times|liberation serif|garamond|gill sans|tw cen", 0.91),
    (r"aptos|cambria|candara|corbel|franklin", 0.95),
)
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3000-\u9fff\uff00-\uffef"
_WORD = lazy_pattern(rf"[{_UNSPACED}]|[^ \t\-\u200b{_UNSPACED}]+-?|.")


class TextRoom(NamedTuple):
    """What a paragraph has in its box."""

    width: float
    """Of a line, in multiples of the size of an Arial that is as wide as its font."""
    line: float
    """The height of one."""
    spare: float
    """The height that the source leaves free."""
    others: tuple[float, ...] = ()
    """The height that the box's other texts gain at each of `GROWTHS`."""
    wraps: bool = True
    capitals: bool = False
    fit: str = ""
    """Says what gives way: "shrink" for the text, "grow" for the box, "row" for a table's row."""

    def as_property(self) -> dict[str, str]:
        others = [round(height) for height in self.others]
        lengths = round(self.width, 2), round(self.line, 1), round(self.spare)
        return {ROOM: json.dumps([*lengths, others, self.wraps, self.capitals, self.fit])}


def room_of(properties: Mapping[str, str]) -> TextRoom | None:
    return TextRoom(*json.loads(properties[ROOM])) if ROOM in properties else None


@lru_cache(maxsize=256)
def font_factor(typeface: str, is_bold: bool) -> float:
    factor = next((f for names, f in _FONTS if re.search(names, typeface, re.I)), 1.0)
    return factor * (1.03 if factor < 1 else 1.07) if is_bold else factor


@lru_cache(maxsize=4096)
def _advance(letter: str) -> int:
    if category(letter) in ("Mn", "Me", "Cf"):
        return 0
    if east_asian_width(letter) in "WF":
        return 105
    usual = next((width for first, last, width in _SCRIPTS if first <= ord(letter) <= last), 0)
    return usual or _ADVANCE.get(normalize("NFD", letter)[0], 70 if letter.isupper() else 55)


def text_width(text: str) -> float:
    return sum(map(_advance, text)) / 100


def set_text(runs: Runs, capitals: bool) -> str:
    """What is set in type: no codes, but their line breaks and tabs."""
    signs = {"<br/>": "\n", "<tab/>": "\t"}
    text = "".join(
        signs.get(run.data, "") if isinstance(run, Code) and run.type == MARKUP else spelled((run,))
        for run in runs
    )
    return text.upper() if capitals else text


def widest_word(text: str) -> str:
    return max(_WORD.findall(text), key=text_width, default="")


def count_lines(text: str, width: float) -> int:
    lines = 0
    for line in text.split("\n"):
        lines, used = lines + 1, 0.0
        for word in _WORD.findall(line):
            length = text_width(word)
            if word != " " and used + length > width:
                broken = max(ceil(length / width) - 1, 0)
                lines += bool(used) + broken
                used, length = 0, length - broken * width
            used += length
    return lines
