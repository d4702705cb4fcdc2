"""Working out the ledger's entries for translation files, as they are or as they will be."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from tabloc.formats.base import Found, Output
from tabloc.model.blocks import Block
from tabloc.model.runs import spelled
from tabloc.model.targets import Target
from tabloc.tracking import lists
from tabloc.tracking.ledger import (
    MIXED,
    MOVED,
    REGROUPED,
    REMOVED,
    Ledger,
    LedgerEntry,
    Place,
    by_key,
    details_of,
    likeliest,
    stamp_of,
)
from tabloc.tracking.obsolete import readable_texts
from tabloc.tracking.reconciling import Seen
from tabloc.tracking.texts import TranslationFile, held_in


@dataclass(slots=True)
class Recorded:
    translation: TranslationFile
    entries: list[LedgerEntry] = field(default_factory=list)
    seen: dict[str, str] = field(default_factory=dict)
    """By row, for the project's targets that the file holds."""


def as_read(translation: TranslationFile) -> list[LedgerEntry]:
    if translation.data is None:
        return []
    if translation.page and not translation.problem:
        from tabloc.tracking.own_pages import entries_as_read  # Slow to import.

        return entries_as_read(translation, translation.page)
    if translation.source.is_keyless:
        return translation.entries
    stored = translation.source.stored
    entries = [
        _with_details(text.entry.left_behind(), stored[key].block)
        for key, text in translation.texts.items()
        if text.is_there
    ]
    data = translation.base if translation.is_out_of_step else translation.data
    return _with_places(translation, entries) + _unpruned(translation, data or b"")


def _with_places(translation: TranslationFile, entries: list[LedgerEntry]) -> list[LedgerEntry]:
    source = translation.source
    if not source.document.lists:
        return entries
    return [
        lists.with_place(entry, source.stored[entry.key].block)
        if lists.is_listed(entry.key, source.document.lists)
        else entry
        for entry in entries
    ]


def _with_details(entry: LedgerEntry, block: Block) -> LedgerEntry:
    if entry.details:
        return entry
    return LedgerEntry(*entry[:-1], details_of(block, by_person=entry.by_person))


def as_written(
    translation: TranslationFile,
    data: bytes,
    outputs: Mapping[str, Output],
    targets: Mapping[int, Target],
    block_ids: Sequence[str | None] | None,
    held: Mapping[str, Found] | None = None,
) -> Recorded:
    """`data` was made with these `outputs`, by the document's ids, of these `targets`, by row.

    `held` are its texts, if they are known without parsing it.
    """
    source, recorded = translation.source, Recorded(translation)

    is_keyless = source.is_keyless

    def entry_of(block: Block, found: Found) -> LedgerEntry:
        stamp, row = stamp_of(found, keyless=is_keyless), source.stored[block.id].row
        target, output = targets.get(row), outputs.get(block.id)
        old = translation.texts.get(block.id)
        if target and target.runs == (output.runs if output else found.runs):
            details = details_of(block, by_person=target.by_person)
            entry = LedgerEntry.of(block.id, target, stamp, details)
            recorded.seen[str(row)] = str(Seen.of(entry, target))
            if old and old.entry[1:5] == entry[1:5]:
                entry = entry._replace(details=old.entry.details)
        elif (
            old
            and not old.entry.is_fallback
            and (old.entry.target == stamp or (output and output.runs == old.found.runs))
        ):
            entry = old.entry._replace(target=stamp).left_behind()
        elif target and output and output.runs != block.source and target.source != block.hash:
            entry = LedgerEntry(block.id, block.hash, stamp, flags=(MIXED,))
        else:
            entry = LedgerEntry(block.id, block.hash, stamp)
        return _with_details(entry, block)

    if is_keyless:
        recorded.entries = _prose_entries(translation, data, outputs, block_ids or (), entry_of)
    else:
        if held is None or data == source.document.data:
            held = held_in(source.document, data, translation.locale)
        texts, resting = translation.texts, translation.resting
        entries = [
            texts[b.id].entry
            if b.id in resting and found == texts[b.id].found
            else entry_of(b, found)
            for b in source.document.blocks
            if (found := held.get(b.id))
        ]
        recorded.entries = _with_places(translation, entries) + _unpruned(translation, data)
    return recorded


def _prose_entries(
    translation: TranslationFile,
    data: bytes,
    outputs: Mapping[str, Output],
    block_ids: Sequence[str | None],
    entry_of: Callable[[Block, Found], LedgerEntry],
) -> list[LedgerEntry]:
    from tabloc.tracking import own_pages, prose  # Slow to import.

    source, written = translation.source, prose.as_document(translation, data)
    unplaced = {source.stored[block.id].block.id: block for block in source.document.blocks}
    is_as_long = bool(translation.page) or len(written.blocks) == len(unplaced)
    entries: list[LedgerEntry] = []
    behind: list[Block | None] = []
    for theirs, stored_id in zip(written.blocks, block_ids, strict=True):
        block = unplaced.get(stored_id or "")
        if block and _is_whole(theirs, block, outputs.get(block.id), is_as_long):
            entries.append(entry_of(block, Found(theirs.source)))
            behind.append(unplaced.pop(stored_id or ""))
        else:
            stamp = stamp_of(Found(theirs.source), keyless=True)
            entries.append(LedgerEntry(REGROUPED + theirs.id, stamp, stamp))
            behind.append(None)
    if translation.page:
        numbers = {block.id: place for place, block in enumerate(source.document.blocks)}
        places = [numbers[block.id] if block else None for block in behind]
        mark = own_pages.paired_mark(source.document, written, places)
        return [*prose.placed(entries, behind, []), mark]
    entries = prose.placed(entries, behind, prose.layout_of(written, translation.locale))
    entries = prose.with_repeats(entries, written)
    has_frame = any(entry.value("frame") for entry in translation.entries)
    if has_frame or translation.lags or data != translation.data:
        entries = prose.with_frame(entries, source.document)
    for block in unplaced.values():
        if output := outputs.get(block.id):
            entries.append(prose.with_text(entry_of(block, Found(output.runs)), output.runs))
    return entries


def _is_whole(theirs: Block, block: Block, output: Output | None, is_as_long: bool) -> bool:
    """A translation's punctuation may join two subtitles into one sentence, or part one."""
    if is_as_long and block.kind != "cue":
        return True
    texts = (spelled(theirs.source), spelled(output.runs if output else block.source))
    return len({"".join(text.split()) for text in texts}) == 1


def _unpruned(translation: TranslationFile, data: bytes) -> list[LedgerEntry]:
    """A removed key keeps its entry while the file keeps its text, in case it comes back."""
    stored = translation.source.stored
    orphans = by_key(entry for entry in translation.known_entries if entry.key not in stored)
    held = readable_texts(translation.source, data, translation.locale) if orphans else {}
    return [
        likeliest([n for n in entries if n.target == stamp_of(held[key])], "") or entries[0]
        for key, entries in orphans.items()
        if key in held
    ]


def new_ledger(
    old: Ledger,
    translations: Sequence[TranslationFile],
    written: Iterable[Recorded] = (),
    *,
    is_whole: bool,
) -> Ledger:
    """Entries that these files know nothing of, such as other languages', stay as they are.

    Unless the reading `is_whole`, a key may have moved to a file that could not be read.
    """
    ledger = dict(old)
    done = {recorded.translation.place: recorded.entries for recorded in written}
    # Until a file's items have really moved, its old entries are the ones that describe it.
    paths = {path for path, _ in done}
    translations = [
        t for t in translations if t.path in paths or not (t.is_out_of_step and t.place in old)
    ]
    marks: dict[tuple[Place, str], str] = {}
    for translation in translations:
        place = translation.place
        ledger[place] = done[place] if place in done else as_read(translation)
        donors = {key: text.donor for key, text in translation.texts.items() if text.donor}
        keys = {entry.key for entry in ledger[place]} if donors else ()
        for key, (donor_place, donor) in donors.items():
            marks[donor_place, donor.key] = MOVED * (key in keys)
        if translation.former and ledger[place]:
            former = translation.former, translation.locale
            marks |= {(former, entry.key): MOVED for entry in translation.entries}
    for translation in translations if is_whole else ():
        for entry in () if translation.source.is_keyless else ledger[translation.place]:
            if entry.key not in translation.source.stored and not entry.is_moved:
                marks.setdefault((translation.place, entry.key), REMOVED)
    for place in {place for place, _ in marks} & ledger.keys():
        ledger[place] = [
            entry.left_behind(mark) if (mark := marks.get((place, entry.key))) else entry
            for entry in ledger[place]
        ]
    return ledger
