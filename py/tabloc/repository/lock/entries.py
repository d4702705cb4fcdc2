"""One key's entries on a line of the lock. Those that differ only in their stamp form a group."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, count

from tabloc.model.targets import Maker
from tabloc.repository.lock.fields import (
    LITERAL,
    literal,
    packed,
    quoted,
    unescaped,
    unpacked,
    unquoted,
)
from tabloc.tracking.ledger import FALLBACK, LedgerEntry, Place

_MAKERS = {FALLBACK, *Maker}
_BEFORE_THE_FIRST = (LITERAL, LITERAL, str(Maker.PERSON), LITERAL, LITERAL)
"""Source, details, maker, recipe and flags. A group leaves out what the one before it has said."""
_FLAG_START = "'"
_STAMP_DIGITS = 8
_HEX_DIGITS = "0123456789abcdef"

_Shared = tuple[str, str, str, str, tuple[str, ...]]
_Stamps = dict[int, str]
"""By the number of the language in the heading."""


def entries_field(entries: Iterable[tuple[int, LedgerEntry]], languages: int) -> str:
    """Each entry comes with the number of its language in the heading."""
    alike: dict[_Shared, set[tuple[int, str]]] = defaultdict(set)
    for index, entry in entries:
        shared = entry.source, entry.details, entry.maker, entry.recipe, entry.flags
        alike[shared].add((index, entry.target))
    groups = []
    before: Sequence[str] = _BEFORE_THE_FIRST
    for (source, details, maker, recipe, flags), members in sorted(alike.items()):
        words = "".join(_FLAG_START + quoted(flag, "=") for flag in flags) or LITERAL
        now = packed(source), packed(details), quoted(maker), packed(recipe), words
        for stamps, indexes in _stamp_fields(members):
            news = (new if new != old else "" for new, old in zip(now, before, strict=True))
            groups.append(",".join([stamps, _mask(indexes, languages), *news]).rstrip(","))
            before = now
    return " ".join(groups)


def _stamp_fields(members: set[tuple[int, str]]) -> Iterator[tuple[str, list[int]]]:
    """More than one only where a merge has left a language several stamps, or one is unusual."""
    layers: list[_Stamps] = []
    for index, stamp in sorted(members):
        if len(stamp) != _STAMP_DIGITS or stamp.strip(_HEX_DIGITS):
            yield literal(stamp), [index]
            continue
        for layer in layers:
            if index not in layer:
                layer[index] = stamp
                break
        else:
            layers.append({index: stamp})
    for layer in layers:
        yield packed("".join(layer.values())), list(layer)


def _mask(indexes: Sequence[int], languages: int) -> str:
    if len(indexes) == languages:
        return ""
    bits = sum(1 << index for index in indexes)
    return packed(bits.to_bytes((bits.bit_length() + 7) // 8).hex())


def read_entries(field: str, key: str, places: Sequence[Place]) -> list[tuple[Place, LedgerEntry]]:
    """Raises `ValueError` if the field is damaged."""
    entries: list[tuple[Place, LedgerEntry]] = []
    shared = list(_BEFORE_THE_FIRST)
    for group in field.split(" "):
        stamps, mask, *news = group.split(",") if "," in group else (group, "")
        if len(news) > len(shared):
            raise ValueError(group)
        shared[: len(news)] = (new or old for new, old in zip(news, shared, strict=False))
        source, details, recipe = map(unpacked, (*shared[:2], shared[3]))
        maker, flags = unquoted(shared[2]), _read_flags(shared[4])
        _check(source, maker)
        entries += (
            (place, LedgerEntry(key, source, stamp, recipe, maker, flags, details))
            for place, stamp in zip(_masked(places, mask), _read_stamps(stamps), strict=True)
        )
    return entries


def _read_flags(field: str) -> tuple[str, ...]:
    return tuple(unquoted(flag) for flag in field.split(_FLAG_START) if flag)


def _masked(places: Sequence[Place], mask: str) -> Sequence[Place]:
    if not mask:
        return places
    bits = int(unpacked(mask), 16)
    if bits >> len(places):
        raise ValueError(mask)
    return list(compress(places, (bits >> index & 1 for index in count())))


def _read_stamps(field: str) -> list[str]:
    digits = unpacked(field)
    if field.startswith(LITERAL):
        return [digits]
    if len(digits) % _STAMP_DIGITS:
        raise ValueError(field)
    return [digits[start : start + _STAMP_DIGITS] for start in range(0, len(digits), _STAMP_DIGITS)]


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
