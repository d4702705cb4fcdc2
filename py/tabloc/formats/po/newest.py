"""Which messages are live where gettext has no template, and a catalogue stands in for one.

An extractor rewrites only the catalogues that it is run for, and stamps each with the
POT-Creation-Date. Tabloc never changes that date, so its own writing cannot change the answer.
"""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from tabloc.errors import FormatError
from tabloc.formats.po.catalog import Catalog, PoEntry
from tabloc.formats.po.header import NEVER, Header, declare_utf8
from tabloc.formats.po.plurals import usual_forms
from tabloc.formats.po.writer import Edits
from tabloc.formats.text import spliced
from tabloc.model.locales import same_language

_has_reference = re.compile(r"(?m)^#:").search


class Refreshed(NamedTuple):
    data: bytes
    newest: str = ""
    """The path of the catalogue that it follows, if that changed its messages."""


class _Extraction(NamedTuple):
    path: str
    catalog: Catalog
    date: datetime


def refreshed(data: bytes, source_locale: str, others: Mapping[str, bytes]) -> Refreshed:
    """The source catalogue as if it had been extracted together with the newest of the `others`."""
    source = Catalog(data)
    header, own = Header(source), _live(source)
    rivals = [] if header.is_lingui else _newest(others, header.extracted, len(own))
    is_outdated = bool(rivals) and NEVER < header.extracted < rivals[-1].date
    live: dict[str, PoEntry] = {}
    for rival in rivals:
        is_newer = NEVER < header.extracted < rival.date
        for key, entry in _live(rival.catalog).items():
            # Where dates do not tell, it must come from the code, and not be known to have left.
            if is_newer or (key not in source.by_key and _has_reference(entry.comments)):
                live.setdefault(key, entry)

    gone = own.keys() - live.keys() if is_outdated else set()
    is_in_source_language = same_language(header.locale or source_locale, source_locale)
    is_kept_by_hand = is_in_source_language and all(any(e.forms) for e in own.values())
    if is_kept_by_hand or all(_is_excerpt(rival.catalog, len(own)) for rival in rivals):
        gone = {key for key in gone if any(key in rival.catalog.by_key for rival in rivals)}

    edits = Edits(source, usual_forms(source_locale))
    offset = source.header.match.end() if source.header else 0
    for key, entry in live.items():
        old = source.by_key.get(key)
        if old and key in own and old.plural == entry.plural:
            offset = old.match.end()
            continue
        if old:
            edits.remove(old)
        strings = [""] * len(entry.forms)
        if old and old.plural == entry.plural:
            strings = old.forms
        edits.insert(offset, entry, strings, bool(old and "fuzzy" in old.flags), old)
    edits.retire([entry for entry in source.entries if entry.key in gone])
    newest = rivals[0].path if edits.splices else ""
    if rivals and header.extracted < rivals[0].date:
        edits.splices += header.dated_like(Header(rivals[0].catalog))
    if not edits.splices:
        return Refreshed(data)
    text = spliced(source.file.text, edits.splices)
    return Refreshed(source.file.written(text, declare_utf8).data, newest)


def _live(catalog: Catalog) -> dict[str, PoEntry]:
    return {key: entry for key, entry in catalog.by_key.items() if not entry.is_obsolete}


def _is_excerpt(catalog: Catalog, size: int) -> bool:
    """Such as an en_GB with a few spellings. What it lacks may well be live."""
    return 2 * len(catalog.by_key) < size


def _newest(others: Mapping[str, bytes], since: datetime, size: int) -> list[_Extraction]:
    """The newest first, down to the date of the first that is whole."""
    found = []
    for path, data in sorted(others.items()):
        with suppress(FormatError):  # Reading it as a translation says what is wrong with it.
            catalog = Catalog(data)
            found.append(_Extraction(path, catalog, Header(catalog).extracted))
    cut = max([since, *(one.date for one in found if not _is_excerpt(one.catalog, size))])
    return sorted((one for one in found if one.date >= cut), key=lambda o: o.date, reverse=True)
