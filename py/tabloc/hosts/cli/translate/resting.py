"""The sources that a run has left with nothing to do, which the next one need not read."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import asdict
from typing import Any

from tabloc.hosts.cli.memos import Memos
from tabloc.hosts.cli.translate.overrides import Overrides
from tabloc.model.states import verdict
from tabloc.model.targets import came_from_file
from tabloc.project.exporting.files import Export
from tabloc.project.exporting.merging import Counts
from tabloc.project.project import Project
from tabloc.project.runs.selection import chosen_provider
from tabloc.repository.memo import Memo
from tabloc.repository.reading import Reading
from tabloc.repository.writing import Rendered, Update
from tabloc.store.blocks import Skip
from tabloc.tools.pseudo_translate import PSEUDO, pseudo_need
from tabloc.tools.scope import Tally, awaits_review, prose_blocks
from tabloc.tracking.pruning import prunable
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
    unsettled: Collection[str],
) -> None:
    """While the run is still the database's writer. It may have left work in `unsettled`."""
    if not memos.are_kept:
        return
    rendered = defaultdict(list)
    for file in update.files:
        rendered[file.export.source.path].append(file)
    async with project.reading():
        notes = {
            path: note
            for path, own in update.reading.apart(is_recorded=True).items()
            if path not in unsettled and (note := _note(project, own, rendered[path]))
        }
    memo = update.reading.memo(project, notes, update.lock)
    memos.keep(memo, flags, keep_machine, memos.database())


def _note(
    project: Project, translations: list[TranslationFile], files: list[Rendered]
) -> dict[str, Any] | None:
    exports = [file.export for file in files]
    if sum(len(export.locales) for export in exports) != len(translations):
        return None
    if any(file.is_changed or not file.recorded for file in files):
        return None
    if any(export.notices or export.held_back for export in exports):
        return None
    if prunable(translations):
        return None
    stored = translations[0].source.stored.values()
    prose = set(prose_blocks([block for _, skip, block in stored if skip is Skip.NO]))
    kept, for_review = {}, {}
    for locale in (translation.locale for translation in translations):
        blocks = {row: b for row, _, b in stored if b in prose and not b.is_locked(locale)}
        targets = project.store.targets_at(locale, list(blocks))
        texts = [(block, targets.get(row)) for row, block in blocks.items()]
        is_pseudo = chosen_provider(project, locale).id == PSEUDO
        if any(pseudo_need(b, t) if is_pseudo else verdict(t, b.hash).need for b, t in texts):
            return None
        awaiting = [target for block, target in texts if target and awaits_review(block, target)]
        if not all(map(came_from_file, awaiting)):  # A run may fill in some of its sentences.
            return None
        kept[locale] = len(texts)
        for_review[locale] = 0 if is_pseudo else len(awaiting)
    lines = [(e.path, e.locales, asdict(e.counts), e.falls_back) for e in exports]
    return {"kept": kept, "for_review": for_review, "files": lines}


def count_resting(reading: Reading, tally: Tally) -> None:
    for note in reading.left.values():
        tally.kept.update(note["kept"])
        tally.for_review.update(note["for_review"])


async def all_exports(project: Project, update: Update) -> list[tuple[Export, bool]]:
    """Each with whether it has changed, in the order of the sources, spared or not."""
    exports = [(file.export, file.is_changed) for file in update.files]
    async with project.reading():
        sources = {source.path: source for source in project.files.sources()}
    for source, note in update.reading.left.items():
        for path, locales, counts, falls_back in note["files"]:
            export = Export(sources[source], path, locales, b"", Counts(**counts), falls_back)
            exports.append((export, False))
    return (
        sorted(exports, key=lambda each: each[0].source.path)
        if update.reading.lock is not None
        else exports
    )
