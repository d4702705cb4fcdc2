"""`tabloc.lock`: the ledger as a text file. docs/repositories.md has the format.

A key's line holds its entries in all languages, and names a heading that lists those languages.
Git must be able to mix two branches' lines at will, so:

- No line depends on its position, and a heading is named by a hash of what it lists.
- A heading ends in a checksum of the lines below it. A commit that adds a line therefore adds its
  heading too, and a merge or a cherry-pick cannot bring the one without the other.
- A heading is repeated every few keys, so that changes to distant keys do not conflict.
"""

import re
import zlib
from base64 import urlsafe_b64encode
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from hashlib import sha256
from typing import NamedTuple

from tabloc.errors import FormatError
from tabloc.formats.registry import check_size_to_write
from tabloc.repository.folder import LOCK, as_text, size_limit
from tabloc.repository.lock.entries import entries_field, read_entries, read_version_1_line
from tabloc.repository.lock.fields import escaped, unescaped
from tabloc.repository.lock.places import PlacesByLanguage, by_pattern, read_places
from tabloc.tracking.ledger import Ledger, LedgerEntry, Place

VERSION = 2

_HEADER = ["# Written by Tabloc; commit it.", f"version {VERSION}"]
_VERSION_LINE = re.compile(r"^version (\d{1,9})\r*$", re.MULTILINE)
# GitHub merges without `merge=union`. Both sides of its conflict are the same union.
_IGNORED = re.compile(r"#|\s*$|version \d{1,9}$|([<=>|])\1{6}( |$)")
_ESTABLISHED, _ADDED = "@", "+"
_KEYS_FOR_A_HEADING = 16
_ESTABLISHED_FOR_ONE_ADDED = 4


class _Row(NamedTuple):
    number: int
    fields: list[str]

    @property
    def is_heading(self) -> bool:
        return len(self.fields) == 4 and self.fields[0].startswith((_ESTABLISHED, _ADDED))


def read_lock(data: bytes | None) -> Ledger:
    """Reads the lines of both versions, as a merge may have mixed them."""
    text = as_text(data or b"", LOCK)
    for version in _VERSION_LINE.finditer(text):
        if int(version[1]) > VERSION:
            number = text.count("\n", 0, version.start()) + 1
            raise FormatError("a newer Tabloc wrote it; update Tabloc to use it", number, LOCK)
    headings = _headings(text)
    lock: dict[Place, dict[LedgerEntry, None]] = defaultdict(dict)
    for row in _rows(text):
        try:
            for place, entry in _entries_of(row, headings):
                lock[place][entry] = None
        except ValueError:
            raise _damaged(row) from None
    return {place: list(entries) for place, entries in lock.items()}


def _rows(text: str) -> Iterator[_Row]:
    for number, line in enumerate(text.split("\n"), 1):
        if not _IGNORED.match(line := line.rstrip("\r")):
            yield _Row(number, line.split("\t"))


def _damaged(row: _Row) -> FormatError:
    cause = "this line is damaged; restore the file from git, or delete the line"
    return FormatError(cause, row.number, LOCK)


def _headings(text: str) -> dict[str, list[Place]]:
    """The places that each name lists."""
    headings: dict[str, list[Place]] = {}
    listed: dict[str, list[str]] = {}
    for row in _rows(text):
        if row.is_heading:
            name, fields = row.fields[0][1:], row.fields[1:3]
            if name not in headings:
                with suppress(ValueError):
                    headings[name], listed[name] = read_places(*fields), fields
            if listed.get(name) != fields:
                raise _damaged(row)
    return headings


def _entries_of(
    row: _Row, headings: Mapping[str, Sequence[Place]]
) -> list[tuple[Place, LedgerEntry]]:
    if row.is_heading:
        return []
    if len(row.fields) != 3:
        return [read_version_1_line(row.fields)]
    name, key, entries = row.fields
    if name not in headings:
        cause = "this line is damaged, or its heading is gone; restore the file from git"
        raise FormatError(cause, row.number, LOCK)
    return read_entries(entries, unescaped(key), headings[name])


def lock_data(lock: Mapping[Place, Sequence[LedgerEntry]], existing: bytes | None = None) -> bytes:
    """Keeps the line ends that git gave the `existing` file, and as many of its lines as it can."""
    established = _established(existing or b"")
    lines = list(_HEADER)
    for pattern, places in by_pattern(place for place, entries in lock.items() if entries).items():
        for mark, some in _apart_if_added(places, established).items():
            lines += _lines(mark, pattern, some, lock)
    newline = "\r\n" if b"\r\n" in (existing or b"")[:200] else "\n"
    data = newline.join([*lines, ""]).encode()
    check_size_to_write(LOCK, len(data), size_limit(LOCK))
    return data


def _established(existing: bytes) -> set[Place]:
    listed = re.findall(rb"\n@[^\t\n]*\t([^\t\n]*)\t([^\t\n]*)\t[^\t\n]*(?=\n)", existing)
    places: set[Place] = set()
    for pattern, languages in set(listed):
        with suppress(ValueError):
            places.update(read_places(pattern.decode(), languages.decode()))
    return places


def _apart_if_added(
    places: PlacesByLanguage, established: set[Place]
) -> dict[str, PlacesByLanguage]:
    """A few new languages get lines of their own, or each would change every line of the others."""
    old = {language: place for language, place in places.items() if place in established}
    new = {language: place for language, place in places.items() if place not in established}
    if new and len(new) * _ESTABLISHED_FOR_ONE_ADDED <= len(old):
        return {_ESTABLISHED: old, _ADDED: new}
    return {_ESTABLISHED: places}


def _lines(
    mark: str, pattern: str, places: PlacesByLanguage, lock: Mapping[Place, Sequence[LedgerEntry]]
) -> Iterator[str]:
    listed = f"{pattern}\t{' '.join(places)}"
    name = _digest(listed)[:7]
    by_key: dict[str, list[tuple[int, LedgerEntry]]] = defaultdict(list)
    for index, place in enumerate(places.values()):
        for entry in lock[place]:
            by_key[entry.key].append((index, entry))
    sections: list[list[str]] = []
    for key in sorted(by_key):
        field = escaped(key)
        if not sections or zlib.crc32(field.encode()) % _KEYS_FOR_A_HEADING == 0:
            sections.append([])
        sections[-1].append(f"{name}\t{field}\t{entries_field(by_key[key], len(places))}")
    for section in sections:
        yield f"{mark}{name}\t{listed}\t{_digest(''.join(section))[:5]}"
        yield from section


def _digest(text: str) -> str:
    return urlsafe_b64encode(sha256(text.encode()).digest()).decode()
