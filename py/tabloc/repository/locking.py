"""Working out the lock's lines for translation files, as they are or as they will be."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from tabloc.formats.base import Found, Output
from tabloc.model.blocks import Block
from tabloc.model.runs import spelled
from tabloc.model.targets import Target
from tabloc.project.exporting.files import Export
from tabloc.project.project import Project
from tabloc.repository.reading import Reading
from tabloc.tracking import prose
from tabloc.tracking.ledger import Ledger, LedgerEntry, Place, likeliest, stamp_of
from tabloc.tracking.obsolete import readable_texts
from tabloc.tracking.texts import TranslationFile, by_key


@dataclass(slots=True)
class Locked:
    translation: TranslationFile
    lines: list[LedgerEntry] = field(default_factory=list)
    saved: dict[str, tuple[LedgerEntry, Target]] = field(default_factory=dict)
    """The project's targets that the file holds, by the document's ids."""


def as_read(translation: TranslationFile) -> list[LedgerEntry]:
    if translation.data is None:
        return []
    if translation.source.is_keyless:
        return translation.lines
    texts = translation.texts
    lines = [text.line.marked_moved(False) for text in texts.values() if text.is_there]
    return lines + _unpruned(translation, translation.data)


def as_rendered(project: Project, translation: TranslationFile, export: Export) -> Locked:
    source, locale = translation.source, translation.locale
    targets = project.store.targets_at(locale, [entry.row for entry in source.stored.values()])
    outputs = export.outputs.get(locale, {})
    locked = Locked(translation)

    def line_of(block: Block, found: Found) -> LedgerEntry:
        stamp = stamp_of(found, keyless=source.is_keyless)
        target, output = targets.get(source.stored[block.id].row), outputs.get(block.id)
        if target and _holds(target, found, output):
            line = LedgerEntry.of(block.id, target, stamp)
            locked.saved[block.id] = line, target
            return line
        old = translation.texts.get(block.id)
        is_kept = old and (old.line.target == stamp or (output and output.runs == old.found.runs))
        if old and is_kept and not old.line.is_fallback:
            return old.line._replace(target=stamp).marked_moved(False)
        return LedgerEntry(block.id, block.hash, stamp)

    if source.is_keyless:
        locked.lines = _prose_lines(translation, export, line_of)
    else:
        blocks = source.document.blocks
        held = source.document.read_translation(export.data, locale)
        locked.lines = [line_of(block, held[block.id]) for block in blocks if block.id in held]
        locked.lines += _unpruned(translation, export.data)
    return locked


def _prose_lines(
    translation: TranslationFile, export: Export, line_of: Callable[[Block, Found], LedgerEntry]
) -> list[LedgerEntry]:
    source, outputs = translation.source, export.outputs.get(translation.locale, {})
    written = prose.as_document(translation, export.data)
    unplaced = {source.stored[block.id].block.id: block for block in source.document.blocks}
    is_as_long = len(written.blocks) == len(unplaced)
    lines: list[LedgerEntry] = []
    behind: list[Block | None] = []
    for theirs, stored_id in zip(written.blocks, export.block_ids or (), strict=True):
        block = unplaced.get(stored_id or "")
        if block and _is_whole(theirs, block, outputs.get(block.id), is_as_long):
            lines.append(line_of(block, Found(theirs.source)))
            behind.append(unplaced.pop(stored_id or ""))
        else:
            stamp = stamp_of(Found(theirs.source), keyless=True)
            lines.append(LedgerEntry(prose.REGROUPED + theirs.id, stamp, stamp))
            behind.append(None)
    lines = prose.placed(lines, behind, prose.layout_of(written, translation.locale))
    for block in unplaced.values():
        if output := outputs.get(block.id):
            lines.append(prose.with_text(line_of(block, Found(output.runs)), output.runs))
    return lines


def _is_whole(theirs: Block, block: Block, output: Output | None, is_as_long: bool) -> bool:
    """A translation's punctuation may join two subtitles into one sentence, or part one."""
    if is_as_long and block.kind != "cue":
        return True
    texts = (spelled(theirs.source), spelled(output.runs if output else block.source))
    return len({"".join(text.split()) for text in texts}) == 1


def _holds(target: Target, found: Found, output: Output | None) -> bool:
    return target.runs == (output.runs if output else found.runs)


def _unpruned(translation: TranslationFile, data: bytes) -> list[LedgerEntry]:
    """A removed key keeps its line while the file keeps its text, in case it comes back."""
    stored = translation.source.stored
    orphans = by_key(line for line in translation.lines if line.key not in stored)
    held = readable_texts(translation.source, data, translation.locale) if orphans else {}
    return [
        likeliest([n for n in lines if n.target == stamp_of(held[key])], "") or lines[0]
        for key, lines in orphans.items()
        if key in held
    ]


def new_lock(reading: Reading, written: Iterable[Locked]) -> Ledger:
    """Lines that this reading knows nothing of, such as other languages', stay as they are."""
    lock = dict(reading.lock)
    if not reading.errors:  # Otherwise the file that they moved to may be the unreadable one.
        lock |= {place: [] for place in reading.abandoned if reading.contents[place[0]] is None}
    done = {locked.translation.place: locked.lines for locked in written}
    given: set[tuple[Place, str]] = set()
    for translation in reading.translations:
        place = translation.place
        lock[place] = done[place] if place in done else as_read(translation)
        keys = {line.key for line in lock[place]}
        donors = (t.donor for key, t in translation.texts.items() if t.donor and key in keys)
        given |= {(old_place, line.key) for old_place, line in donors}
        if translation.former and keys:
            given |= {((translation.former, translation.locale), n.key) for n in translation.lines}
    return {
        place: [line.marked_moved() if (place, line.key) in given else line for line in lines]
        for place, lines in lock.items()
    }
