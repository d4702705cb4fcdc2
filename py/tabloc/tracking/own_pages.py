"""Pages that people translated. They keep their own layout, so they are edited, never generated.

Beside its texts' entries, such a page has one for itself, with a stamp of its source and one of
the page. A source that changes under a page that does not has left the page behind.
"""

from collections.abc import Sequence
from itertools import pairwise

from tabloc.formats.base import Document, Found, Output
from tabloc.formats.prose.document import ProseDocument
from tabloc.model.runs import fingerprint
from tabloc.tracking import keyless, prose
from tabloc.tracking.ledger import PAGE, REGROUPED, LedgerEntry, by_key
from tabloc.tracking.matching import gaps
from tabloc.tracking.outline import frame_stamp
from tabloc.tracking.pairing import Mismatch, PagePairs, pair_texts
from tabloc.tracking.splicing import spliced
from tabloc.tracking.texts import OwnPage, TranslationFile, identified

_PAIRED = "paired"


def marks_in(entries: Sequence[LedgerEntry]) -> list[LedgerEntry]:
    """The page's own entry; several after a merge."""
    return [entry for entry in entries if entry.key == PAGE]


def is_paired(entries: Sequence[LedgerEntry]) -> bool:
    return any(_PAIRED in mark.flags for mark in marks_in(entries))


def _is_behind(marks: Sequence[LedgerEntry], now: LedgerEntry) -> bool:
    sources = {mark.source for mark in marks if mark.target == now.target}
    return bool(sources) and now.source not in sources


def _whole_stamp(document: Document, locale: str) -> str:
    parts = [*prose.stamps_of(document), *prose.layout_of(document, locale)]
    return fingerprint(" ".join(parts))[:8]


def paired_mark(source: Document, page: Document, places: Sequence[int | None]) -> LedgerEntry:
    """Of all that the entries of the texts do not cover: what is between them, and their order."""
    assert isinstance(source, ProseDocument) and isinstance(page, ProseDocument)
    known = [place for place in places if place is not None]
    moved = [source.blocks[second].id for first, second in pairwise(known) if first > second]
    stamp = fingerprint(" ".join([frame_stamp(source), *moved]))[:8]
    return LedgerEntry(PAGE, stamp, frame_stamp(page), flags=(_PAIRED,))


def adopt(translation: TranslationFile, written: Document, marks: Sequence[LedgerEntry]) -> None:
    """Pairs a page of which no text is known, or else notes what it was left untouched for."""
    source, locale = translation.source.document, translation.locale
    now = LedgerEntry(PAGE, _whole_stamp(source, locale), _whole_stamp(written, locale))
    marks = [mark for mark in marks if mark.target == now.target and mark.value("unpaired")]
    if marks:
        mismatch = Mismatch.__members__.get(marks[0].value("unpaired").upper(), Mismatch.UNLIKE)
    elif not isinstance(written, ProseDocument):
        mismatch = Mismatch.FORMAT
    else:
        pairs = pair_texts(source, written)
        page = OwnPage(written, pairs.places, {})
        if not pairs.mismatch and _has_room(translation, page):
            translation.entries, translation.problem = [], ""
            _take(translation, page, pairs, [None] * len(pairs.places))
            return
        mismatch = pairs.mismatch or Mismatch.NO_PLACE
    translation.mark = now._replace(flags=(f"unpaired={mismatch.name.lower()}",))
    translation.mismatch = mismatch.value
    is_behind = _is_behind(marks, now)
    translation.entries = marks if is_behind else [translation.mark]
    translation.problem = keyless.OUTDATED if is_behind else keyless.NOT_OURS


def follow(translation: TranslationFile, written: Document) -> None:
    """Pairs an adopted page by its ledger, and what people have added to it since by evidence."""
    source = translation.source.document
    ledger = [entry for entry in translation.entries if entry.key != PAGE]
    stamps = prose.stamps_of(written)
    if not isinstance(written, ProseDocument) or not {n.target for n in ledger} & {*stamps}:
        translation.problem = keyless.NOT_OURS
        return
    entries = prose.entries_of(stamps, ledger, source)
    known = {i: n for i, n in enumerate(entries) if n and not n.key.startswith(REGROUPED)}
    found = prose.places_in_source([*known.values()], [written.blocks[i] for i in known], source)
    by_index = dict(zip(known, found, strict=True))
    places = [by_index.get(index) for index in range(len(stamps))]
    gone = {index: entry for index, entry in known.items() if places[index] is None}
    free = set(range(len(source.blocks))) - set(places)
    pairs = PagePairs(places, set(), None)
    if free and None in entries:
        guessed = pair_texts(source, written)
        for index, place in enumerate(guessed.places):
            if entries[index] is None and place in free:
                places[index] = place
                pairs.doubtful.update({index} & guessed.doubtful)
    page = OwnPage(written, places, gone)
    _take(translation, page, pairs, entries)
    translation.homeless += (
        entry._replace(target=stamps[index])
        for index, entry in gone.items()
        if entry.by_person or entry.target != stamps[index]
    )
    is_unclear = any(
        lacking and any(entries[index] is None for index in added)
        for added, lacking in gaps(places, len(source.blocks))
    )
    assert translation.mark
    if _is_behind(marks_in(translation.entries), translation.mark):
        translation.problem = keyless.BEHIND
    elif is_unclear or not _has_room(translation, page):
        translation.problem = keyless.NO_PLACE


def _has_room(translation: TranslationFile, page: OwnPage) -> bool:
    """Known before anything is paid for."""
    blocks, placed = translation.source.document.blocks, set(page.places)
    lacking = {b.id: Output(b.source) for place, b in enumerate(blocks) if place not in placed}
    return spliced(translation, page, lacking) is not None


def _take(
    translation: TranslationFile,
    page: OwnPage,
    pairs: PagePairs,
    entries: Sequence[LedgerEntry | None],
) -> None:
    source, same_key = translation.source, by_key(translation.entries)
    stamps = prose.stamps_of(page.document)
    for index, (place, entry) in enumerate(zip(page.places, entries, strict=True)):
        if place is not None:
            block, runs = source.document.blocks[place], page.document.blocks[index].source
            runs = translation.relocation.restored(runs, block.source)
            found = Found(runs, draft=index in pairs.doubtful and runs != block.source)
            known = same_key[entry.key] if entry else ()
            translation.texts[block.id] = identified(block, found, stamps[index], known)
    translation.page, translation.lags = page, bool(page.gone)
    translation.mark = paired_mark(source.document, page.document, page.places)
    translation.block_ids = stored_ids(translation, page.places)


def stored_ids(translation: TranslationFile, places: Sequence[int | None]) -> list[str | None]:
    source = translation.source
    ids = [source.stored[block.id].block.id for block in source.document.blocks]
    return [None if place is None else ids[place] for place in places]


def entries_as_read(translation: TranslationFile, page: OwnPage) -> list[LedgerEntry]:
    source, stamps = translation.source.document, prose.stamps_of(page.document)
    blocks = [None if place is None else source.blocks[place] for place in page.places]
    entries = []
    for index, (block, stamp) in enumerate(zip(blocks, stamps, strict=True)):
        if block:
            entries.append(translation.texts[block.id].entry._replace(target=stamp))
        else:
            note = LedgerEntry(REGROUPED + page.document.blocks[index].id, stamp, stamp)
            entries.append(page.gone.get(index, note))
    assert translation.mark
    return [*prose.placed(entries, blocks, []), translation.mark]
