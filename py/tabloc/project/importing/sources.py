"""Reading source files into the project, so that each text keeps what is stored beside it."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Collection, Sequence
from fnmatch import translate

from tabloc.formats.base import Document, Shape
from tabloc.inline.prose import is_prose
from tabloc.inline.syntaxes import GENERAL
from tabloc.model.blocks import OPEN_IN, Block, SetTarget
from tabloc.model.figures import is_figure
from tabloc.model.runs import spelled
from tabloc.model.targets import Status, Target, came_from_file
from tabloc.project.importing.list_plurals import join_targets
from tabloc.project.importing.overlays import fallback_of
from tabloc.project.importing.syntaxes import apply_plural_forms, respell_targets
from tabloc.project.project import Project
from tabloc.store.blocks import Skip, StoredBlock
from tabloc.store.files import FileRecord
from tabloc.store.findings import note_changed_sources
from tabloc.tracking.changes import Named, TextChanges
from tabloc.tracking.lists import followed_ids, is_listed
from tabloc.tracking.matching import align, align_rewritten
from tabloc.tracking.renames import groups_in, may_succeed
from tabloc.tracking.texts import Source


def skip_rule(patterns: Sequence[str]) -> Callable[[Block], Skip]:
    """A pattern that names a group of keys covers all that are under it."""
    globs = [translate(p + below) for p in patterns for below in ("", ".*")]
    matches = re.compile("|".join(globs) or "(?!)").match

    def skip(block: Block) -> Skip:
        if block.properties.get(OPEN_IN) == "":
            return Skip.LOCKED
        if patterns and (matches(block.id) or matches(block.name)):
            return Skip.PATTERN
        if is_figure(block):
            return Skip.FIGURE
        return Skip.NO if is_prose(block.source) else Skip.NOT_PROSE

    return skip


def counterparts(stored: Sequence[StoredBlock], document: Document) -> list[StoredBlock | None]:
    """For each of the document's blocks, the stored one that it is a version of."""
    if document.shape is not Shape.KEYLESS:
        if [old.block.id for old in stored] == [block.id for block in document.blocks]:
            return list(stored)
        by_id = {old.block.id: old for old in stored}
        return [by_id.get(block.id) for block in document.blocks]
    sides = [old.block for old in stored], document.blocks
    if [block.hash for block in sides[0]] == [block.hash for block in sides[1]]:
        return list(stored)
    pairs = align_rewritten(
        *([spelled(block.source) for block in side] for side in sides),
        *([block.kind for block in side] for side in sides),
    )
    return [None if place is None else stored[place] for place in pairs]


def _successions(
    earlier: Sequence[StoredBlock], present: Sequence[StoredBlock], document: Document
) -> list[StoredBlock | None]:
    """As `counterparts`, for a new version of a source, where an index says little of an item."""
    if not document.lists:
        return counterparts([*earlier, *present], document)
    by_id = {old.block.id: old for old in earlier if not is_listed(old.block.id, document.lists)}
    ids = followed_ids([old.block for old in present], document)
    by_id |= {key: old for key, old in zip(ids, present, strict=True) if key is not None}
    return [by_id.get(block.id) for block in document.blocks]


def source_blocks(project: Project, source: FileRecord) -> list[Block]:
    return [stored.block for stored in project.blocks.of_file(source.id)]


def stored_source(project: Project, record: FileRecord) -> Source:
    return _with_stored(project, Source(record, project.document(record)))


def _with_stored(project: Project, source: Source) -> Source:
    stored = counterparts(project.blocks.of_file(source.record.id), source.document)
    pairs = zip(source.document.blocks, stored, strict=True)
    source.stored = {block.id: entry for block, entry in pairs if entry}
    return source


class SourceIntake:
    """Sources that are read together, as a text may move among them. `take` each, then `finish`."""

    def __init__(self, project: Project, departed: Collection[str] = ()) -> None:
        """`departed` are the paths that were sources at the last read, and are none now."""
        self.sources: dict[str, Source] = {}
        self._project = project
        gone = (record for record in project.files.sources() if record.path in departed)
        self.departed = {record.id: project.blocks.of_file(record.id) for record in gone}
        """By file id, the blocks of those that no new file has been found to continue."""
        self._vacated: list[StoredBlock] = []
        self._fresh: list[StoredBlock] = []
        self._groups: dict[str, set[str]] = {}
        self._fates: dict[str, list[Block]] = defaultdict(list)

    def changes(self) -> TextChanges:
        """Once it has finished."""
        fates = self._fates.items()
        return TextChanges(**{fate: [Named.of(b.path, b) for b in some] for fate, some in fates})

    def take(self, record: FileRecord, document: Document, *, even_if_same: bool = False) -> None:
        project = self._project
        record.id = record.id or self._former_file(document)
        record.shape = document.shape.value
        source, known = Source(record, document), project.files.get(record.id)
        record.syntax = document.syntax.name
        record.fallback = fallback_of(document, record.format)
        if known:
            record.shown_forms, record.inherits = known.shown_forms, known.inherits
            record.plural_forms, source.former_syntax = known.plural_forms, known.syntax or GENERAL
        if even_if_same or known != record or project.files.data(record) != document.data:
            with project.database.transaction():
                project.files.save(record, document.data)
                self._store(source, is_renamed=known is not None and known.path != record.path)
        self.sources[record.path] = source

    def _former_file(self, document: Document) -> int:
        """The id of a file that has gone, if this one holds at least half of its texts."""
        left = self.departed
        hashes = {block.hash for block in document.blocks} if left else set()
        shared = Counter({n: sum(e.block.hash in hashes for e in old) for n, old in left.items()})
        for file_id, count in shared.most_common(1):
            if count and 2 * count >= len(left[file_id]):
                del left[file_id]
                return file_id
        return 0

    def _store(self, source: Source, *, is_renamed: bool) -> None:
        project, record, document = self._project, source.record, source.document
        present = {old.row: old for old in project.blocks.of_file(record.id)}
        removed = project.blocks.removed_from(record.id)
        earlier = [] if source.is_keyless else removed
        olds = _successions(earlier, list(present.values()), document)
        if present or removed:
            self._groups[record.path] = groups_in(block.id for block in document.blocks)
            paired = {old.row for old in olds if old}
            free = _by_source(
                [old for old in (*present.values(), *removed) if old.row not in paired]
            )
            for index, block in enumerate(document.blocks if free else ()):
                olds[index] = olds[index] or self._predecessor(block, free, present)

        rule = skip_rule(project.settings.ignore)
        taken_ids = {old.block.id for old in (*present.values(), *removed)}
        blocks, is_keyless = [], source.is_keyless
        for block, old in zip(document.blocks, olds, strict=True):
            if is_keyless:
                block = block.fresh_copy()
                block.id = old.block.id if old else _unused(block.id, taken_ids)
            skip = Skip.USER if old and old.skip is Skip.USER else rule(block)
            blocks.append((old.row if old else 0, skip, block))
        project.blocks.replace(record.id, blocks)

        join_targets(project, source, list(present.values()))
        respelled = respell_targets(project, source, olds)
        is_reread = source.former_syntax != record.syntax
        to_recheck = []
        for new, old in zip(project.blocks.of_file(record.id), olds, strict=True):
            block, was_there = new.block, present.pop(new.row, None)
            if old is None or not was_there or old.block.id != block.id:
                source.arrived.add(block.id)
            if old is None:
                self._fresh.append(new)
                continue
            if not was_there:
                self._fates["new"].append(block)
            elif old.block.hash != block.hash and old.row not in respelled:
                self._fates["changed"].append(block)
            elif is_renamed or old.block.id != block.id:
                self._fates["moved"].append(block)
            if not was_there or is_reread or _as_checked(old.block) != _as_checked(block):
                to_recheck.append(old.row)
        self._vacated += present.values()
        note_changed_sources(project.database, [*to_recheck, *present])

    def _predecessor(
        self,
        block: Block,
        free: dict[str, deque[StoredBlock]],
        leaving_now: Collection[int] | None = None,
    ) -> StoredBlock | None:
        """A text that left one key or file and appears under another is the same block."""
        for old in free.get(block.hash, ()):
            groups = self._groups.get(old.block.path, set())
            left_earlier = leaving_now is not None and old.row not in leaving_now
            if may_succeed(block, old.block.id, groups, left_earlier=left_earlier):
                free[block.hash].remove(old)
                return old
        return None

    def finish(self) -> None:
        project = self._project
        self._vacated += (entry for entries in self.departed.values() for entry in entries)
        free, moves, new = _by_source(self._vacated), [], []
        for entry in self._fresh:
            if free and (old := self._predecessor(entry.block, free)):
                moves.append((old.row, entry.row))
                self._fates["moved"].append(entry.block)
            elif not entry.skip:
                new.append(entry)
        moved = {row for row, _ in moves}
        gone = [entry for entry in self._vacated if entry.row not in moved]
        self._fates["new"] += [entry.block for entry in new]
        self._fates["removed"] += [entry.block for entry in gone]
        with project.database.transaction():
            if moves:
                project.blocks.relocate(moves)
                note_changed_sources(project.database, moved)
            if gone and new:
                self._keep_edits_as_drafts(gone, new)
        for path, source in list(self.sources.items()):
            if project.files.get(source.record.id) == source.record:
                source.record = apply_plural_forms(project, source.record)
                _with_stored(project, source)
            else:  # It has turned out to be a translation.
                del self.sources[path]

    def _keep_edits_as_drafts(self, gone: list[StoredBlock], new: list[StoredBlock]) -> None:
        """Where the key is the text itself. No file may hold a person's edit to carry it over."""
        project, session = self._project, self._project.store.begin()
        paths = {p for p, s in self.sources.items() if s.document.shape is Shape.BILINGUAL}
        gone, new = ([e for e in side if e.block.path in paths] for side in (gone, new))
        pairs = align(*([spelled(e.block.source) for e in side] for side in (gone, new)))
        successors = {
            gone[place].row: entry.block
            for entry, place in zip(new, pairs, strict=True)
            if place is not None and gone[place].block.hash != entry.block.hash
        }
        for locale in project.settings.locales:
            for row, old in project.store.targets_at(locale, list(successors)).items():
                if old.by_person and not came_from_file(old):
                    block = successors[row].fresh_copy()
                    draft = Target(old.runs, old.origin, block.hash, Status.DRAFT)
                    session.write(block, "import", SetTarget(locale, draft))
        session.apply()


def _by_source(blocks: Sequence[StoredBlock]) -> dict[str, deque[StoredBlock]]:
    grouped: dict[str, deque[StoredBlock]] = defaultdict(deque)
    for stored in blocks:
        grouped[stored.block.hash].append(stored)
    return grouped


def _as_checked(block: Block) -> object:
    return block.hash, block.note, block.max_length, dict(block.properties)


def _unused(block_id: str, taken: set[str]) -> str:
    while block_id in taken:
        block_id += "+"
    taken.add(block_id)
    return block_id
