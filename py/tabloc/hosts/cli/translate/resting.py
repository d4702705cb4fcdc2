"""The files that a run has left with nothing to do, which the next one need not read."""

from collections import defaultdict
from collections.abc import Container, Iterable, Sequence, Set
from dataclasses import asdict
from typing import Any

from tabloc.formats.base import Shape
from tabloc.hosts.cli.memos import Memos
from tabloc.hosts.cli.translate.overrides import Overrides
from tabloc.inline.liberties import breakages
from tabloc.model.blocks import Block
from tabloc.model.states import Handover, verdict
from tabloc.model.targets import came_from_file
from tabloc.project.exporting.files import Export
from tabloc.project.exporting.merging import Counts
from tabloc.project.project import Project
from tabloc.project.runs.selection import chosen_provider
from tabloc.repository.folder import LOCK
from tabloc.repository.memo import FileNote, Memo
from tabloc.repository.reading import Reading
from tabloc.repository.sparing import memo_of, settled
from tabloc.repository.writing import Rendered, Update
from tabloc.store.blocks import Skip
from tabloc.tools.pseudo_translate import PSEUDO, pseudo_need
from tabloc.tools.scope import Tally, awaits_review, prose_blocks
from tabloc.tracking.pruning import Prunable
from tabloc.tracking.texts import TranslationFile

_NO_FLAGS = Overrides()


def recall_resting(memos: Memos, flags: Overrides = _NO_FLAGS, keep_machine: bool = False) -> Memo:
    """Empty unless the database is just as the last run left it."""
    return memos.recall(flags, keep_machine, memos.database())


async def keep_resting(
    memos: Memos,
    flags: Overrides,
    keep_machine: bool,
    project: Project,
    update: Update,
    unsettled: Container[tuple[str, str]],
    obsolete: Sequence[Prunable],
) -> None:
    """While the run is still the database's writer.

    It may have left work in the `unsettled` sources and locales.
    """
    if not memos.are_kept:
        return
    reading, notes, awake = update.reading, {}, {}
    rendered = {file.export.path: file for file in update.files}
    left_over = defaultdict(list)
    for text in obsolete:
        left_over[text.path].append(text)
    written = {path: file.export.data for path, file in rendered.items() if file.is_changed}
    async with project.reading():
        for path, own in settled(reading).items():
            file = rendered.get(path)
            if not file or any((file.export.source.path, t.locale) in unsettled for t in own):
                continue
            if file.is_changed and not _reads_alike(reading, own, file.export, left_over[path]):
                continue
            if note := _note(project, reading, own, file):
                notes[path] = note | {"obsolete": left_over[path]}
                if path != file.export.source.path:
                    awake[path] = _awake(project, own[0], file.export)
        written |= {LOCK: update.lock} if update.lock else {}
        memo = memo_of(reading, project, notes, written, awake)
    memos.keep(memo, flags, keep_machine, memos.database())


def _reads_alike(
    reading: Reading, translations: list[TranslationFile], export: Export, obsolete: list[Prunable]
) -> bool:
    """Whether the next run would say of the file that was written what this one has said."""
    first, counts = translations[0], export.counts
    if export.path == export.source.path or not first.data or first.place in reading.advice:
        return False
    if counts.drafts_absent or any(o.draft for o in export.outputs[first.locale].values()):
        return False
    if obsolete and first.source.document.shape is not Shape.MONOLINGUAL:
        return False  # Such a format may set them aside as it writes.
    return not _overlap({text.key for text in obsolete}, export.outputs[first.locale].keys())


def _overlap(old: Set[str], new: Set[str]) -> bool:
    """Whether a new text may take the place of an old one or a group, or the other way round."""
    return bool(old and (old & (new | _groups(new)) or _groups(old) & new))


def _groups(keys: Iterable[str]) -> set[str]:
    return {key[:end] for key in keys for end, letter in enumerate(key) if letter == "."}


def _note(
    project: Project, reading: Reading, translations: list[TranslationFile], file: Rendered
) -> dict[str, Any] | None:
    export = file.export
    if len(file.recorded) != len(translations) or export.notices or export.held_back:
        return None
    overlays = reading.inherits.get(export.source.path, ())
    stored = translations[0].awake.values()
    prose = set(prose_blocks([block for _, skip, block in stored if skip is Skip.NO]))
    kept, for_review = {}, {}
    for locale in (translation.locale for translation in translations):
        blocks = {row: b for row, _, b in stored if b in prose and not b.is_locked(locale)}
        targets = project.store.targets_at(locale, list(blocks))
        texts = [(block, targets.get(row)) for row, block in blocks.items()]
        is_pseudo = chosen_provider(project, locale).id == PSEUDO
        own = [(block, target) for block, target in texts if target or locale not in overlays]
        if any(pseudo_need(b, t) if is_pseudo else verdict(t, b.hash).need for b, t in own):
            return None
        awaiting = [target for block, target in texts if target and awaits_review(block, target)]
        if not all(map(came_from_file, awaiting)):  # A run may fill in some of its sentences.
            return None
        kept[locale] = len(texts) + len(translations[0].resting)
        for_review[locale] = 0 if is_pseudo else len(awaiting)
    said = export.locales, asdict(export.counts), export.falls_back
    return {"kept": kept, "for_review": for_review, "export": said}


def _awake(project: Project, translation: TranslationFile, export: Export) -> list[str]:
    """All ids but those of which a run would only count one more as kept, and as translated."""
    locale, awake, outputs = (
        translation.locale,
        translation.awake,
        export.outputs[translation.locale],
    )
    targets = project.store.targets_at(locale, [row for row, _, _ in awake.values()])
    may_be_broken = export.counts.faulty or project.witnessed.get((export.source.path, locale))
    prose = set(prose_blocks([block for _, skip, block in awake.values() if skip is Skip.NO]))

    def is_done(key: str, row: int, block: Block) -> bool:
        text, target = translation.texts.get(key), targets.get(row)
        if not (text and target and text.found.runs == target.runs) or key in outputs:
            return False
        if block not in prose or block.is_locked(locale) or awaits_review(block, target):
            return False
        is_broken = may_be_broken and breakages(block, target.runs, locale)
        return verdict(target, block.hash).handover is Handover.TEXT and not is_broken

    return [key for key, (row, _, block) in awake.items() if not is_done(key, row, block)]


def count_resting(reading: Reading, tally: Tally) -> None:
    for translation in reading.translations:
        tally.kept[translation.locale] += len(translation.resting)
    for note in reading.left.values():
        tally.kept.update(note.found["kept"])
        tally.for_review.update(note.found["for_review"])


def obsolete_at_rest(reading: Reading) -> dict[str, list[Prunable]]:
    """By path, for the files that were spared, and those in which nothing else has become so."""
    known = {path: _obsolete(note) for path, note in reading.left.items()}
    narrowed = [one for one in reading.translations if one.resting]
    texts = (text for one in reading.translations for text in one.texts.values())
    for one in narrowed if narrowed and not any(text.donor for text in texts) else ():
        obsolete = _obsolete(reading.recalled.notes[one.path])
        path = one.source.record.path
        new = one.source.stored.keys() - reading.recalled.blocks[path].keys()
        is_same = reading.edits[path].only_adds and new.isdisjoint(one.texts)
        if is_same and not _overlap({text.key for text in obsolete}, new):
            known[one.path] = obsolete
    return known


def _obsolete(note: FileNote) -> list[Prunable]:
    return [Prunable(*text) for text in note.found["obsolete"]]


async def all_exports(project: Project, update: Update) -> list[tuple[Export, bool]]:
    """Each with whether it has changed, spared or not."""
    reading, exports = update.reading, [(file.export, file.is_changed) for file in update.files]
    async with project.reading():
        sources = {source.path: source for source in project.files.sources()}
    for path, note in reading.left.items():
        locales, counts, falls_back = note.found["export"]
        source = sources[reading.outputs[path].source]
        exports.append((Export(source, path, locales, b"", Counts(**counts), falls_back), False))
    return reading.in_order(exports, lambda each: each[0].path)
