"""Reading a source file into the project, so that each text keeps what is stored beside it."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fnmatch import translate

from tabloc.formats.base import Document, Shape
from tabloc.inline.prose import is_prose
from tabloc.model.blocks import Block
from tabloc.model.runs import spelled
from tabloc.project.project import Project
from tabloc.store.blocks import Skip, StoredBlock
from tabloc.store.files import FileRecord
from tabloc.store.findings import note_changed_sources
from tabloc.tracking.matching import align


@dataclass(slots=True)
class SourceChanges:
    """Block ids, by what happened to them since the file was last read."""

    new: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    moved: list[str] = field(default_factory=list)
    """Under a new key."""
    removed: list[str] = field(default_factory=list)


def skip_rule(patterns: Sequence[str]) -> Callable[[Block], Skip]:
    """A pattern that names a group of keys covers all that are under it."""
    globs = [translate(p + below) for p in patterns for below in ("", ".*")]
    matches = re.compile("|".join(globs) or "(?!)").match

    def skip(block: Block) -> Skip:
        if patterns and (matches(block.id) or matches(block.name)):
            return Skip.PATTERN
        return Skip.NO if is_prose(block.source) else Skip.NOT_PROSE

    return skip


def counterparts(stored: Sequence[StoredBlock], document: Document) -> list[StoredBlock | None]:
    """For each of the document's blocks, the stored one that it is a version of."""
    if document.shape is not Shape.KEYLESS:
        by_id = {old.block.id: old for old in stored}
        return [by_id.get(block.id) for block in document.blocks]
    if [old.block.hash for old in stored] == [block.hash for block in document.blocks]:
        return list(stored)
    pairs = align(
        [spelled(old.block.source) for old in stored],
        [spelled(block.source) for block in document.blocks],
    )
    return [None if place is None else stored[place] for place in pairs]


def store_blocks(project: Project, record: FileRecord, document: Document) -> SourceChanges:
    """Make the document's blocks the file's."""
    present = project.blocks.of_file(record.id)
    removed = project.blocks.removed_from(record.id)
    keyless = document.shape is Shape.KEYLESS
    olds = counterparts(present if keyless else [*removed, *present], document)
    _pair_moved(olds, document.blocks, [*present, *removed])

    rule = skip_rule(project.settings.ignore)
    present_rows = {old.row for old in present}
    taken_ids = {old.block.id for old in (*present, *removed)}
    changes = SourceChanges()
    blocks = []
    to_recheck = []
    for block, old in zip(document.blocks, olds, strict=True):
        if keyless:
            block = block.fresh_copy()
            block.id = old.block.id if old else _unused(block.id, taken_ids)
        if old is None or old.row not in present_rows:
            changes.new.append(block.id)
        elif old.block.hash != block.hash:
            changes.changed.append(block.id)
        elif old.block.id != block.id:
            changes.moved.append(block.id)
        if old and (old.row not in present_rows or _as_checked(old.block) != _as_checked(block)):
            to_recheck.append(old.row)
        skip = Skip.USER if old and old.skip is Skip.USER else rule(block)
        blocks.append(StoredBlock(old.row if old else 0, skip, block))
    kept_rows = {stored.row for stored in blocks}
    changes.removed = [old.block.id for old in present if old.row not in kept_rows]
    project.blocks.replace(record.id, blocks)
    note_changed_sources(project.database, [*to_recheck, *(present_rows - kept_rows)])
    return changes


def _as_checked(block: Block) -> object:
    return block.hash, block.note, block.max_length, dict(block.properties)


def _pair_moved(
    olds: list[StoredBlock | None], blocks: Sequence[Block], stored: Sequence[StoredBlock]
) -> None:
    """A text that left one key and appears under a new one is the same block."""
    paired = {old.row for old in olds if old}
    free: dict[str, deque[StoredBlock]] = defaultdict(deque)
    for old in stored:
        if old.row not in paired:
            free[old.block.hash].append(old)
    if free:
        for index, block in enumerate(blocks):
            if olds[index] is None and free.get(block.hash):
                olds[index] = free[block.hash].popleft()


def _unused(block_id: str, taken: set[str]) -> str:
    while block_id in taken:
        block_id += "+"
    taken.add(block_id)
    return block_id
