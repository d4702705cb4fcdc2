"""A translation file's texts, as the file and the ledger together describe them."""

from collections.abc import Sequence, Set
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from tabloc.formats.base import UNDECLARED, Document, Found, Shape
from tabloc.formats.prose.addresses import Relocation
from tabloc.inline.completion import lacks_forms
from tabloc.inline.prose import has_text, is_prose
from tabloc.inline.pseudo import looks_pseudo
from tabloc.model.blocks import Block
from tabloc.model.figures import is_figure
from tabloc.model.runs import Choice, Runs, runs_hash
from tabloc.model.targets import FROM_FILE, UNREAD, Maker, Status
from tabloc.store.blocks import StoredBlock
from tabloc.store.files import FileRecord
from tabloc.tracking.ledger import (
    LedgerEntry,
    Place,
    StoredLedger,
    by_key,
    likeliest,
    stamp_of,
)

if TYPE_CHECKING:
    from tabloc.formats.prose.document import ProseDocument

_UNFINISHED = frozenset({Status.DRAFT, Status.PARTIAL, UNREAD})


@dataclass(slots=True)
class Source:
    record: FileRecord
    document: Document
    stored: dict[str, StoredBlock] = field(default_factory=dict)
    """By the document's ids, which for prose are not the project's."""
    arrived: set[str] = field(default_factory=set)
    """The project's ids that it did not have at the last read."""
    former_syntax: str = ""
    """The one that the project read it in the last time."""
    other_readings: list[Document] | None = None
    """Kept by `respelling`."""

    @property
    def is_keyless(self) -> bool:
        return self.document.shape is Shape.KEYLESS


class FileText(NamedTuple):
    found: Found
    entry: LedgerEntry
    vouched: bool = True
    """False where nothing knows this text, and `entry` is what would be assumed."""
    donor: tuple[Place, LedgerEntry] | None = None
    """The key or file that it had before."""
    is_there: bool = True
    """False until it has been written in its new place."""
    recalled: bool = False
    """Only the database knows it: the file and the ledger are of different ages."""


class OwnPage(NamedTuple):
    """A person's page that is paired with its source."""

    document: "ProseDocument"
    places: list[int | None]
    """For each of its texts, the source's."""
    gone: dict[int, LedgerEntry]
    """Its texts whose source has left. Others that have no place are the page's own."""


@dataclass(slots=True)
class TranslationFile:
    """One source in one language."""

    source: Source
    record: FileRecord
    """The project's record of the file, which has no id if it is new."""
    locale: str
    data: bytes | None
    """None if there is no such file."""
    entries: list[LedgerEntry]
    """As they are in the ledger."""
    stored: StoredLedger
    base: bytes | None = None
    """What the next version is made from: `data`, or the file under its former name."""
    former: str = ""
    texts: dict[str, FileText] = field(default_factory=dict)
    """By the document's ids."""
    block_ids: list[str | None] | None = None
    """Of prose: the project's block behind each of the file's texts, if that is known."""
    homeless: list[LedgerEntry] = field(default_factory=list)
    """Of prose: a person's texts whose source is gone."""
    page: OwnPage | None = None
    mark: LedgerEntry | None = None
    """Of a person's page: its own entry, if it were taken to fit the source as that is now."""
    mismatch: str = ""
    """Why a person's page is not paired."""
    lags: bool = False
    """Of prose: a run would drop or move texts, or change what stands between them."""
    problem: str = ""
    is_out_of_step: bool = False
    """List items had to move, or a repeated key to go. `base` and `entries` show the outcome."""
    has_nothing_else: bool = False
    """It is known to hold no text but those of its source's keys."""
    displaces: str = ""
    """The path of another file that was this source's translation until now."""
    resting: Set[str] = frozenset()
    """By a memo, the ids whose text is done, and alike in the file, the ledger and the project."""

    @property
    def path(self) -> str:
        return self.record.path

    @property
    def place(self) -> Place:
        return self.path, self.locale

    @property
    def relocation(self) -> Relocation:
        return Relocation(self.source.record.path, self.path, self.locale)

    @property
    def awake(self) -> dict[str, StoredBlock]:
        """Its source's blocks, less those that are `resting`."""
        stored, resting = self.source.stored, self.resting
        return {key: stored[key] for key in stored if key not in resting} if resting else stored

    @property
    def known_entries(self) -> list[LedgerEntry]:
        """The ledger's, and all that the database remembers."""
        return [*self.entries, *self.stored.entries, *self.stored.others]


def identified(block: Block, found: Found, stamp: str, entries: Sequence[LedgerEntry]) -> FileText:
    """A text that no entry's stamp matches is a person's, written for the source as it is now."""
    entry = likeliest([entry for entry in entries if entry.target == stamp], block.hash)
    is_flagged_copy = found.draft and _forms(found.runs) <= _forms(block.source)
    # In a string catalog a machine's text is flagged too, and may rightly equal its source.
    if is_flagged_copy and (entry is None or entry.by_person):
        return FileText(found, LedgerEntry(block.id, block.hash, stamp))
    if entry:
        return FileText(found, entry if entry.key == block.id else entry._replace(key=block.id))
    if not _is_translation(block, found):
        return FileText(found, LedgerEntry(block.id, block.hash, stamp), vouched=False)
    source = block.hash if found.source is None else runs_hash(found.source)
    if found.machine and found.unreviewed:
        maker = f"{Maker.MACHINE}::{FROM_FILE}"
        return FileText(found, LedgerEntry(block.id, source, stamp, "", maker), vouched=False)
    flags: tuple[str, ...] = ()
    # An edit by hand leaves a machine's mark. Only the ledger's other text shows that it was one.
    may_be_machines = found.machine and all(entry.is_fallback for entry in entries)
    if found.draft or found.unreviewed or may_be_machines:
        flags = (Status.DRAFT.value,)
    elif found.confirmed:
        flags = (Status.CONFIRMED.value,)
    elif found.runs == block.source and not any(Status.DRAFT in n.flags for n in entries):
        flags = (Status.COPIED.value,)
    entry = LedgerEntry(block.id, source, stamp, "", Maker.PERSON.value, flags)
    return FileText(found, entry, vouched=False)


def _forms(runs: Runs) -> set[Runs]:
    if len(runs) == 1 and isinstance(runs[0], Choice):
        return {form for _, form in runs[0].variants}
    return {runs}


def _is_translation(block: Block, found: Found) -> bool:
    if not is_prose(block.source) or is_figure(block):
        return bool(found.runs) and found.runs != block.source
    return has_text(found.runs) and not looks_pseudo(block.source, found.runs)


def held_in(document: Document, data: bytes, locale: str) -> dict[str, Found]:
    """The texts of a keyed translation, which may be the source's own file."""
    if data != document.data:
        return document.read_translation(data, locale) if data.strip() else {}
    return (
        document.found.get(locale)
        or document.read_translation(data, locale)
        or document.found.get(UNDECLARED, {})
    )


def keyed_texts(translation: TranslationFile) -> dict[str, FileText]:
    document, stored = translation.source.document, translation.stored
    held = held_in(document, translation.base or b"", translation.locale)
    entries = by_key(translation.entries)
    texts = {
        block.id: identified(block, found, stamp_of(found), entries.get(block.id, ()))
        for block in document.blocks
        if (found := held.get(block.id))
    }
    if unknown := [key for key, text in texts.items() if not text.vouched]:
        remembered = [*stored.others, *stored.entries]
        by_stamp = {(entry.key, entry.target): entry for entry in remembered}
        makers = by_key(n._replace(key=n.target) for n in translation.known_entries)
        for key in unknown:
            text, block = texts[key], translation.source.stored[key].block
            if (entry := by_stamp.get((key, text.entry.target))) and not entry.is_fallback:
                texts[key] = FileText(text.found, entry.left_behind(), recalled=True)
            elif text.found.draft and _is_guessed(block, text.found, entries.get(key, ()), makers):
                texts[key] = FileText(text.found, LedgerEntry(key, block.hash, text.entry.target))
    return texts


def _is_guessed(
    block: Block, found: Found, own: Sequence[LedgerEntry], by_stamp: dict[str, list[LedgerEntry]]
) -> bool:
    """msgmerge fills a new message with another's translation, and marks that fuzzy.

    If a machine made it, no person has worked on it. A mark on the text's own translation is a
    person's doubt.
    """
    forms = _forms(found.runs)
    stamps = {stamp_of(Found(runs)) for runs in (found.runs, *(forms if len(forms) == 1 else ()))}
    if any(entry.target in stamps and entry.source == block.hash for entry in own):
        return False
    makers = [entry for stamp in stamps for entry in by_stamp.get(stamp, ())]
    return bool(makers) and not any(entry.by_person for entry in makers)


def mark_partial(translation: TranslationFile) -> None:
    """A person's plural that lacks some of its language's forms is theirs, but not done."""
    for key, text in translation.texts.items():
        entry, block = text.entry, translation.source.stored[key].block
        may_lack = entry.by_person and _UNFINISHED.isdisjoint(entry.flags)
        if may_lack and lacks_forms(
            block.source, text.found.runs, translation.locale, block.syntax
        ):
            entry = entry._replace(flags=(Status.PARTIAL.value,))
            translation.texts[key] = text._replace(entry=entry)
