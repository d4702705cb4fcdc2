"""`tabloc.lock`: the ledger as a text file. docs/lock.md has the format.

A key's line holds its entries in all languages, and names a heading that lists those languages.
Git must be able to mix two branches' lines at will, so:

- No line depends on its position, and a heading is named by a hash of what it lists.
- A heading leaves the file only with all of its lines, which stand together below it. If another
  branch has added a line there, git sees a conflict, and the union keeps the heading too.
"""

import re
from base64 import urlsafe_b64encode
from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from functools import lru_cache
from hashlib import sha256
from itertools import pairwise
from typing import NamedTuple

from tabloc.errors import FormatError
from tabloc.formats.sizes import check_size_to_write
from tabloc.repository.folder import LOCK, as_text, size_limit
from tabloc.repository.lock.entries import (
    entries_field,
    read_entries,
    read_version_1_line,
    spell_entries,
)
from tabloc.repository.lock.fields import escaped, unescaped
from tabloc.repository.lock.places import PlacesByLanguage, by_pattern, read_places
from tabloc.tracking.ledger import Ledger, LedgerEntry, Place

VERSION = 2

_HEADER = ["# Written by Tabloc; commit it.", f"version {VERSION}"]
_VERSION_LINE = re.compile(r"^version (\d{1,9})\r*$", re.MULTILINE)
# GitHub merges without `merge=union`. Both sides of its conflict are the same union.
_IGNORED = re.compile(r"#|\s*$|version \d{1,9}$|([<=>|])\1{6}( |$)")
_ESTABLISHED, _ADDED = "@", "+"
_HEADING = re.compile(r"[@+](?P<name>[^\t]*)\t(?P<listed>[^\t]*\t[^\t\r]*)\r*$")
_ESTABLISHED_FOR_ONE_ADDED = 4


class _Section(NamedTuple):
    """A heading's places, and the lines that name it."""

    places: list[Place]
    lines: list[str]


def read_lock(data: bytes | None, is_wanted: Callable[[Place], bool] | None = None) -> Ledger:
    """Reads the lines of both versions, as a merge may have mixed them."""
    text = as_text(data or b"", LOCK)
    for version in _VERSION_LINE.finditer(text):
        if int(version[1]) > VERSION:
            number = text.count("\n", 0, version.start()) + 1
            raise FormatError("a newer Tabloc wrote it; update Tabloc to use it", number, LOCK)
    lines = text.split("\n")
    headings = _headings(lines)
    unwanted = {p for places in headings.values() for p in places if is_wanted and not is_wanted(p)}
    skipped = {name for name, places in headings.items() if unwanted and unwanted >= {*places}}
    lock: dict[Place, dict[LedgerEntry, None]] = defaultdict(dict)
    for number, line in enumerate(lines, 1):
        if _IGNORED.match(line := line.rstrip("\r")) or _HEADING.match(line):
            continue
        if skipped and line.partition("\t")[0] in skipped:
            continue
        try:
            for place, entry in _entries_of(line.split("\t"), headings, unwanted):
                lock[place][entry] = None
        except KeyError:
            cause = "this line is damaged, or its heading is gone; restore the file from git"
            raise FormatError(cause, number, LOCK) from None
        except ValueError:
            raise _damaged(number) from None
    return {
        place: list(entries) for place, entries in lock.items() if not is_wanted or is_wanted(place)
    }


@lru_cache(maxsize=1)
def place_digests(data: bytes | None) -> Mapping[Place, str]:
    """Of each place's entries. None at all unless every line is as Tabloc would place it."""
    said: dict[Place, list[str]] = defaultdict(list)
    try:
        for places, lines in _sections(data).values():
            fields = [line.split("\t") for line in lines]
            if not all(a < b for a, b in pairwise(unescaped(key) for _, key, _ in fields)):
                return {}
            for _, key, entries in fields:
                spell_entries(entries, key, places, said)
    except (FormatError, ValueError):
        return {}  # Reading it says what is wrong.
    return {place: sha256("".join(own).encode()).hexdigest() for place, own in said.items()}


def _sections(data: bytes | None) -> dict[str, _Section]:
    lines = as_text(data or b"", LOCK).split("\n")
    sections = {name: _Section(places, []) for name, places in _headings(lines).items()}
    for line in lines:
        if not (_IGNORED.match(line := line.rstrip("\r")) or _HEADING.match(line)):
            name = line.partition("\t")[0]
            if name not in sections or line.count("\t") != 2:
                return {}
            sections[name].lines.append(line)
    return sections


def _damaged(number: int) -> FormatError:
    cause = "this line is damaged; restore the file from git"
    return FormatError(cause, number, LOCK)


def _headings(lines: Sequence[str]) -> dict[str, list[Place]]:
    """The places that each name lists."""
    headings: dict[str, list[Place]] = {}
    for number, heading in enumerate(map(_HEADING.match, lines), 1):
        if heading:
            try:
                headings[heading["name"]] = _places_of(heading)
            except ValueError:
                raise _damaged(number) from None
    return headings


def _places_of(heading: re.Match[str]) -> list[Place]:
    if heading["name"] != _name_of(heading["listed"]):
        raise ValueError(heading[0])
    return read_places(*heading["listed"].split("\t"))


def _entries_of(
    fields: Sequence[str], headings: Mapping[str, Sequence[Place]], unwanted: Container[Place] = ()
) -> list[tuple[Place, LedgerEntry]]:
    if len(fields) != 3:
        return [read_version_1_line(fields)]
    name, key, entries = fields
    return read_entries(entries, unescaped(key), headings[name], unwanted)


def lock_data(
    lock: Mapping[Place, Sequence[LedgerEntry]],
    existing: bytes | None = None,
    unread: Set[Place] = frozenset(),
    as_read: Mapping[Place, Sequence[LedgerEntry]] | None = None,
) -> bytes:
    """Keeps the line ends that git gave the `existing` file, and as many of its lines as it can.

    With what the others were `as_read`, only the lines that differ are made again, and `unread`
    places keep the entries that they have. That is for a file that has `place_digests`.
    """
    sections = {} if as_read is None else _sections(existing)
    kept = [place for places, _ in sections.values() for place in places if place in unread]
    established = _established(existing or b"")
    lines = list(_HEADER)
    held = [place for place, entries in lock.items() if entries]
    for pattern, places in by_pattern([*held, *kept]).items():
        for mark, some in _apart_if_added(places, established).items():
            listed = f"{pattern}\t{' '.join(some)}"
            name = _name_of(listed)
            lines.append(f"{mark}{name}\t{listed}")
            if as_read is not None and name in sections:
                lines += _revised(name, sections[name], lock, as_read, unread)
            elif unread.isdisjoint(some.values()):
                lines += _lines(name, some, lock)
            else:  # They come under another heading now.
                old = read_lock(existing)
                return lock_data({**lock, **{p: old[p] for p in kept if p in old}}, existing)
    newline = "\r\n" if b"\r\n" in (existing or b"")[:200] else "\n"
    data = newline.join([*lines, ""]).encode()
    check_size_to_write(LOCK, len(data), size_limit(LOCK))
    return data


def _established(existing: bytes) -> set[Place]:
    lines = (line for line in existing.split(b"\n") if line.startswith(_ESTABLISHED.encode()))
    headings = filter(None, (_HEADING.match(line.decode(errors="replace")) for line in lines))
    places: set[Place] = set()
    for heading in headings:
        with suppress(ValueError):
            places.update(_places_of(heading))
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
    name: str, places: PlacesByLanguage, lock: Mapping[Place, Sequence[LedgerEntry]]
) -> Iterator[str]:
    by_key: dict[str, list[tuple[int, LedgerEntry]]] = defaultdict(list)
    for index, place in enumerate(places.values()):
        for entry in lock[place]:
            by_key[entry.key].append((index, entry))
    for key in sorted(by_key):
        yield f"{name}\t{escaped(key)}\t{entries_field(by_key[key], len(places))}"


def _revised(
    name: str,
    section: _Section,
    lock: Mapping[Place, Sequence[LedgerEntry]],
    as_read: Mapping[Place, Sequence[LedgerEntry]],
    unread: Set[Place],
) -> list[str]:
    places = section.places
    read = {place: number for number, place in enumerate(places) if place not in unread}
    changed: dict[str, list[tuple[int, LedgerEntry]]] = {
        entry.key: []
        for place in read
        if lock[place] != as_read.get(place)
        for entry in set(lock[place]).symmetric_difference(as_read.get(place, ()))
    }
    if not changed:
        return section.lines
    for place, number in read.items():
        for entry in (entry for entry in lock[place] if entry.key in changed):
            changed[entry.key].append((number, entry))
    lines = {unescaped(line.split("\t")[1]): line for line in section.lines}
    for key, entries in changed.items():
        if old := lines.pop(key, None):
            kept = read_entries(old.rpartition("\t")[2], key, places, read)
            entries += ((places.index(place), entry) for place, entry in kept)
        if entries:
            lines[key] = f"{name}\t{escaped(key)}\t{entries_field(entries, len(places))}"
    return [lines[key] for key in sorted(lines)]


def _name_of(listed: str) -> str:
    return urlsafe_b64encode(sha256(listed.encode()).digest()).decode()[:7]
