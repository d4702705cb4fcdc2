"""A translation file's texts, as the file and the lock together describe them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tabloc.formats.base import Document, Found, Shape
from tabloc.inline.prose import has_text, is_prose
from tabloc.inline.pseudo import looks_pseudo
from tabloc.model.blocks import Block
from tabloc.model.runs import runs_hash
from tabloc.model.targets import FROM_FILE, Maker, Origin, Status, Target
from tabloc.store.blocks import StoredBlock
from tabloc.store.files import FileRecord
from tabloc.tracking.ledger import LedgerEntry, Place, likeliest, stamp_of


@dataclass(slots=True)
class Source:
    record: FileRecord
    document: Document
    stored: dict[str, StoredBlock] = field(default_factory=dict)
    """By the document's ids, which for prose are not the project's."""

    @property
    def is_keyless(self) -> bool:
        return self.document.shape is Shape.KEYLESS


class FileText(NamedTuple):
    found: Found
    line: LedgerEntry
    vouched: bool = True
    """False where the lock does not know this text, and `line` is what would be assumed."""
    donor: tuple[Place, LedgerEntry] | None = None
    """The key or file that it had before."""
    is_there: bool = True
    """False until it has been written in its new place."""


@dataclass(slots=True)
class TranslationFile:
    """One source in one language."""

    source: Source
    path: str
    locale: str
    data: bytes | None
    """As it is on disk."""
    lines: list[LedgerEntry]
    """As they are in the lock."""
    base: bytes | None = None
    """What the next version is made from: `data`, or the file under its former name."""
    former: str = ""
    texts: dict[str, FileText] = field(default_factory=dict)
    """By the document's ids."""
    homeless: list[LedgerEntry] = field(default_factory=list)
    """Of prose: a person's texts whose source is gone."""
    problem: str = ""

    @property
    def place(self) -> Place:
        return self.path, self.locale


def by_key(lines: Iterable[LedgerEntry]) -> dict[str, list[LedgerEntry]]:
    grouped = defaultdict(list)
    for line in lines:
        grouped[line.key].append(line)
    return dict(grouped)


def is_translation(block: Block, found: Found) -> bool:
    if not is_prose(block.source):
        return bool(found.runs) and found.runs != block.source
    return has_text(found.runs) and not looks_pseudo(block.source, found.runs)


def identified(block: Block, found: Found, stamp: str, lines: Sequence[LedgerEntry]) -> FileText:
    """A text that no line's stamp matches is a person's, written for the source as it is now."""
    if line := likeliest([line for line in lines if line.target == stamp], block.hash):
        return FileText(found, line._replace(key=block.id))
    if not is_translation(block, found):
        return FileText(found, LedgerEntry(block.id, block.hash, stamp), vouched=False)
    status = Status.TRANSLATED
    if found.draft:
        status = Status.DRAFT
    elif found.runs == block.source and not any(Status.DRAFT in line.flags for line in lines):
        status = Status.COPIED
    source = block.hash if found.source is None else runs_hash(found.source)
    target = Target(found.runs, Origin(Maker.PERSON, FROM_FILE), source, status)
    return FileText(found, LedgerEntry.of(block.id, target, stamp), vouched=False)


def keyed_texts(translation: TranslationFile) -> dict[str, FileText]:
    document, data = translation.source.document, translation.base or b""
    held = document.read_translation(data, translation.locale) if data.strip() else {}
    lines = by_key(translation.lines)
    return {
        block.id: identified(block, found, stamp_of(found), lines.get(block.id, ()))
        for block in document.blocks
        if (found := held.get(block.id))
    }
