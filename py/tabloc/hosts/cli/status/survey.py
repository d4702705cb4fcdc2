"""`tabloc status`: finding out where the texts stand."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from tabloc.errors import StorageError, TablocError
from tabloc.hosts.cli.memos import Memos
from tabloc.hosts.cli.opening import default_store, load_config, project_at, settings_of
from tabloc.hosts.cli.working_files import WorkingFiles
from tabloc.model.states import Standing
from tabloc.project.configuring import configure
from tabloc.project.quality.checking import paused
from tabloc.repository.reading import Reading, read_repository
from tabloc.repository.status import RepositoryStatus, TextPlace, Undone, refused_texts, status_of
from tabloc.tracking.changes import Named
from tabloc.tracking.pruning import Prunable, prunable


async def survey(root: Path, memos: Memos) -> tuple[Reading, RepositoryStatus, list[Prunable]]:
    config, folder, memo = await load_config(root), memos.folder, memos.recall()
    async with project_at(root, stateless=True) as project:
        await configure(project, **settings_of(config))
        reader = partial(read_repository, project, folder, config, memo=memo, only_standing=True)
        with paused(project):
            reading = (await WorkingFiles.read(project, folder, reader)).reading
            async with project.reading():
                refused = refused_texts(project, reading)
    if not config.all_locales:
        raise TablocError("tabloc.toml names no target language. Run `tabloc init --to de,fr`.")
    found, obsolete = status_of(reading, refused), prunable(reading.translations)
    memo = reading.memo(project, _notes(reading, obsolete, refused) if memos.are_kept else {})
    memos.keep(memo)
    reading.changes.changed += (
        Named(*n) for note in reading.left.values() for n in note["changed"]
    )
    reading.changes.changed.sort(key=lambda text: text.path)
    is_unsure = found.edited or found.unrecorded or any(t.problem for t in reading.translations)
    if is_unsure and default_store(root).exists():
        # The lock may be older than the files. As in a run, the database then knows their texts.
        with suppress(StorageError):
            spared = {path: note for path, (_, note) in memo.notes.items()}
            again, refused = await _with_database(root, memos, reading, spared)
            reading.translations = again.translations
            reading.left = {path: spared[path] for path in again.left}
            found, obsolete = status_of(reading, refused), prunable(reading.translations)
    _add_spared(reading, found)
    return reading, found, obsolete


async def _with_database(
    root: Path, memos: Memos, reading: Reading, spared: dict[str, Any]
) -> tuple[Reading, set[TextPlace]]:
    """It has nothing to add about a source that the last run left at rest."""
    from tabloc.hosts.cli.translate.resting import recall_resting  # Slow to import.

    memo = recall_resting(Memos(root, "translate"))
    memo.notes = {path: note for path, note in memo.notes.items() if path in spared}
    async with project_at(root, scratch=True) as project:
        await configure(project, **settings_of(reading.config))
        with paused(project):
            again = await read_repository(project, memos.folder, reading.config, memo=memo)
        async with project.reading():
            return again, refused_texts(project, again)


def _notes(reading: Reading, obsolete: list[Prunable], refused: set[TextPlace]) -> dict[str, Any]:
    with_obsolete = {text.path for text in obsolete}
    notes = {}
    for path, own in reading.apart().items():
        if with_obsolete.isdisjoint(translation.path for translation in own):
            status = status_of(replace(reading, translations=own), refused)
            changed = [text for text in reading.changes.changed if text.path == path]
            notes[path] = {"counts": status.locales, "undone": status.undone, "changed": changed}
    return notes


def _add_spared(reading: Reading, found: RepositoryStatus) -> None:
    for note in reading.left.values():
        for locale, counts in note["counts"].items():
            found.locales[locale].update({Standing(name): n for name, n in counts.items()})
        found.undone += (
            Undone(path, key, locale, Standing(state))
            for path, key, locale, state in note["undone"]
        )
    sources = {path: source for source, places in reading.places.items() for path, _ in places}
    found.undone.sort(key=lambda text: sources.get(text.path, text.path))
