"""Taking a repository's sources into the project, so that a text that moved keeps its history."""

from collections import Counter, defaultdict, deque
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from tabloc.errors import FormatError, errors_named
from tabloc.formats.base import Document, Shape
from tabloc.formats.registry import find_format
from tabloc.model.targets import came_from_file
from tabloc.pace import breathe
from tabloc.project.importing.sources import counterparts, store_blocks
from tabloc.project.project import Project
from tabloc.repository.folder import CONFIG
from tabloc.repository.layout import SourceFile
from tabloc.store.blocks import StoredBlock
from tabloc.store.files import FileRecord, Role
from tabloc.store.findings import note_changed_sources
from tabloc.tracking.changes import Named, TextChanges
from tabloc.tracking.texts import Source


@dataclass(slots=True)
class Sources:
    by_path: dict[str, Source] = field(default_factory=dict)
    changes: TextChanges = field(default_factory=TextChanges)
    arrived: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    """By path, the ids that it did not have at the last read."""
    errors: list[FormatError] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


async def take_sources(
    project: Project,
    files: Sequence[SourceFile],
    contents: Mapping[str, bytes | None],
    departed: Collection[str],
) -> Sources:
    """`departed` are the paths that were sources at the last read, and are none now."""
    taken = Sources()
    known = {record.path: record for record in project.files.sources()}
    gone = [record for path, record in known.items() if path in departed]
    left = {record.id: project.blocks.of_file(record.id) for record in gone}
    vacated: list[StoredBlock] = []
    fresh: list[StoredBlock] = []
    for file in files:
        try:
            with errors_named(file.path), project.database.transaction():
                source = _read(project, file, contents[file.path], known.get(file.path), left)
                _store(project, source, taken, vacated, fresh)
            taken.by_path[file.path] = source
            taken.notices += (f"{file.path}: {notice}" for notice in source.document.notices)
        except FormatError as error:
            taken.errors.append(error)
        await breathe()

    with project.database.transaction():
        vacated += (entry for entries in left.values() for entry in entries)
        _relocate(project, taken, vacated, fresh)
        for record in gone:
            if record.id in left and not taken.errors:
                _retire(project, record, taken)
    for source in taken.by_path.values():
        stored = counterparts(project.blocks.of_file(source.record.id), source.document)
        pairs = zip(source.document.blocks, stored, strict=True)
        source.stored = {block.id: entry for block, entry in pairs if entry}
        await breathe()
    return taken


def _read(
    project: Project,
    file: SourceFile,
    data: bytes | None,
    known: FileRecord | None,
    left: dict[int, list[StoredBlock]],
) -> Source:
    if data is None:
        raise FormatError(f"there is no such file; correct its path in {CONFIG}")
    format_id = find_format(file.path, data, file.rule.format).id
    record = FileRecord(file.path, Role.SOURCE, project.settings.source_locale, format_id)
    record.settings = {f"{role}_column": column for role, column in file.rule.columns.items()}
    document = project.document(record, data)
    holds_all = document.shape is Shape.MULTILINGUAL
    if not file.rule.target and not holds_all:
        raise FormatError(f"its translations are other files, so give it a target in {CONFIG}")
    own = [locale for locale, path in file.targets.items() if path == file.path]
    if own and document.shape in (Shape.MONOLINGUAL, Shape.KEYLESS):
        raise FormatError(f"it is a source, and its {own[0]} translation would overwrite it")
    if not file.rule.target:
        own = [locale for locale in project.settings.locales if locale != record.locale]
    record.id = known.id if known else _former_file(document, left)
    record.shape, record.held_locales, record.notices = document.shape.value, own, document.notices
    return Source(record, document)


def _former_file(document: Document, left: dict[int, list[StoredBlock]]) -> int:
    """The id of a file that has gone, if this one holds at least half of its texts."""
    hashes = {block.hash for block in document.blocks} if left else set()
    shared = Counter({n: sum(e.block.hash in hashes for e in old) for n, old in left.items()})
    for file_id, count in shared.most_common(1):
        if count and 2 * count >= len(left[file_id]):
            del left[file_id]
            return file_id
    return 0


def _store(
    project: Project,
    source: Source,
    taken: Sources,
    vacated: list[StoredBlock],
    fresh: list[StoredBlock],
) -> None:
    record, data = source.record, source.document.data
    known = project.files.get(record.id)
    if known == record and project.files.data(record) == data:
        return
    before = project.blocks.of_file(record.id)
    had_rows = {entry.row for entry in (*before, *project.blocks.removed_from(record.id))}
    project.files.save(record, data)
    changes = store_blocks(project, record, source.document)
    removed, new, changed = set(changes.removed), set(changes.new), set(changes.changed)
    moved = set(changes.moved)
    vacated += (entry for entry in before if entry.block.id in removed)
    taken.arrived[record.path] |= new | moved
    for entry in project.blocks.of_file(record.id):
        name = Named.of(record.path, entry.block)
        if entry.row not in had_rows:
            fresh.append(entry)
        elif entry.block.id in new:
            taken.changes.new.append(name)
        elif entry.block.id in changed:
            taken.changes.changed.append(name)
        elif entry.block.id in moved or (known and known.path != record.path):
            taken.changes.moved.append(name)


def _relocate(
    project: Project, taken: Sources, vacated: list[StoredBlock], fresh: list[StoredBlock]
) -> None:
    """A text that left one file and appears in another is the same block."""
    free: dict[str, deque[StoredBlock]] = defaultdict(deque)
    for entry in vacated:
        free[entry.block.hash].append(entry)
    moves = []
    for row, skip, block in fresh:
        if free.get(block.hash):
            moves.append((free[block.hash].popleft().row, row))
            taken.changes.moved.append(Named.of(block.path, block))
        elif not skip:
            taken.changes.new.append(Named.of(block.path, block))
    if moves:
        project.blocks.relocate(moves)
        note_changed_sources(project.database, [row for row, _ in moves])
    remaining = (entry.block for entries in free.values() for entry in entries)
    taken.changes.removed = [Named.of(block.path, block) for block in remaining]


def _retire(project: Project, record: FileRecord, taken: Sources) -> None:
    rows = [entry.row for entry in project.blocks.of_file(record.id)]
    if any(
        target.by_person and not came_from_file(target)
        for locale in project.settings.locales
        for target in project.store.targets_at(locale, rows).values()
    ):
        taken.notices.append(
            f"{record.path} has left the folder. It stays in the project, as it was edited here."
        )
        return
    for old in (*project.files.translations(record), record):
        project.files.delete(old)
