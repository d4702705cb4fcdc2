"""Pairing a keyless translation with its source, from the lock alone.

A line names no position, or one new paragraph would change every line below it. Its flags say
which text it came `after`, what the source was `like`, and what `layout` stood around it.
"""

import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from urllib.parse import quote, unquote

from tabloc.formats.base import Document, Found, Output
from tabloc.model.blocks import Block
from tabloc.model.runs import Runs, dump_runs, fingerprint, load_runs, spelled
from tabloc.tracking import keyless
from tabloc.tracking.ledger import LedgerEntry, likeliest, stamp_of
from tabloc.tracking.matching import align, gaps
from tabloc.tracking.texts import FileText, TranslationFile, by_key, identified

REGROUPED = "~"
"""Starts the key of a text in the file that is no one text's translation."""

_MARKER = "TablocText"
_WRAPPING = b" \t\r\n>"
_SKETCH_DIGITS = 24
_SKETCHED_CHARACTERS = 2000


def as_document(translation: TranslationFile, data: bytes) -> Document:
    source = translation.source
    return keyless.read_as_translation(
        source.document, source.record.format, data, translation.locale
    )


def stamps_of(document: Document) -> list[str]:
    return [stamp_of(Found(block.source), keyless=True) for block in document.blocks]


def layout_of(document: Document, locale: str) -> list[str]:
    """A stamp for each stretch between two texts; "" for white space."""
    pieces = b"".join(_without_texts(document, locale).split()).split(_MARKER.encode())
    return [piece.hex() and fingerprint(piece.hex())[:8] for piece in pieces]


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
    lines: Sequence[LedgerEntry], blocks: Sequence[Block | None], layout: list[str]
) -> list[LedgerEntry]:
    """The lines of a file's texts, in its order, with the flags that will pair them again."""
    result = []
    for index, (line, block) in enumerate(zip(lines, blocks, strict=True)):
        around = layout[index : None if index == len(lines) - 1 else index + 1]
        values = {
            "after": lines[index - 1].key if index else "",
            "like": sketch_of(block) if block else "",
            "layout": ",".join(filter(None, around)),
        }
        flags = [flag for flag in line.flags if "=" not in flag]
        flags += (f"{name}={value}" for name, value in values.items() if value)
        result.append(line._replace(flags=tuple(flags)))
    return result


def with_text(line: LedgerEntry, runs: Runs) -> LedgerEntry:
    """For a translation that cannot be read back from its file, the lock holds the text too."""
    flags = (flag for flag in line.flags if "=" not in flag)
    return line._replace(flags=(*flags, f"text={quote(dump_runs(runs))}"))


def _take_embedded(translation: TranslationFile) -> None:
    embedded = by_key(line for line in translation.lines if line.value("text"))
    for block in translation.source.document.blocks:
        if (line := likeliest(embedded.pop(block.id, ()), block.hash)) is not None:
            with suppress(ValueError, TypeError, LookupError):
                found = Found(load_runs(unquote(line.value("text"))))
                translation.texts.setdefault(block.id, FileText(found, line))
    translation.homeless += (n for lines in embedded.values() for n in lines if n.by_person)


def pair(translation: TranslationFile) -> list[str | None]:
    """Fills in the translation's texts and problem. Returns the block behind each of its texts."""
    source, locale = translation.source.document, translation.locale
    written = as_document(translation, translation.base or b"")
    stamps = stamps_of(written)
    lock = [line for line in translation.lines if not line.value("text")]
    lines = _lines_by_stamp(stamps, lock, source)
    _fill_edited(lines, lock, source)
    places = _places_in_source(lines, written, source)

    same_key = by_key(lock)
    is_beyond_pairing = None in lines
    for theirs, stamp, line, place in zip(written.blocks, stamps, lines, places, strict=True):
        if line and place is not None:
            block = source.blocks[place]
            text = identified(block, Found(theirs.source), stamp, same_key[line.key])
            translation.texts[block.id] = text
        elif line and line.key.startswith(REGROUPED):
            is_beyond_pairing |= line.target != stamp
        elif line and (line.by_person or line.target != stamp):
            translation.homeless.append(line._replace(target=stamp))
    _take_embedded(translation)

    known = {stamp for line in lock for stamp in line.value("layout").split(",")}
    strange = set(layout_of(written, locale)) - known - {""}
    if (
        is_beyond_pairing
        or (strange and strange - set(layout_of(source, locale)))
        or _is_reordered(lines, places, lock)
    ):
        is_ours = any(line and line.target in stamps for line in lines)
        translation.problem = keyless.RESHAPED if is_ours else keyless.NOT_OURS
        if not is_ours:
            translation.texts.clear()
            return [None] * len(places)
    return [None if place is None else source.blocks[place].id for place in places]


def _lines_by_stamp(
    stamps: Sequence[str], lock: Sequence[LedgerEntry], source: Document
) -> list[LedgerEntry | None]:
    current = {block.id for block in source.blocks}
    by_stamp: dict[str, dict[str, LedgerEntry]] = defaultdict(dict)
    following: dict[tuple[str, str], list[LedgerEntry]] = defaultdict(list)
    for line in sorted(lock, key=lambda line: (line.key not in current, line)):
        by_stamp[line.target].setdefault(line.key, line)
        following[line.value("after"), line.target].append(line)
    lines: list[LedgerEntry | None] = []
    previous = ""
    for stamp in stamps:
        unused = by_stamp[stamp]
        next_in_line = (line for line in following[previous, stamp] if line.key in unused)
        found = next(next_in_line, None) or next(iter(unused.values()), None)
        lines.append(found and unused.pop(found.key))
        previous = found.key if found else "?"
    return lines


def _fill_edited(
    lines: list[LedgerEntry | None], lock: Sequence[LedgerEntry], source: Document
) -> None:
    """Edited texts take the lines that are left between their neighbours, if they are as many."""
    current = {block.id for block in source.blocks}
    used = {line.key for line in lines if line}
    following: dict[str, list[LedgerEntry]] = defaultdict(list)
    for line in sorted(lock, key=lambda line: (line.key not in current, line)):
        following[line.value("after")].append(line)
    for gap in list(_stretches_of_none(lines)):
        before = lines[gap.start - 1] if gap.start else None
        key = before.key if before else ""
        chain: dict[str, LedgerEntry] = {}
        while free := [n for n in following[key] if n.key not in used and n.key not in chain]:
            key = free[0].key
            chain[key] = likeliest([n for n in free if n.key == key], "") or free[0]
        if len(chain) == len(gap):
            lines[gap.start : gap.stop] = chain.values()
            used.update(chain)


def _stretches_of_none(lines: Sequence[LedgerEntry | None]) -> Iterator[range]:
    known = [-1, *(index for index, line in enumerate(lines) if line), len(lines)]
    return (range(start + 1, end) for start, end in pairwise(known) if end > start + 1)


def _places_in_source(
    lines: Sequence[LedgerEntry | None], written: Document, source: Document
) -> list[int | None]:
    """Equal sources first, wherever they moved; then reworded ones between the same neighbours."""
    places: list[int | None] = [None] * len(lines)
    if [line and line.key for line in lines] == [block.id for block in source.blocks]:
        return list(range(len(lines)))
    old = [_words(line.key, line.value("like")) if line else "?" for line in lines]
    sketches = {line.key: line.value("like") for line in lines if line}
    new = [_words(b.id, sketches.get(b.id) or sketch_of(b)) for b in source.blocks]
    pairs = align(old, new)
    for new_gap, old_gap in list(gaps(pairs, len(old))):
        kinds = [source.blocks[n].kind for n in new_gap]
        if kinds == [written.blocks[n].kind for n in old_gap]:
            pairs[new_gap.start : new_gap.stop] = old_gap
    for place, index in enumerate(pairs):
        if index is not None and (line := lines[index]) and not line.key.startswith(REGROUPED):
            places[index] = place
    return places


def _words(key: str, sketch: str) -> str:
    """For `align`. A repeated text's key ends in a number that depends on the others."""
    digits = (f"{place}{digit}" for place, digit in enumerate(sketch) if digit != "x")
    return " ".join([key.partition("-")[0], *digits])


def _is_reordered(
    lines: Sequence[LedgerEntry | None], places: Sequence[int | None], lock: Sequence[LedgerEntry]
) -> bool:
    """Two texts are in neither the order that was written nor the source's."""
    links = {(line.value("after"), line.key) for line in lock}
    return any(
        one and other and (one.key, other.key) not in links and first > second
        for (one, first), (other, second) in pairwise(zip(lines, places, strict=True))
        if first is not None and second is not None
    )
