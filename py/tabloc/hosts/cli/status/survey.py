"""`tabloc status`: finding out where the texts stand."""

from collections.abc import Container
from contextlib import suppress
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
from tabloc.repository.memo import is_vouched_for
from tabloc.repository.reading import Reading, read_repository
from tabloc.repository.sparing import memo_of, settled
from tabloc.repository.status import RepositoryStatus, TextPlace, Undone, refused_texts, status_of
from tabloc.tracking.changes import Trace, since_ledger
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
        async with project.reading():
            memo = memo_of(
                reading, project, _notes(reading, found, obsolete) if memos.are_kept else {}
            )
    memos.keep(memo)
    for path, note in reading.left.items():
        reading.traces |= {(path, c): Trace(*trace) for c, trace in note.found["traces"].items()}
    reading.changes = since_ledger(reading.sources, reading.traces)
    is_unsure = found.edited or found.unrecorded or any(t.problem for t in reading.translations)
    if is_unsure and default_store(root).exists():
        # The lock may be older than the files. As in a run, the database then knows their texts.
        with suppress(StorageError):
            again, refused = await _with_database(root, memos, reading, memo.notes)
            reading.translations = again.translations
            reading.left = {path: memo.notes[path] for path in again.left}
            found, obsolete = status_of(reading, refused), prunable(reading.translations)
    for note in reading.left.values():
        obsolete += map(Prunable._make, note.found["obsolete"])
    _add_spared(reading, found)
    return reading, found, reading.in_order(obsolete, lambda text: text.path)


async def _with_database(
    root: Path, memos: Memos, reading: Reading, spared: Container[str]
) -> tuple[Reading, set[TextPlace]]:
    """It has nothing to add about a file that the last run left at rest."""
    from tabloc.hosts.cli.translate.resting import recall_resting  # Slow to import.

    memo = recall_resting(Memos(root, "translate"))
    memo.notes = {path: note for path, note in memo.notes.items() if path in spared}
    async with project_at(root, scratch=True) as project:
        await configure(project, **settings_of(reading.config))
        with paused(project):
            again = await read_repository(project, memos.folder, reading.config, memo=memo)
        async with project.reading():
            return again, refused_texts(project, again)


def _notes(reading: Reading, found: RepositoryStatus, obsolete: list[Prunable]) -> dict[str, Any]:
    notes: dict[str, Any] = {
        path: {
            "counts": {one.locale: found.places[one.place] for one in own},
            "confirmed": {one.locale: found.confirmed[one.place] for one in own},
            "traces": {one.locale: reading.traces[one.place] for one in own},
            "undone": [],
            "obsolete": [],
        }
        for path, own in settled(reading).items()
        if all(map(is_vouched_for, own))
    }
    for kind, texts in (("undone", found.undone), ("obsolete", obsolete)):
        for text in texts:
            if text.path in notes:
                notes[text.path][kind].append(text)
    return notes


def _add_spared(reading: Reading, found: RepositoryStatus) -> None:
    for file, note in reading.left.items():
        found.confirmed.update({(file, c): n for c, n in note.found["confirmed"].items()})
        for locale, counts in note.found["counts"].items():
            found.locales[locale].update({Standing(name): n for name, n in counts.items()})
        found.undone += (
            Undone(path, key, locale, Standing(state))
            for path, key, locale, state in note.found["undone"]
        )
    found.undone = reading.in_order(found.undone, lambda text: text.path)
