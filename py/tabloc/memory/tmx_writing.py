"""Writes the memory's entries as TMX."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence

from tabloc.formats.xml import escape, escape_attribute
from tabloc.inline.segments import layout
from tabloc.inline.sentences import sentences
from tabloc.inline.tags import partners
from tabloc.memory.entries import MemoryEntry
from tabloc.memory.shapes import stands_for_text
from tabloc.model.runs import Choice, Code, Runs

_AS_TEXT = frozenset({"printf", "brace", "icu", "mustache", "ruby", "tag", "url"})
_WRAPPED = re.compile(r"<(bpt|ept|ph|it|ut)\b[^>]*?(?:/>|>(.*)</\1>)", re.DOTALL).fullmatch


def write_tmx(units: Iterable[str], source_locale: str) -> bytes:
    header = (
        '<header creationtool="Tabloc" creationtoolversion="1" segtype="sentence" o-tmf="Tabloc"'
        f' adminlang="en" srclang="{escape_attribute(source_locale)}" datatype="plaintext"/>'
    )
    start = ('<?xml version="1.0" encoding="UTF-8"?>', '<tmx version="1.4">', header, "<body>")
    return "\n".join((*start, *units, "</body>", "</tmx>", "")).encode()


def units_of(entry: MemoryEntry) -> Iterator[str]:
    """The entry as `<tu>` elements: one for each sentence of a paragraph, or form of a plural."""
    for part in (entry.paragraph and entry.sentences()) or [entry]:
        yield from _units(part)


def _units(entry: MemoryEntry) -> Iterator[str]:
    for source, target, form in _flat_pairs(entry):
        key = f' tuid="{escape_attribute(entry.key)}"' if entry.key else ""
        note = f"<note>{escape(entry.note)}</note>" if entry.note else ""
        plural = f'<prop type="x-form">{escape(form)}</prop>' if form else ""
        codes = [run for run in source if isinstance(run, Code)]
        variants = "".join(
            f'\n  <tuv xml:lang="{escape_attribute(locale)}">'
            f"<seg>{_segment(runs, codes)}</seg></tuv>"
            for locale, runs in ((entry.source_locale, source), (entry.locale, target))
        )
        kind = ' segtype="block"' if len(sentences(source)) > 1 else ""
        yield f"<tu{key}{kind}>{note}{plural}{variants}\n</tu>"


def _flat_pairs(entry: MemoryEntry) -> list[tuple[Runs, Runs, str]]:
    if Choice not in map(type, entry.source + entry.target):
        return [(entry.source, entry.target, "")]
    forms = layout(entry.source, entry.locale, entry.target)
    pairs = zip(forms.segments, forms.split(entry.target), strict=True)
    return [(segment.runs, target, segment.label) for segment, target in pairs if target]


def _segment(runs: Runs, source_codes: Sequence[Code]) -> str:
    """Codes go in TMX's elements, whose `x` is the same in source and target.

    Common placeholders stay text, as other tools expect, and are recognised again on import.
    """
    free: list[Code | None] = list(source_codes)
    opener = {close: start for start, close in partners(runs).items()}
    pieces = []
    for index, run in enumerate(runs):
        assert not isinstance(run, Choice)
        if isinstance(run, str) or run.type in _AS_TEXT or stands_for_text(run):
            pieces.append(escape(run if isinstance(run, str) else run.data))
            continue
        number = ""
        if run in free:
            number = f' x="{free.index(run) + 1}"'
            free[free.index(run)] = None
        if index in opener:
            pieces.append(f'<ept i="{opener[index] + 1}">{escape(_native(run))}</ept>')
        elif index in opener.values():
            pieces.append(f'<bpt i="{index + 1}"{number}>{escape(_native(run))}</bpt>')
        else:
            pieces.append(f"<ph{number}>{escape(_native(run))}</ph>")
    return "".join(pieces)


def _native(code: Code) -> str:
    """An imported code is spelled as its whole TMX element, which must not be wrapped again."""
    wrapped = _WRAPPED(code.data)
    return html.unescape(wrapped[2] or "") if wrapped else code.data
