"""Lists: an item's id is its index, so the items of a translation have to follow their texts.

Everything is worked out from hashes, because a fresh clone has no old source to read.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from tabloc.formats.base import Document, Found, ItemOrder
from tabloc.model.blocks import Block
from tabloc.model.targets import Maker, Status
from tabloc.tracking.ledger import REMOVED, LedgerEntry, likeliest, stamp_of
from tabloc.tracking.matching import gaps, pair_equal

_INDEX = re.compile(r"(?<![^.\[])\d{1,7}(?![^.\]])", re.ASCII)
_PLACED_FOR = "item"
"""A flag with the hash of the source that a stale text stood beside when it was last written."""

_T = TypeVar("_T")
_Items = list[list[tuple[str, _T]]]
"""What belongs to each item of a list, with what follows the index in its key."""
_Pairs = list[int | None]


def _places(key: str, prefixes: Collection[str]) -> Iterator[tuple[str, int, str]]:
    """For each list that a key is in, from the outermost: its prefix, the index and the rest."""
    for index in _INDEX.finditer(key) if prefixes else ():
        if (prefix := key[: index.start()]) in prefixes:
            yield prefix, int(index[0]), key[index.end() :]


def is_listed(key: str, prefixes: Collection[str]) -> bool:
    return any(_places(key, prefixes))


def _levels(document: Document) -> list[dict[str, int]]:
    """The lists by depth. An inner one has its ids only once the outer one is in order."""
    levels: dict[int, dict[str, int]] = defaultdict(dict)
    for prefix, length in document.lists.items():
        levels[len(list(_places(prefix, document.lists)))][prefix] = length
    return [levels[depth] for depth in sorted(levels)]


def _items(keyed: Iterable[tuple[str, _T]], prefixes: Collection[str]) -> dict[str, _Items[_T]]:
    lists: dict[str, _Items[_T]] = {prefix: [] for prefix in prefixes}
    for key, value in keyed:
        for prefix, index, rest in _places(key, prefixes):
            items = lists[prefix]
            items += ([] for _ in range(len(items), index + 1))
            items[index].append((rest, value))
    return lists


def _source_items(document: Document, level: Mapping[str, int]) -> dict[str, list[set[str]]]:
    lists = _items(((block.id, block.hash) for block in document.blocks), level)
    return {
        prefix: [{each for _, each in item} for item in items]
        + [set() for _ in range(len(items), level[prefix])]
        for prefix, items in lists.items()
    }


def _pair_alike(old: Sequence[set[str] | None], new: Sequence[set[str]]) -> _Pairs:
    """For each new item, the old one with the same hashes, or else with half of its own."""
    pairs = pair_equal(
        ["?" if item is None else " ".join(sorted(item)) for item in old],
        [" ".join(sorted(item)) for item in new],
    )
    counts = [Counter(each for item in side for each in item or ()) for side in (old, new)]
    owners = {each: at for at, item in enumerate(old) for each in item or ()}
    taken = set(pairs)
    for index, item in enumerate(new):
        shared = Counter(owners[h] for h in sorted(item) if counts[0][h] == counts[1][h] == 1)
        for at, _ in shared.most_common(1) if pairs[index] is None else ():
            theirs = old[at] or set()
            if at not in taken and 2 * len(item & theirs) >= min(len(item), len(theirs)):
                pairs[index] = at
                taken.add(at)
    return pairs


def pair_items(
    old: Sequence[set[str] | None], new: Sequence[set[str]], removed: Collection[int] = ()
) -> _Pairs:
    """For each of the source's items, the old one that it is a version of.

    An item is the hashes of its sources, or None if a person added it to the translation. Between
    the same neighbours, as many old items as new ones were reworded. Where the numbers differ,
    nothing says which, except that a list usually grows at its end.
    """
    pairs = _pair_alike(old, new)
    for new_gap, old_gap in list(gaps(pairs, len(old))):
        free = [at for at in old_gap if at not in removed]
        added = [at for at in free if old[at] is None]
        is_end = new_gap.stop == len(new) and (len(free) < len(new_gap) or added == free)
        following = pairs[new_gap.stop] if new_gap.stop < len(new) else len(old)
        # An item that returns from the end of the list is nobody's neighbour.
        is_between = old_gap.stop == following or (
            new_gap.stop == len(new) and old_gap.stop in removed
        )
        if not is_between or len(free) != len(new_gap) == len(added):
            free = added
        if is_end or len(free) == len(new_gap):
            for index, at in zip(new_gap, free, strict=False):
                pairs[index] = at
    return pairs


def followed_ids(old: Sequence[Block], document: Document) -> list[str | None]:
    """The id that each block of the source's last version has now, or None if its item is gone."""
    ids: list[str | None] = [block.id for block in old]
    for level in _levels(document):
        lists = _items(((key, number) for number, key in enumerate(ids) if key), level)
        for prefix, sources in _source_items(document, level).items():
            items = lists[prefix]
            hashes = [{old[number].hash for _, number in item} for item in items]
            pairs = pair_items(hashes, sources)
            places = {at: index for index, at in enumerate(pairs)}
            for at, item in enumerate(items):
                for rest, number in item:
                    ids[number] = f"{prefix}{places[at]}{rest}" if at in places else None
    return ids


def with_place(entry: LedgerEntry, block: Block) -> LedgerEntry:
    """A reworded item's text may await review for long, and must follow its item meanwhile."""
    flags = tuple(flag for flag in entry.flags if not flag.startswith(f"{_PLACED_FOR}="))
    note = (f"{_PLACED_FOR}={block.hash}",) * (entry.source != block.hash)
    return entry._replace(flags=flags + note)


def _source_of(entry: LedgerEntry) -> str:
    return entry.value(_PLACED_FOR) or entry.source


class _HeldItem(NamedTuple):
    """An item of a translation's list."""

    texts: dict[str, Found]
    entries: list[tuple[str, LedgerEntry]]
    is_known: bool
    """False if a person added it."""
    is_older: bool
    """It stands where it did in another version of the file than the ledger's."""

    def entry_of(self, rest: str) -> LedgerEntry | None:
        stamp = stamp_of(self.texts[rest])
        return likeliest([n for _, n in self.entries if n.target == stamp], "")

    @property
    def sources(self) -> set[str] | None:
        return {_source_of(entry) for _, entry in self.entries} if self.is_known else None

    @property
    def is_by_person(self) -> bool:
        return any(entry is None or entry.by_person for entry in map(self.entry_of, self.texts))

    @property
    def was_removed(self) -> bool:
        return _was_removed(self.entries)


def _was_removed(entries: list[tuple[str, LedgerEntry]]) -> bool:
    return bool(entries) and all(REMOVED in n.flags or n.is_moved for _, n in entries)


@dataclass(slots=True)
class Arrangement:
    """A translation with each item at its source's index, and the ledger's entries to match."""

    data: bytes
    entries: list[LedgerEntry]
    is_rekeyed: bool = False
    """Whether some list was not as the ledger had it, even if it had been put right by hand."""
    dropped: list[tuple[LedgerEntry, Found]] = field(default_factory=list)
    """A machine's texts of removed items, which may have gone to another key."""


def arranged(
    document: Document,
    data: bytes,
    locale: str,
    entries: list[LedgerEntry],
    remembered: Sequence[LedgerEntry] = (),
) -> Arrangement:
    """`remembered` are the database's entries, for a file of another age than its ledger."""
    result = Arrangement(data, entries)
    for level in _levels(document):
        sources = _source_items(document, level)
        known = _items(((entry.key, entry) for entry in result.entries), level)
        recalled = _items(((entry.key, entry) for entry in remembered), level)
        orders: dict[str, ItemOrder] = {}
        new_entries: dict[str, list[LedgerEntry]] = {}
        for prefix, texts in document.read_lists(result.data, locale).items():
            if prefix not in level:
                continue
            ledger = _narrowed(known[prefix], texts)
            held = _identified(texts, ledger, recalled[prefix])
            if not any(item.entries for item in held):
                if document.has_whole_lists and len(held) != level[prefix]:
                    new_entries[prefix] = _as_drafts(document, prefix, texts)
            elif _is_persons_order(held, ledger, sources[prefix]):
                new_entries[prefix] = [entry for item in ledger for _, entry in item]
            else:
                order = _order(held, sources[prefix])
                new_entries[prefix] = list(_rekeyed(prefix, held, order, level[prefix]))
                result.is_rekeyed = True
                if order != list(range(len(held))):
                    orders[prefix] = order
                    result.dropped += _dropped(held, order)
        others = [entry for entry in result.entries if not is_listed(entry.key, new_entries)]
        result.entries = others + [entry for each in new_entries.values() for entry in each]
        if orders:
            result.data = document.reorder_lists(result.data, locale, orders)
            result.entries += _stand_ins(document, result.data, locale, orders)
    return result


def _narrowed(ledger: _Items[LedgerEntry], texts: list[dict[str, Found]]) -> _Items[LedgerEntry]:
    """A merge, or a write that was cut short, leaves the entries of two orders side by side."""
    # Version 1 stamped the items of an Android array of the wrong length as drafts.
    held = (found for item in texts for found in item.values())
    plain = {stamp_of(found._replace(draft=True)): stamp_of(found) for found in held}
    narrowed = []
    for index, item in enumerate(ledger):
        item = [(rest, n._replace(target=plain.get(n.target, n.target))) for rest, n in item]
        own = texts[index] if index < len(texts) else {}
        fitting = [(r, n) for r, n in item if r in own and n.target == stamp_of(own[r])]
        is_whole = fitting and {rest for rest, _ in fitting} == own.keys()
        settled = {rest for rest, _ in fitting}
        narrowed.append(fitting + [(r, n) for r, n in item if r not in settled and not is_whole])
    return narrowed


def _identified(
    texts: list[dict[str, Found]], ledger: _Items[LedgerEntry], recalled: _Items[LedgerEntry]
) -> list[_HeldItem]:
    """By its stamps wherever it stands, or else as an edit of what stood between its neighbours."""
    stamps = [set(map(stamp_of, item.values())) for item in texts]
    pairs = _pair_alike([{entry.target for _, entry in item} for item in ledger], stamps)
    by_stamp = set(pairs) - {None}
    for new_gap, old_gap in list(gaps(pairs, len(ledger))):
        if len(new_gap) == len(old_gap):
            pairs[new_gap.start : new_gap.stop] = old_gap
    held = []
    for index, (item, at) in enumerate(zip(texts, pairs, strict=True)):
        entries = [] if at is None else ledger[at]
        earlier = recalled[index] if index < len(recalled) else []
        earlier = [(rest, entry) for rest, entry in earlier if entry.target in stamps[index]]
        if earlier and at not in by_stamp:
            entries = earlier
        is_older = bool(earlier) and at != index
        held.append(_HeldItem(item, entries, bool(entries) or not item, is_older))
    return held


def _is_persons_order(
    held: list[_HeldItem], ledger: _Items[LedgerEntry], sources: list[set[str]]
) -> bool:
    """While the source's items stay where they were, a full list is as a person wants it.

    They may have mended a list that was adopted out of step.
    """
    live = [{_source_of(n) for _, n in item} for item in ledger if not _was_removed(item)]
    extra = held[len(sources) :]
    if len(held) < len(sources) or not all(i.was_removed and i.is_by_person for i in extra):
        return False
    if any(item.was_removed or item.is_older for item in held[: len(sources)]):
        return False
    pairs = pair_items(live, sources)
    return len(live) <= len(sources) and pairs[: len(live)] == list(range(len(live)))


def _order(held: list[_HeldItem], sources: list[set[str]]) -> _Pairs:
    removed = {at for at, item in enumerate(held) if item.was_removed}
    order = pair_items([item.sources for item in held], sources, removed)
    textless = [index for index, item in enumerate(sources) if not item]
    if textless and order != list(range(len(held))) + [None] * (len(sources) - len(held)):
        # Nothing tells numbers or references apart, so they are taken from the source again.
        is_same = len(textless) == sum(not item.texts for item in held)
        for index in () if is_same else textless:
            if (at := order[index]) is not None and not held[at].texts:
                order[index] = None
    placed = set(order)
    order += (at for at, item in enumerate(held) if at not in placed and item.is_by_person)
    # Missing items at the end shift nothing.
    while order and order[-1] is None and sources[len(order) - 1]:
        order.pop()
    return order


def _rekeyed(
    prefix: str, held: list[_HeldItem], order: _Pairs, length: int
) -> Iterator[LedgerEntry]:
    for index, at in enumerate(order):
        if at is None:
            continue
        item = held[at]
        if index < length:
            for rest, entry in item.entries:
                entry = entry.left_behind() if item.was_removed else entry
                yield entry._replace(key=f"{prefix}{index}{rest}")
            continue
        sources = {rest: entry.source for rest, entry in item.entries}
        for rest, found in item.texts.items():
            stamp = stamp_of(found)
            by_hand = LedgerEntry("", sources.get(rest, stamp), stamp, "", Maker.PERSON.value)
            entry = item.entry_of(rest) or by_hand
            # A successor is looked for before it is flagged; an item with no source has none.
            entry = entry if rest in sources else entry.left_behind(REMOVED)
            yield entry._replace(key=f"{prefix}{index}{rest}")


def _dropped(held: list[_HeldItem], order: _Pairs) -> Iterator[tuple[LedgerEntry, Found]]:
    kept = set(order)
    for item in (item for at, item in enumerate(held) if at not in kept):
        for rest, found in item.texts.items():
            if entry := item.entry_of(rest):
                yield entry, found


def _stand_ins(
    document: Document, data: bytes, locale: str, orders: Mapping[str, ItemOrder]
) -> Iterator[LedgerEntry]:
    """The source's words, which hold the place of an item until it is translated."""
    held = document.read_translation(data, locale)
    for block in document.blocks:
        for prefix, index, _ in _places(block.id, orders):
            if block.id in held and orders[prefix][index] is None:
                yield LedgerEntry(block.id, block.hash, stamp_of(held[block.id]))


def _as_drafts(document: Document, prefix: str, texts: list[dict[str, Found]]) -> list[LedgerEntry]:
    """Nothing is known of this list, and it may not line up with its source."""
    held = {f"{prefix}{at}{rest}": n for at, item in enumerate(texts) for rest, n in item.items()}
    flags = (Status.DRAFT.value,)
    return [
        LedgerEntry(block.id, block.hash, stamp_of(held[block.id]), "", Maker.PERSON.value, flags)
        for block in document.blocks
        if block.id in held
    ]
