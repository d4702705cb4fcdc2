"""Pairing a keyless translation with its source, from the ledger alone.

An entry names no position, or one new paragraph would change every entry below it. Its flags say
which text it came `after`, what the source was `like`, and what `layout` stood around it.
"""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from urllib.parse import quote, unquote

from tabloc.formats.base import Document, Found, Output
from tabloc.formats.keyless import KeylessDocument, RepeatedWords
from tabloc.formats.prose.document import ProseDocument
from tabloc.formats.registry import format_by_id, read_document
from tabloc.model.blocks import Block
from tabloc.model.runs import Runs, dump_runs, fingerprint, load_runs, spelled
from tabloc.tracking import keyless
from tabloc.tracking.ledger import PAGE, REGROUPED, LedgerEntry, by_key, likeliest, stamp_of
from tabloc.tracking.matching import align_rewritten
from tabloc.tracking.outline import frame_stamp
from tabloc.tracking.texts import FileText, TranslationFile, identified

_MARKER = "TablocText"
_WRAPPING = b" \t\r\n>"
_SKETCH_DIGITS = 24
_SKETCHED_CHARACTERS = 2000


def as_document(translation: TranslationFile, data: bytes) -> Document:
    source = translation.source
    return keyless.read_as_translation(
        source.document, source.record.format, data, translation.locale
    )


def as_stamped(translation: TranslationFile, written: Document) -> Document:
    """With the texts that its entries are of, if it was read in another way when they were made."""
    entries = translation.entries
    known = {entry.target for entry in entries}
    if not known or any(entry.key == PAGE for entry in entries) or known == set(stamps_of(written)):
        return written
    from tabloc.formats.markdown.document import MarkdownDocument  # Slow to import.

    if isinstance(written, MarkdownDocument) and not any(entry.value("frame") for entry in entries):
        former: Document = written.as_version_1()
    elif format_by_id(format_id := translation.source.record.format).has_hidden:
        options = written.options.with_hidden(not written.options.includes_hidden)
        former = read_document(written.data, options, format_id)
    else:
        return written
    return min(written, former, key=lambda page: len(known ^ {*stamps_of(page)}))


def stamps_of(document: Document) -> list[str]:
    return [stamp_of(Found(block.source), keyless=True) for block in document.blocks]


def layout_of(document: Document, locale: str) -> list[str]:
    """A stamp for each stretch between two texts; "" for white space."""
    pieces = b"".join(_without_texts(document, locale).split()).split(_MARKER.encode())
    return [piece.hex() and document.edition + fingerprint(piece.hex())[:8] for piece in pieces]


def _without_texts(document: Document, locale: str) -> bytes:
    return document.write(locale, {block.id: Output((_MARKER,)) for block in document.blocks}).data


def is_only_rewrapped(translation: TranslationFile, old: bytes, new: bytes) -> bool:
    """Undoing a formatter's line breaks inside paragraphs would change the file on every run."""
    if old == new or old.translate(None, _WRAPPING) != new.translate(None, _WRAPPING):
        return old == new
    one, other = (as_document(translation, data) for data in (old, new))
    frames = (_without_texts(each, translation.locale).splitlines() for each in (one, other))
    return stamps_of(one) == stamps_of(other) and next(frames) == next(frames)


def sketch_of(block: Block) -> str:
    """A MinHash: two versions of a text share about as many digits as they share of their words."""
    text = " ".join(spelled(block.source)[:_SKETCHED_CHARACTERS].casefold().split())
    shingles = {text[start : start + 4] for start in range(max(1, len(text) - 3))}
    hashes = sorted(zlib.crc32(shingle.encode(errors="replace")) for shingle in shingles)
    least = {value % _SKETCH_DIGITS: value for value in reversed(hashes)}
    return "".join(f"{least[n] >> 8 & 15:x}" if n in least else "x" for n in range(_SKETCH_DIGITS))


def placed(
    entries: Sequence[LedgerEntry], blocks: Sequence[Block | None], layout: list[str]
) -> list[LedgerEntry]:
    """The entries of a file's texts, in its order, with the flags that will pair them again."""
    result = []
    for index, (entry, block) in enumerate(zip(entries, blocks, strict=True)):
        around = layout[index : None if index == len(entries) - 1 else index + 1]
        values = {
            "after": entries[index - 1].key if index else "",
            "like": sketch_of(block) if block else entry.value("like"),
            "layout": ",".join(filter(None, around)),
        }
        flags = [flag for flag in entry.flags if "=" not in flag]
        flags += (f"{name}={value}" for name, value in values.items() if value)
        result.append(entry._replace(flags=tuple(flags)))
    return result


def with_frame(entries: list[LedgerEntry], source: Document) -> list[LedgerEntry]:
    """The first entry of a generated page says what stood between the texts of its source."""
    if not (entries and isinstance(source, ProseDocument)):
        return entries
    flags = (*entries[0].flags, f"frame={frame_stamp(source)}")
    return [entries[0]._replace(flags=flags), *entries[1:]]


def with_repeats(entries: list[LedgerEntry], written: Document) -> list[LedgerEntry]:
    """A heading's entry says how the file repeats it, so that an edit there can be told."""
    stamps: dict[Block, set[str]] = defaultdict(set)
    for repeat in _repeats_in(written):
        stamps[repeat.heading].add(_repeat_stamp(repeat))
    return [
        entry._replace(flags=(*entry.flags, f"repeats={','.join(sorted(stamps[block]))}"))
        if block in stamps
        else entry
        for entry, block in zip(entries, written.blocks, strict=True)
    ]


def _repeats_in(document: Document) -> Iterable[RepeatedWords]:
    return document.repeated_words() if isinstance(document, KeylessDocument) else ()


def _repeat_stamp(repeat: RepeatedWords) -> str:
    return fingerprint(" ".join(repeat.words.split()))[:8]


def _has_edited_repeat(written: Document, entries: Sequence[LedgerEntry | None]) -> bool:
    """One that says neither what was written, nor what its heading says now."""
    by_block = dict(zip(written.blocks, entries, strict=True))
    return any(
        _repeat_stamp(repeat) not in stamps
        for repeat in _repeats_in(written)
        if (entry := by_block.get(repeat.heading)) and (stamps := entry.value("repeats"))
        if not repeat.agrees
    )


def with_text(entry: LedgerEntry, runs: Runs) -> LedgerEntry:
    """For a translation that cannot be read back from its file, the ledger holds the text too."""
    flags = (flag for flag in entry.flags if "=" not in flag)
    return entry._replace(flags=(*flags, f"text={quote(dump_runs(runs))}"))


def _take_embedded(translation: TranslationFile) -> None:
    embedded = by_key(entry for entry in translation.entries if entry.value("text"))
    for block in translation.source.document.blocks:
        if (entry := likeliest(embedded.pop(block.id, ()), block.hash)) is not None:
            with suppress(ValueError, TypeError, LookupError):
                found = Found(load_runs(unquote(entry.value("text"))))
                translation.texts.setdefault(block.id, FileText(found, entry))
    translation.homeless += (n for entries in embedded.values() for n in entries if n.by_person)


def pair(translation: TranslationFile, written: Document) -> None:
    """Fills in the translation's texts, their blocks, and its problem."""
    source, locale = translation.source.document, translation.locale
    as_read, written = written, as_stamped(translation, written)
    stamps = stamps_of(written)
    ledger = [
        entry for entry in translation.entries if not entry.value("text") and entry.key != PAGE
    ]
    entries = entries_of(stamps, ledger, source)
    places = places_in_source(entries, written.blocks, source)

    same_key = by_key(ledger)
    is_beyond_pairing = None in entries
    for theirs, stamp, entry, place in zip(written.blocks, stamps, entries, places, strict=True):
        if entry and place is not None:
            block = source.blocks[place]
            runs = source.with_own_codes(block, written, theirs)
            found = Found(translation.relocation.restored(runs, block.source))
            translation.texts[block.id] = identified(block, found, stamp, same_key[entry.key])
        elif entry and entry.key.startswith(REGROUPED):
            is_beyond_pairing |= entry.target != stamp
        elif entry and (entry.by_person or entry.target != stamp):
            translation.homeless.append(entry._replace(target=stamp))
    _take_embedded(translation)

    known = {stamp for entry in ledger for stamp in entry.value("layout").split(",")}
    strange = set(layout_of(written, locale)) - known - {""}
    if (
        is_beyond_pairing
        or (strange and strange - set(layout_of(source, locale)))
        or _is_reordered(entries, places, ledger)
    ):
        is_ours = any(entry and entry.target in stamps for entry in entries)
        translation.problem = keyless.RESHAPED if is_ours else keyless.NOT_OURS
        if not is_ours:
            translation.texts.clear()
            translation.homeless.clear()
            return
    elif _has_edited_repeat(written, entries):
        translation.problem = keyless.EDITED_REPEAT
    frames = {entry.value("frame") for entry in ledger} - {""}
    kept = [p for n, p in zip(entries, places, strict=True) if n and n.key[:1] != REGROUPED]
    translation.lags = kept != sorted({place for place in kept if place is not None})
    if isinstance(source, ProseDocument) and frames:
        translation.lags |= frame_stamp(source) not in frames
    elif isinstance(source, ProseDocument):  # The first release recorded only the page's layout.
        translation.lags |= bool(known.symmetric_difference(layout_of(source, locale)) - {""})
    stored = [translation.source.stored[block.id].block.id for block in source.blocks]
    translation.block_ids = [None if place is None else stored[place] for place in places]
    if written is not as_read:
        by_text = dict(zip(stamps, translation.block_ids, strict=True))
        translation.block_ids = [by_text.get(stamp) for stamp in stamps_of(as_read)]
        translation.lags = True


def entries_of(
    stamps: Sequence[str], ledger: Sequence[LedgerEntry], source: Document
) -> list[LedgerEntry | None]:
    entries = _entries_by_stamp(stamps, ledger, source)
    _fill_edited(entries, ledger, source)
    return entries


def _entries_by_stamp(
    stamps: Sequence[str], ledger: Sequence[LedgerEntry], source: Document
) -> list[LedgerEntry | None]:
    current = {block.id for block in source.blocks}
    by_stamp: dict[str, dict[str, LedgerEntry]] = defaultdict(dict)
    following: dict[tuple[str, str], list[LedgerEntry]] = defaultdict(list)
    for entry in sorted(ledger, key=lambda entry: (entry.key not in current, entry)):
        by_stamp[entry.target].setdefault(entry.key, entry)
        following[entry.value("after"), entry.target].append(entry)
    entries: list[LedgerEntry | None] = []
    previous = ""
    for stamp in stamps:
        unused = by_stamp[stamp]
        next_in_order = (entry for entry in following[previous, stamp] if entry.key in unused)
        found = next(next_in_order, None) or next(iter(unused.values()), None)
        entries.append(found and unused.pop(found.key))
        previous = found.key if found else "?"
    return entries


def _fill_edited(
    entries: list[LedgerEntry | None], ledger: Sequence[LedgerEntry], source: Document
) -> None:
    """Edited texts take the entries that are left between their neighbours, if they are as many."""
    current = {block.id for block in source.blocks}
    used = {entry.key for entry in entries if entry}
    following: dict[str, list[LedgerEntry]] = defaultdict(list)
    for entry in sorted(ledger, key=lambda entry: (entry.key not in current, entry)):
        following[entry.value("after")].append(entry)
    for gap in list(_stretches_of_none(entries)):
        before = entries[gap.start - 1] if gap.start else None
        key = before.key if before else ""
        chain: dict[str, LedgerEntry] = {}
        while free := [n for n in following[key] if n.key not in used and n.key not in chain]:
            key = free[0].key
            chain[key] = likeliest([n for n in free if n.key == key], "") or free[0]
        if len(chain) == len(gap):
            entries[gap.start : gap.stop] = chain.values()
            used.update(chain)


def _stretches_of_none(entries: Sequence[LedgerEntry | None]) -> Iterator[range]:
    known = [-1, *(index for index, entry in enumerate(entries) if entry), len(entries)]
    return (range(start + 1, end) for start, end in pairwise(known) if end > start + 1)


def places_in_source(
    entries: Sequence[LedgerEntry | None], written: Sequence[Block], source: Document
) -> list[int | None]:
    """Equal sources first, wherever they moved; then reworded ones between the same neighbours."""
    places: list[int | None] = [None] * len(entries)
    if [entry and entry.key for entry in entries] == [block.id for block in source.blocks]:
        return list(range(len(entries)))
    old = [_words(entry.key, entry.value("like")) if entry else "?" for entry in entries]
    sketches = {entry.key: entry.value("like") for entry in entries if entry}
    new = [_words(b.id, sketches.get(b.id) or sketch_of(b)) for b in source.blocks]
    pairs = align_rewritten(old, new, *([b.kind for b in d] for d in (written, source.blocks)))
    for place, index in enumerate(pairs):
        if index is not None and (entry := entries[index]) and not entry.key.startswith(REGROUPED):
            places[index] = place
    return places


def _words(key: str, sketch: str) -> str:
    """For `align`. A repeated text's key ends in a number that depends on the others."""
    digits = (f"{place}{digit}" for place, digit in enumerate(sketch) if digit != "x")
    return " ".join([key.partition("-")[0], *digits])


def _is_reordered(
    entries: Sequence[LedgerEntry | None],
    places: Sequence[int | None],
    ledger: Sequence[LedgerEntry],
) -> bool:
    """Two texts are in neither the order that was written nor the source's."""
    links = {(entry.value("after"), entry.key) for entry in ledger}
    return any(
        one and other and (one.key, other.key) not in links and first > second
        for (one, first), (other, second) in pairwise(zip(entries, places, strict=True))
        if first is not None and second is not None
    )
