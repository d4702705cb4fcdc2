"""Opening an alignment for a file of the project, and confirming it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from tabloc.alignment.sheet import AlignedRow, lines_from_json, lines_of, lines_to_json
from tabloc.errors import TablocError, errors_named
from tabloc.formats.base import Document, Found, Output, Shape
from tabloc.formats.subtitles.document import Subtitles
from tabloc.inline.liberties import breakages
from tabloc.model.blocks import Block
from tabloc.model.runs import Runs, fingerprint, spelled
from tabloc.model.targets import Review, came_from_file
from tabloc.pace import breathe
from tabloc.project.guidance import context_of
from tabloc.project.importing.originals import (
    CORRECTED,
    ORIGINAL,
    UNPAIRED,
    keep,
    keep_original,
    kept,
)
from tabloc.project.importing.sources import source_blocks, stored_source
from tabloc.project.importing.translations import overrule
from tabloc.project.ledgers import note_ledger, stored_translation
from tabloc.project.project import Project
from tabloc.store.files import FileRecord
from tabloc.tracking import keyless
from tabloc.tracking.proposal import proposing
from tabloc.tracking.recording import as_written
from tabloc.tracking.texts import identified


@dataclass(slots=True)
class Alignment:
    """A proposal, with a person's corrections. No text is taken in until it is confirmed."""

    record: FileRecord
    source_locale: str
    source: list[Block]
    written: Document
    stamp: str
    """Of both files' texts, which the lines refer to by their places."""
    lines: list[AlignedRow]

    @property
    def data(self) -> bytes:
        return self.written.data

    @property
    def theirs(self) -> list[Block]:
        return self.written.blocks

    @property
    def unpaired(self) -> list[str]:
        return [spelled(line.runs) for line in self.lines if line.source is None]

    def is_of(self, record: FileRecord, data: bytes, source: Sequence[Block]) -> bool:
        """Whether both files are still as they were when it was proposed."""
        if (record.id, record.locale, data) != (self.record.id, self.record.locale, self.data):
            return False
        return [(b.id, b.hash) for b in source] == [(b.id, b.hash) for b in self.source]

    def flaw(self, line: AlignedRow) -> str:
        """Why a pair would only be a draft."""
        if line.source is None or not line.pieces:
            return ""
        found = breakages(self.source[line.source], line.runs, self.record.locale)
        return found[0].message if found else ""


def _source_of(project: Project, record: FileRecord | None) -> FileRecord | None:
    source = project.files.get(record.source) if record else None
    return source if source and source.shape == Shape.KEYLESS else None


def awaiting_alignment(files: Sequence[FileRecord]) -> list[FileRecord]:
    sources = {record.id for record in files if record.shape == Shape.KEYLESS}
    return [record for record in files if record.problem and record.source in sources]


async def open_alignment(project: Project, file_id: int) -> Alignment:
    """As a person left it, unless the texts of either file have changed since."""
    async with project.reading():
        record = project.files.get(file_id)
        source = _source_of(project, record)
        if record is None or source is None:
            raise TablocError("Only a translation of a document or of subtitles can be aligned.")
        data, ours = project.files.data(record), source_blocks(project, source)
        with errors_named(record.path):
            document = project.document(source)
            theirs = keyless.read_as_translation(document, record.format, data, record.locale)
        saved = kept(project, source, record.locale, CORRECTED)
    stamp = fingerprint("/".join(" ".join(b.hash for b in side) for side in (ours, theirs.blocks)))
    if isinstance(saved, dict) and saved["stamp"] == stamp:
        lines = lines_from_json(saved["lines"], theirs.blocks)
    else:
        lines = await proposed_lines(ours, theirs.blocks)
    return Alignment(record, source.locale, ours, theirs, stamp, lines)


async def proposed_lines(ours: list[Block], theirs: list[Block]) -> list[AlignedRow]:
    for beads in proposing(ours, theirs):
        lines = lines_of(beads or (), ours, theirs)
        await breathe()
    return lines


async def save_corrections(project: Project, alignment: Alignment) -> None:
    async with project.writing():
        if source := _source_of(project, alignment.record):
            lines = lines_to_json(alignment.lines, alignment.theirs)
            saved = {"stamp": alignment.stamp, "lines": lines}
            keep(project, source, alignment.record.locale, CORRECTED, saved)


def has_corrections(project: Project, record: FileRecord) -> bool:
    return bool(_kept(project, record, CORRECTED))


async def count_flawed(alignment: Alignment) -> int:
    count = 0
    for line in alignment.lines:
        count += bool(alignment.flaw(line))
        await breathe()
    return count


async def confirm_alignment(
    project: Project, alignment: Alignment, *, trust_doubtful: bool = False
) -> int:
    """Adopt the pairs as a person's, and return how many texts that was.

    A pair that is flawed, or still in doubt, becomes a draft.
    The file is written in the source's layout from now on, so the original is kept beside it.
    """
    async with project.writing():
        record = project.files.get(alignment.record.id)
        source = _source_of(project, record)
        blocks = source_blocks(project, source) if source else []
        if (
            record is None
            or source is None
            or not alignment.is_of(record, project.files.data(record), blocks)
        ):
            raise TablocError(
                "One of the two files has changed meanwhile. Close this, and align again."
            )
        found: dict[str, Found] = {}
        ids: list[str | None] = [None] * len(alignment.theirs)
        for line in alignment.lines:
            if line.source is not None and line.pieces:
                block_id, place = blocks[line.source].id, line.pieces[0].place
                is_draft = (line.doubtful and not trust_doubtful) or bool(alignment.flaw(line))
                found[block_id] = Found(_as_laid_out(alignment, line), draft=is_draft)
                if line.runs == alignment.theirs[place].source:
                    ids[place] = block_id
        with project.database.transaction():
            adopted = _adopt(project, source, record, found, ids)
            project.files.save(replace(record, block_ids=ids, problem=""))
            keep_original(project, source, record.locale, alignment.data, alignment.unpaired)
            keep(project, source, record.locale, CORRECTED, {})
        return adopted


def _as_laid_out(alignment: Alignment, line: AlignedRow) -> Runs:
    """Subtitles that are paired whole keep their line breaks."""
    wholes = [alignment.theirs[piece.place] for piece in line.pieces]
    is_whole = [piece.runs for piece in line.pieces] == [block.source for block in wholes]
    written = alignment.written
    if isinstance(written, Subtitles) and is_whole and line.source is not None:
        return written.laid_out(wholes, alignment.source[line.source]) or line.runs
    return line.runs


def _adopt(
    project: Project,
    source: FileRecord,
    record: FileRecord,
    found: dict[str, Found],
    ids: list[str | None],
) -> int:
    """Takes the pairs as targets, and records the file as if it had been written from them."""
    locale, session = record.locale, project.store.begin()
    translation = stored_translation(project, stored_source(project, source), locale, record.path)
    stored = translation.source.stored
    olds = project.store.targets_at(locale, [entry.row for entry in stored.values()])
    targets, outputs, adopted = {}, {}, 0
    for key, (row, _, block) in stored.items():
        text = found.get(block.id)
        if text and not (entry := identified(block, text, "", ()).entry).is_fallback:
            old = olds.get(row)
            new = entry._replace(recipe=context_of(project, block, locale)).as_target(text.runs)
            if old and old.runs == new.runs:
                new = old
            else:
                if old and old.by_person and not came_from_file(old):
                    new = new._replace(review=Review.CONFLICT, alternative=old.runs)
                overrule(session, block, locale, old, new)
                adopted += 1
            targets[row], outputs[key] = new, Output(new.runs)
    session.apply()
    recorded = as_written(translation, project.files.data(record), outputs, targets, ids)
    note_ledger(project, translation, recorded.entries, recorded.seen)
    return adopted


def aligned_files(project: Project) -> list[tuple[FileRecord, list[str]]]:
    """Each with the texts that its alignment left over."""
    return [
        (record, unpaired)
        for record in project.files.all()
        if isinstance(unpaired := _kept(project, record, UNPAIRED), list)
    ]


def unpaired_texts(project: Project, record: FileRecord) -> list[str]:
    texts = _kept(project, record, UNPAIRED)
    return texts if isinstance(texts, list) else []


def original_of(project: Project, file_id: int) -> tuple[str, bytes]:
    """The path and bytes of a translation as it was when it was aligned."""
    record = project.files.get(file_id)
    data = record and _kept(project, record, ORIGINAL)
    if record is None or not isinstance(data, bytes):
        raise TablocError("That file is no longer in the project.")
    return record.path, data


def _kept(project: Project, record: FileRecord, kind: str) -> object:
    source = _source_of(project, record)
    return source and kept(project, source, record.locale, kind)
