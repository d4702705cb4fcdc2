"""One key's entries on a line of the lock. Those that differ only in their stamp form a group."""

import re
from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

from tabloc.model.targets import Maker
from tabloc.repository.lock.fields import (
    LITERAL,
    literal,
    packed,
    packed_stamps,
    quoted,
    unescaped,
    unpacked,
    unpacked_stamps,
    unquoted,
)
from tabloc.tracking.ledger import FALLBACK, LedgerEntry, Place

_MAKERS = {FALLBACK, *Maker}
_BEFORE_THE_FIRST = (LITERAL, LITERAL, str(Maker.PERSON), LITERAL, LITERAL)
"""Source, details, maker, recipe and flags. A group leaves out what the one before it has said."""
_FLAG_START = "'"
_STAMP_DIGITS = 8
_PACKED = 5
_each_stamp = re.compile(f".{{1,{_PACKED}}}").findall
_STAMP = re.compile("[0-9a-f]{8}")

_Shared = tuple[str, str, str, str, tuple[str, ...]]
_Stamps = dict[int, str]
"""By the number of the language in the heading."""


def entries_field(entries: Iterable[tuple[int, LedgerEntry]], languages: int) -> str:
    """Each entry comes with the number of its language in the heading."""
    alike: dict[_Shared, set[tuple[int, str]]] = defaultdict(set)
    for index, (_, source, target, recipe, maker, flags, details) in entries:
        alike[source, details, maker, recipe, flags].add((index, target))
    groups = []
    before: Sequence[str] = _BEFORE_THE_FIRST
    for shared in sorted(alike):
        source, details, maker, recipe, flags = shared
        now = packed(source), packed(details), quoted(maker), packed(recipe), _flags_field(flags)
        for stamps, indexes in _stamp_fields(alike[shared]):
            mask = "" if len(indexes) == languages else _mask(indexes)
            groups.append(f"{stamps},{mask},{_news(now, before)}".rstrip(","))
            before = now
    return " ".join(groups)


def _news(now: Sequence[str], before: Sequence[str]) -> str:
    return ",".join([new if new != old else "" for new, old in zip(now, before, strict=True)])


def _flags_field(flags: Sequence[str]) -> str:
    return "".join([_FLAG_START + quoted(flag, "=") for flag in flags]) if flags else LITERAL


def _stamp_fields(members: set[tuple[int, str]]) -> list[tuple[str, Collection[int]]]:
    """More than one only where a merge has left a language several stamps, or one is unusual."""
    fields: list[tuple[str, Collection[int]]] = []
    layers: list[_Stamps] = []
    for index, stamp in sorted(members):
        if not _STAMP.fullmatch(stamp):
            fields.append((literal(stamp), [index]))
            continue
        for layer in layers:
            if index not in layer:
                layer[index] = stamp
                break
        else:
            layers.append({index: stamp})
    return fields + [(packed_stamps(layer.values()), layer) for layer in layers]


def _mask(indexes: Collection[int]) -> str:
    bits = sum(1 << index for index in indexes)
    return packed(bits.to_bytes((bits.bit_length() + 7) // 8).hex())


def read_entries(
    field: str, key: str, places: Sequence[Place], unwanted: Container[Place] = ()
) -> list[tuple[Place, LedgerEntry]]:
    """Raises `ValueError` if the field is damaged."""
    entries: list[tuple[Place, LedgerEntry]] = []
    for own, stamps, shared in _groups(field, places):
        source, details, recipe = unpacked(shared[0]), unpacked(shared[1]), unpacked(shared[3])
        maker, flags = unquoted(shared[2]), _read_flags(shared[4])
        _check(source, maker)
        if stamps.startswith(LITERAL):
            targets = [unpacked(stamps)]
        elif unwanted and len(stamps) == _PACKED * len(own):
            wanted = [index for index, place in enumerate(own) if place not in unwanted]
            own, spelled = [own[index] for index in wanted], _each_stamp(stamps)
            targets = unpacked_stamps("".join([spelled[index] for index in wanted]))
        else:
            targets = unpacked_stamps(stamps)
        for place, stamp in zip(own, targets, strict=True):
            if place not in unwanted:
                entry = LedgerEntry(key, source, stamp, recipe, maker, flags, details)
                entries.append((place, entry))
    return entries


def spell_entries(
    field: str, key: str, places: Sequence[Place], into: Mapping[Place, list[str]]
) -> None:
    """Adds all that a line says of each place, without decoding it."""
    for own, stamps, shared in _groups(field, places):
        said = f"\t{key}\t{shared}\n"
        spelled = [stamps] if stamps.startswith(LITERAL) else _each_stamp(stamps)
        for place, stamp in zip(own, spelled, strict=True):
            into[place].append(stamp + said)


def _groups(
    field: str, places: Sequence[Place]
) -> Iterator[tuple[Sequence[Place], str, list[str]]]:
    shared = list(_BEFORE_THE_FIRST)
    for group in field.split(" "):
        stamps, mask, *news = group.split(",") if "," in group else (group, "")
        if len(news) > len(shared):
            raise ValueError(group)
        for index, new in enumerate(news):
            shared[index] = new or shared[index]
        yield _masked(places, mask) if mask else places, stamps, shared


@lru_cache(maxsize=256)
def _read_flags(field: str) -> tuple[str, ...]:
    return tuple(unquoted(flag) for flag in field.split(_FLAG_START) if flag)


def _masked(places: Sequence[Place], mask: str) -> Sequence[Place]:
    bits = int(unpacked(mask), 16)
    if not 0 < bits < 1 << len(places):
        raise ValueError(mask)
    return [place for index, place in enumerate(places) if bits >> index & 1]


def _check(source: str, maker: str) -> None:
    if not source or maker.partition(":")[0] not in _MAKERS:
        raise ValueError(maker)


def read_version_1_line(fields: Sequence[str]) -> tuple[Place, LedgerEntry]:
    """It holds one entry, with a longer stamp."""
    path, locale, key, source, target, recipe, maker, *rest = map(unescaped, fields)
    _check(source, maker)
    if len(rest) > 1 or not (path and locale and target):
        raise ValueError(path)
    stamp = target[:_STAMP_DIGITS]
    if key.startswith("~") and source == target:  # Regrouped prose is its own source.
        source = stamp
    flags = tuple("".join(rest).split())
    return (path, locale), LedgerEntry(key, source, stamp, recipe, maker, flags)
