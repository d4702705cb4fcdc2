"""The memory from and to TMX."""

import html
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from tabloc.errors import FormatError
from tabloc.flow.pace import breathe, tired
from tabloc.formats.base import ReadOptions
from tabloc.formats.registry import read_document
from tabloc.formats.xml import escape, escape_attribute
from tabloc.inline.prose import has_text
from tabloc.inline.segments import layout
from tabloc.inline.tags import partners
from tabloc.memory.entries import Entry, Import, imports_of
from tabloc.memory.shapes import stands_for_text
from tabloc.model.blocks import Block
from tabloc.model.locales import locale_name, same_language
from tabloc.model.runs import Choice, Code, Runs, dump_runs
from tabloc.store.database import Database

_AS_TEXT = frozenset({"printf", "brace", "icu", "mustache", "ruby", "tag", "url"})
_WRAPPED = re.compile(r"<(bpt|ept|ph|it|ut)\b[^>]*?(?:/>|>(.*)</\1>)", re.DOTALL).fullmatch


class Tmx(NamedTuple):
    name: str
    source_locale: str
    units: list[tuple[tuple[str, str, str], dict[str, str]]]
    """The source, key and note of each, and its targets by locale. Texts are as they are stored."""
    machine: int
    """How many translations were left out because a machine made them."""


async def read_tmx(data: bytes, name: str, source_locale: str) -> Tmx:
    document = read_document(data, ReadOptions(name, source_locale), "tmx")
    own = document.source_locale or source_locale
    if not same_language(own, source_locale):
        raise FormatError(f"this memory has no texts in {locale_name(source_locale)}", path=name)
    units = []
    machine = 0
    for block in document.blocks:
        found = {code: t[block.id] for code, t in document.found.items() if code and block.id in t}
        machine += sum(target.machine for target in found.values())
        targets = {
            locale: dump_runs(target.runs)
            for locale, target in found.items()
            if has_text(target.runs) and not target.machine
        }
        if targets:
            units.append(((dump_runs(block.source), _key(block), block.note), targets))
        if tired():
            await breathe()
    if not units:
        raise FormatError("this memory holds no translations by people", path=name)
    return Tmx(name, own, units, machine)


def _key(block: Block) -> str:
    """Most tools just number their units."""
    return "" if block.name.isdecimal() else block.name


def store_tmx(database: Database, tmx: Tmx) -> None:
    """It takes the place of an earlier import of the same name and languages."""
    counts = Counter(locale for _, targets in tmx.units for locale in targets)
    with database.transaction() as connection:
        for old in imports_of(database):
            if old.name == tmx.name and old.counts.keys() <= counts.keys():
                remove_import(database, old.id)
        file = connection.execute(
            "INSERT INTO memory_files VALUES (NULL, ?, ?, ?)",
            (tmx.name, tmx.source_locale, json.dumps(counts)),
        ).lastrowid
        (first,) = connection.execute(
            "SELECT coalesce(max(id), 0) + 1 FROM memory_units"
        ).fetchone()
        labels = {locale: database.labels.intern(locale) for locale in counts}
        connection.executemany(
            "INSERT INTO memory_units VALUES (?, ?, ?, ?, ?)",
            ((unit, file, *source) for unit, (source, _) in enumerate(tmx.units, first)),
        )
        connection.executemany(
            "INSERT INTO memory_targets VALUES (?, ?, ?)",
            (
                (unit, labels[locale], text)
                for unit, (_, targets) in enumerate(tmx.units, first)
                for locale, text in targets.items()
            ),
        )
        database.cache.pop(Import, None)


def remove_import(database: Database, import_id: int) -> None:
    with database.transaction() as connection:
        for statement in (
            "DELETE FROM memory_targets WHERE unit IN (SELECT id FROM memory_units WHERE file = ?)",
            "DELETE FROM memory_units WHERE file = ?",
            "DELETE FROM memory_files WHERE id = ?",
        ):
            connection.execute(statement, (import_id,))
        database.cache.pop(Import, None)


def write_tmx(units: Iterable[str], source_locale: str) -> bytes:
    header = (
        '<header creationtool="Tabloc" creationtoolversion="1" segtype="block" o-tmf="Tabloc"'
        f' adminlang="en" srclang="{escape_attribute(source_locale)}" datatype="plaintext"/>'
    )
    start = ('<?xml version="1.0" encoding="UTF-8"?>', '<tmx version="1.4">', header, "<body>")
    return "\n".join((*start, *units, "</body>", "</tmx>", "")).encode()


def units_of(entry: Entry) -> Iterator[str]:
    """The entry as `<tu>` elements. TMX has no plurals, so each form is one."""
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
        yield f"<tu{key}>{note}{plural}{variants}\n</tu>"


def _flat_pairs(entry: Entry) -> list[tuple[Runs, Runs, str]]:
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
