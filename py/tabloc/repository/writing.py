"""Working out what has to change in the folder, and then changing just that."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace

from tabloc.errors import FormatError, errors_named
from tabloc.pace import breathe
from tabloc.project.exporting.files import Export, note_written, render
from tabloc.project.project import Project
from tabloc.repository import unfinished
from tabloc.repository.config import Config
from tabloc.repository.config_writing import ATTRIBUTES, attributes_data, config_data
from tabloc.repository.folder import CONFIG, LOCK, ChangedOnDiskError, FileChange, Folder, inside
from tabloc.repository.lock import lock_data
from tabloc.repository.locking import Locked, as_rendered, new_lock
from tabloc.repository.reading import Reading
from tabloc.repository.reconciling import note_saved
from tabloc.tracking import prose
from tabloc.tracking.texts import TranslationFile


@dataclass(slots=True)
class Rendered:
    export: Export
    before: bytes | None
    locked: list[Locked] = field(default_factory=list)
    """Empty if the file is not to be written."""

    @property
    def is_changed(self) -> bool:
        return bool(self.locked) and self.export.data != self.before


@dataclass(slots=True)
class Update:
    reading: Reading
    files: list[Rendered] = field(default_factory=list)
    others: list[FileChange] = field(default_factory=list)
    """Such as the config."""
    errors: list[FormatError] = field(default_factory=list)
    others_written: list[str] = field(default_factory=list)
    """The lock too, once it is saved."""

    def changes(self) -> list[FileChange]:
        return [*self._translations(), *self.others, *self.lock_change()]

    def _translations(self) -> Iterator[FileChange]:
        changed = (file for file in self.files if file.is_changed)
        return (FileChange(file.export.path, file.before, file.export.data) for file in changed)

    def lock_change(self) -> list[FileChange]:
        before = self.reading.contents[LOCK]
        lock = new_lock(self.reading, (locked for file in self.files for locked in file.locked))
        after = lock_data(lock, before)
        return [] if after == before else [FileChange(LOCK, before, after)]


async def prepare(
    project: Project,
    reading: Reading,
    *,
    prune: bool = False,
    only: Collection[tuple[str, str]] | None = None,
) -> Update:
    """Changes nothing. `only` names the sources and locales to be written."""
    update = Update(reading)
    by_path: dict[str, list[TranslationFile]] = defaultdict(list)
    for translation in reading.translations:
        if only is None or (translation.source.record.path, translation.locale) in only:
            by_path[translation.path].append(translation)
    async with project.reading():
        for path, translations in by_path.items():
            try:
                with errors_named(path):
                    update.files.append(_render(project, translations, prune))
            except FormatError as error:
                update.errors.append(error)
            await breathe()
    return update


def _render(project: Project, translations: Sequence[TranslationFile], prune: bool) -> Rendered:
    first = translations[0]
    locales = [translation.locale for translation in translations]
    export = render(project, first.source.record, locales, first.path, prune=prune)
    rendered = Rendered(export, first.data)
    has_text = export.counts.translated or (first.base and first.base.strip())
    if export.problem or not has_text:
        return rendered
    if (
        first.source.is_keyless
        and first.data
        and prose.is_only_rewrapped(first, first.data, export.data)
    ):
        export.data = first.data
    rendered.locked = [as_rendered(project, translation, export) for translation in translations]
    return rendered


async def setup_changes(
    folder: Folder, config: Config, existing: bytes | None, *, new: bool
) -> list[FileChange]:
    """The config over its `existing` bytes, and for a `new` lock its line in .gitattributes."""
    changes = [FileChange(CONFIG, existing, config_data(config, existing))]
    if new:
        attributes = await folder.read(ATTRIBUTES)
        changes.append(FileChange(ATTRIBUTES, attributes, attributes_data(attributes)))
    return [change for change in changes if change.before != change.after]


async def write_update(project: Project, folder: Folder, update: Update) -> list[str]:
    """Returns the paths that changed. Raises, writing nothing, if one has changed on disk.

    A translation that cannot be written goes into `update.errors`, and keeps its old lines.
    """
    changes = update.changes()
    for change in changes:
        await _check(folder, change)
    written = []
    async with project.writing():
        for lock in (change for change in changes if change.path == LOCK):
            unfinished.begin_write(project, lock.before, lock.after)
            await project.database.flush()
        for file in update.files:
            export = file.export
            try:
                if file.is_changed:
                    await _write_file(folder, FileChange(export.path, file.before, export.data))
                    written.append(export.path)
            except FormatError as error:
                update.errors.append(error)
                file.locked = []
            if file.locked:
                _note(project, file)
        for change in (*update.lock_change(), *update.others):
            await _write_file(folder, change)
            update.others_written.append(change.path)
        unfinished.end_write(project)
    return written + update.others_written


def _note(project: Project, file: Rendered) -> None:
    with project.database.transaction():
        source = project.files.get(file.export.source.id)
        if source:  # It may have been removed while the diff was shown.
            note_written(project, replace(file.export, source=source), on_disk=True)
            for locked in file.locked:
                note_saved(project, locked.translation, locked.saved)


async def _check(folder: Folder, change: FileChange) -> None:
    if await folder.read(inside(change.path)) != change.before:
        raise ChangedOnDiskError(change.path)


async def _write_file(folder: Folder, change: FileChange) -> None:
    await _check(folder, change)
    await folder.write(change.path, change.after)
