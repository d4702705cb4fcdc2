"""Working out what has to change on disk, and then changing just that."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from tabloc.errors import FormatError, errors_named
from tabloc.formats.prose.addresses import Moves
from tabloc.pace import breathe
from tabloc.project.exporting.addresses import AddressBook
from tabloc.project.exporting.files import Export, note_written, recorded_in, render
from tabloc.project.exporting.modules import imported_sources
from tabloc.project.ledgers import note_ledger
from tabloc.project.project import Project
from tabloc.repository.config import Config
from tabloc.repository.config_writing import ATTRIBUTES, attributes_data, config_data
from tabloc.repository.folder import CONFIG, LOCK, ChangedOnDiskError, FileChange, Folder
from tabloc.repository.lock import lock_data
from tabloc.repository.reading import Reading
from tabloc.repository.surroundings import Listings
from tabloc.tracking import prose
from tabloc.tracking.ledger import Ledger
from tabloc.tracking.recording import Recorded, new_ledger
from tabloc.tracking.texts import TranslationFile


@dataclass(slots=True)
class Rendered:
    export: Export
    before: bytes | None
    recorded: list[Recorded] = field(default_factory=list)
    """Empty if the file is not to be written."""

    @property
    def is_changed(self) -> bool:
        return bool(self.recorded) and self.export.data != self.before

    @property
    def change(self) -> FileChange:
        return FileChange(self.export.path, self.before, self.export.data)


@dataclass(slots=True)
class Update:
    reading: Reading
    files: list[Rendered] = field(default_factory=list)
    others: list[FileChange] = field(default_factory=list)
    """Such as the config."""
    errors: list[FormatError] = field(default_factory=list)
    others_written: list[str] = field(default_factory=list)
    """The lock too, once it is saved."""
    lock: bytes | None = None
    """As it was saved, if it had to be."""

    def changes(self) -> list[FileChange]:
        translations = [file.change for file in self.files if file.is_changed]
        return [*translations, *self.others, *_lock_change(self.reading, self.ledger())]

    def ledger(self) -> Ledger:
        reading = self.reading
        old = dict(reading.lock or {})
        if not reading.errors:  # Otherwise the file that they moved to may be the unreadable one.
            old |= {place: [] for place in reading.abandoned if reading.contents[place[0]] is None}
        written = (recorded for file in self.files for recorded in file.recorded)
        return new_ledger(old, reading.translations, written, is_whole=not reading.errors)


def _lock_change(reading: Reading, ledger: Ledger) -> list[FileChange]:
    if reading.lock is None:
        return []
    before = reading.contents[LOCK]
    as_read = reading.lock if reading.left or reading.edits else None
    after = lock_data(ledger, before, reading.unread, as_read)
    return [] if after == before else [FileChange(LOCK, before, after)]


async def prepare(
    project: Project,
    reading: Reading,
    *,
    prune: bool = False,
    only: Collection[tuple[str, str]] | None = None,
    even_if_empty: bool = False,
) -> Update:
    """Changes nothing. `only` names the sources and locales to be written."""
    update = Update(reading)
    by_path: dict[str, list[TranslationFile]] = defaultdict(list)
    for translation in reading.translations:
        if only is None or (translation.source.record.path, translation.locale) in only:
            by_path[translation.path].append(translation)
    listings = Listings(reading.folder) if reading.folder else None
    files: dict[str, Rendered] = {}

    async def render_each(paths: Collection[str], coming: Collection[str]) -> None:
        book = AddressBook(project, listings.exists, coming) if listings else None
        for path in paths:
            one = by_path[path][0]
            moves = await book.moves(one.source.document, one.relocation, one.data) if book else {}
            if path in files and files[path].export.moves == moves:
                continue
            try:
                with errors_named(path):
                    files[path] = _render(project, by_path[path], moves, prune, even_if_empty)
            except FormatError as error:
                update.errors.append(error)
            await breathe()

    async with project.reading():
        await render_each(by_path, by_path)
        written = {path for path, file in files.items() if file.recorded}
        if len(written) < len(by_path):  # Links to a page that is not coming lead to its source.
            await render_each(written, written)
        update.files = list(files.values())
        _complete_modules(project, update, prune)
    return update


def _complete_modules(project: Project, update: Update, prune: bool) -> None:
    """A module needs what it imports, and a new one that only gathers others comes with them."""
    new = {(t.source.record.path, t.locale): t for t in update.reading.translations if not t.data}
    if not new:
        return
    records = {t.source.record.path: t.source.record for t in update.reading.translations}
    imports = {path: imported_sources(project, record) for path, record in records.items()}
    written = {
        (file.export.source.path, locale)
        for file in update.files
        for locale in file.export.locales
        if file.recorded
    }
    tried = set(written)
    while True:
        wanted: set[tuple[str, str]] = set()
        for path, locale in written:
            wanted |= {(other.path, locale) for other in imports[path]}
        for (path, locale), translation in new.items():
            parts = {(other.path, locale) for other in imports[path]}
            if parts & written and not translation.source.document.blocks:
                wanted.add((path, locale))
        if not (wanted := (wanted & new.keys()) - tried):
            return
        tried |= wanted
        for place in sorted(wanted):
            try:
                with errors_named(new[place].path):
                    file = _render(project, [new[place]], {}, prune, even_if_empty=True)
            except FormatError as error:
                update.errors.append(error)
                continue
            update.files = [f for f in update.files if f.export.path != file.export.path] + [file]
            written.add(place)


def _render(
    project: Project,
    translations: Sequence[TranslationFile],
    moves: Moves,
    prune: bool,
    even_if_empty: bool,
) -> Rendered:
    first = translations[0]
    locales = [translation.locale for translation in translations]
    narrowed = first if first.resting else None
    export = render(
        project,
        first.source.record,
        locales,
        first.path,
        prune=prune,
        moves=moves,
        narrowed=narrowed,
    )
    rendered = Rendered(export, first.data)
    has_text = export.counts.translated or (first.base and first.base.strip())
    if export.problem or not (has_text or even_if_empty):
        return rendered
    if (
        first.source.is_keyless
        and first.data
        and prose.is_only_rewrapped(first, first.data, export.data)
    ):
        export.data = first.data
    rendered.recorded = [recorded_in(project, export, translation) for translation in translations]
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

    A translation that cannot be written goes into `update.errors`, and keeps its old entries.
    """
    reading, ledger = update.reading, update.ledger()
    changed = [file for file in update.files if file.is_changed]
    lock = _lock_change(reading, ledger)
    for change in (*(file.change for file in changed), *update.others, *lock):
        await _check(folder, change)
    written = []
    async with project.writing():
        announced = await _announce(project, folder, reading, changed, ledger) if changed else []
        for file in changed:
            try:
                await _write_file(folder, file.change)
                written.append(file.export.path)
            except FormatError as error:
                update.errors.append(error)
                file.recorded = []
        if len(written) < len(changed):
            ledger = update.ledger()
            lock = _lock_change(reading, ledger)
        _note(project, update, ledger)
        for first in announced:
            lock = [FileChange(LOCK, first.after, lock[0].after if lock else first.before or b"")]
        update.lock = lock[0].after if lock else None
        for change in (*lock, *update.others):
            if change.before != change.after:
                await _write_file(folder, change)
            update.others_written.append(change.path)
    return written + update.others_written


async def _announce(
    project: Project, folder: Folder, reading: Reading, changed: Sequence[Rendered], ledger: Ledger
) -> list[FileChange]:
    """The ledgers learn of the new texts first, so that files and ledger agree wherever it stops.

    As after a merge, they have both entries for a while, and the one that matches the file holds.
    """
    translations = [recorded.translation for file in changed for recorded in file.recorded]
    with project.database.transaction():
        for one in translations:
            note_ledger(project, one, one.stored.entries, intended=ledger[one.place])
    await project.database.flush()
    if reading.lock is None:
        return []
    both = dict(reading.lock)
    both |= {t.place: t.stored.entries for t in reading.translations if not t.is_out_of_step}
    for place in (one.place for one in translations):
        old = both.get(place, [])
        known = {(entry.key, entry.target) for entry in old}
        both[place] = [*old, *(n for n in ledger[place] if (n.key, n.target) not in known)]
    changes = _lock_change(reading, both)
    for change in changes:
        await _write_file(folder, change)
    return changes


def _note(project: Project, update: Update, ledger: Ledger) -> None:
    seen = {r.translation.place: r.seen for file in update.files for r in file.recorded}
    with project.database.transaction():
        for file in update.files:
            # Its source may have been removed while the diff was shown.
            if file.recorded and project.files.get(file.export.source.id):
                note_written(project, file.export, on_disk=True)
        for translation in update.reading.translations:
            note_ledger(
                project, translation, ledger[translation.place], seen.get(translation.place)
            )


async def _check(folder: Folder, change: FileChange) -> None:
    if await folder.read(change.path) != change.before:
        raise ChangedOnDiskError(change.path)


async def _write_file(folder: Folder, change: FileChange) -> None:
    await _check(folder, change)
    await folder.write(change.path, change.after)
