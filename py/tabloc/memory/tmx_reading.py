"""Reads a TMX file, leaving out machine translations.

A format's reader cannot give way, so a large file is handed to it as many small ones: each has the
file's own head and tail around a few of its units.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from tabloc.errors import FormatError, errors_named
from tabloc.formats.base import Document, ReadOptions
from tabloc.formats.registry import read_document
from tabloc.formats.sizes import check_size
from tabloc.formats.xml.file import decoded
from tabloc.inline.prose import has_text
from tabloc.model.blocks import Block
from tabloc.model.locales import canonical, locale_name, nearest
from tabloc.model.runs import dump_runs
from tabloc.pace import breathe, tired

_CHARACTERS_AT_ONCE = 20_000
_DECLARATION = re.compile(r"\A<\?xml\s[^>]*>")
_UNIT_EDGE = re.compile(
    r"<(?:!--.*?(?:-->|\Z)|!\[CDATA\[.*?(?:\]\]>|\Z)|\?.*?(?:\?>|\Z)"
    r"|(?P<end>/(?:\w++:)?tu\s*+>)|(?P<start>(?:\w++:)?tu[\s>]))",
    re.DOTALL,
)
_LANGUAGE = re.compile(r"""<(?:\w++:)?tuv\s[^<>]*?\blang\s*=\s*["']\s*([^"'<\s]+)""")


class TmxContents(NamedTuple):
    name: str
    source_locale: str
    units: list[tuple[tuple[str, str, str], dict[str, str]]]
    """The source, key and note of each, and its targets by locale. Texts are as they are stored."""
    machine: int
    """How many translations were left out because a machine made them."""


async def read_tmx(data: bytes, name: str, source_locale: str) -> TmxContents:
    check_size(name, len(data))
    with errors_named(name):
        text = decoded(data).text
    text = _DECLARATION.sub(lambda found: _blanked(found[0]), text, count=1)
    cuts = await _cuts(text)
    own = await _source_among(text, cuts, source_locale)
    units = []
    machine = 0
    sources = set()
    for start, end in pairwise(cuts):
        document = _read_part(text, cuts, start, end, ReadOptions(name, own))
        sources.add(document.source_locale or own)
        for block in document.blocks if document.source_locale == own else ():
            found = {c: t[block.id] for c, t in document.found.items() if c and block.id in t}
            machine += sum(target.machine for target in found.values())
            targets = {
                locale: dump_runs(target.runs)
                for locale, target in found.items()
                if has_text(target.runs) and not target.machine
            }
            if targets:
                units.append(((dump_runs(block.source), _key(block), block.note), targets))
        await breathe()
    if own not in sources:
        raise FormatError(f"this memory has no texts in {locale_name(source_locale)}", path=name)
    if not units:
        raise FormatError("this memory holds no translations by people", path=name)
    return TmxContents(name, own, units, machine)


async def _cuts(text: str) -> list[int]:
    """Where the first unit starts, and where some end, among them the last."""
    first, ends = None, []
    for edge in _UNIT_EDGE.finditer(text):
        if edge["start"] and first is None:
            first = edge.start()
        elif edge["end"] and first is not None:
            ends.append(edge.end())
        if tired():
            await breathe()
    # The limit on what entities expand to is for a whole file.
    if first is None or not ends or "<!ENTITY" in text[:first]:
        return [0, len(text)]
    size = max(_CHARACTERS_AT_ONCE, first + len(text) - ends[-1])
    cuts = [first]
    for end in ends:
        if end - cuts[-1] >= size or end == ends[-1]:
            cuts.append(end)
    return cuts


async def _source_among(text: str, cuts: Sequence[int], wanted: str) -> str:
    """The file's name for the source language, on which all its parts have to agree."""
    held: Counter[str] = Counter()
    for start, end in pairwise(cuts):
        held.update(map(canonical, _LANGUAGE.findall(text, start, end)))
        await breathe()
    return nearest(wanted, dict(held.most_common())) or wanted


def _read_part(
    text: str, cuts: Sequence[int], start: int, end: int, options: ReadOptions
) -> Document:
    def read(middle: str) -> Document:
        part = f'<?xml version="1.0" encoding="UTF-8"?>{text[: cuts[0]]}{middle}{text[cuts[-1] :]}'
        return read_document(part.encode(), options, "tmx")

    try:
        return read(text[start:end])
    except FormatError:
        # Again with the other parts' line ends, so that the error names the file's own line.
        return read(
            _blanked(text[cuts[0] : start]) + text[start:end] + _blanked(text[end : cuts[-1]])
        )


def _blanked(text: str) -> str:
    return re.sub(r"[^\r\n]+", " ", text)


def _key(block: Block) -> str:
    """Most tools just number their units."""
    return "" if block.name.isdecimal() else block.name
