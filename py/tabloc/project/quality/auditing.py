"""Audits translation files as they stand, for `tabloc check`. Nothing is stored or changed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from tabloc.checks.base import Finding
from tabloc.checks.consistency import INCONSISTENT, differences
from tabloc.formats.base import UNDECLARED, Document, Found, Shape
from tabloc.formats.lines import lines_of
from tabloc.formats.registry import format_by_id
from tabloc.inline.pseudo import looks_pseudo
from tabloc.model.blocks import Block
from tabloc.model.runs import Runs
from tabloc.model.targets import Maker, Origin, Status, Target
from tabloc.project.importing.sources import counterparts
from tabloc.project.project import Project
from tabloc.project.quality.checking import checks_of
from tabloc.store.blocks import Skip
from tabloc.store.files import FileRecord
from tabloc.tracking import keyless
from tabloc.tracking.pairing import pair_texts


class AuditedText(NamedTuple):
    block: Block
    found: Found
    id_in_file: str
    """Differs from the block's in a keyless translation."""


class LocatedFinding(NamedTuple):
    path: str
    line: int | None
    locale: str
    block: Block
    target: Runs
    finding: Finding


@dataclass(frozen=True, slots=True)
class TranslatedFile:
    """One language of one file."""

    path: str
    locale: str
    source: FileRecord
    document: Document
    """The source; or for a keyless file, the translation itself."""
    data: bytes | None
    texts: Sequence[AuditedText] | None
    """None if it cannot be told which text translates which."""


def translated_files(project: Project) -> Iterator[TranslatedFile]:
    for source in project.files.sources():
        document = project.document(source)
        blocks = [s.block for s in project.blocks.of_file(source.id) if s.skip is not Skip.PATTERN]
        held = [(source.path, locale, document.data) for locale in source.held_locales]
        for record in project.files.translations(source):
            data = project.files.data(record)
            if record.generated or not data.strip():
                continue
            if document.shape is Shape.KEYLESS:
                yield _keyless(project, source, document, blocks, record)
            else:
                held.append((record.path, record.locale, data))
        for path, locale, data in held:
            found = document.read_translation(data, locale)
            if not found and path == source.path:
                found = document.found.get(UNDECLARED, {})
            texts = [AuditedText(b, found[b.id], b.id) for b in blocks if b.id in found]
            # gettext never shows a fuzzy text, which is often another message's.
            hides_drafts = format_by_id(source.format).gettext
            shown = [text for text in texts if not (text.found.draft and hides_drafts)]
            yield TranslatedFile(path, locale, source, document, data, shown)


def _keyless(
    project: Project,
    source: FileRecord,
    document: Document,
    blocks: list[Block],
    record: FileRecord,
) -> TranslatedFile:
    data = project.files.data(record)
    theirs = keyless.read_as_translation(document, source.format, data, record.locale)
    ids = record.block_ids
    if ids is None and not (pairing := pair_texts(document, theirs)).mismatch:
        stored = counterparts(project.blocks.of_file(source.id), document)
        known = {place: entry.block.id for place, entry in enumerate(stored) if entry}
        ids = [None if place is None else known.get(place) for place in pairing.places]
    texts = None
    if ids is not None and len(ids) == len(theirs.blocks):
        by_id = {block.id: block for block in blocks}
        pairs = zip(ids, theirs.blocks, strict=True)
        texts = [AuditedText(by_id[i], Found(own.source), own.id) for i, own in pairs if i in by_id]
    return TranslatedFile(record.path, record.locale, source, theirs, None, texts)


def _as_target(text: AuditedText) -> tuple[Block, Target]:
    block, found, _ = text
    if found.source is not None:
        # The program looks a bilingual entry up by the source that stands beside it.
        block = replace(block, source=found.source, known_hash="")
    maker = Maker.PSEUDO if looks_pseudo(block.source, found.runs) else Maker.PERSON
    status = Status.COPIED if found.runs == block.source else Status.TRANSLATED
    return block, Target(found.runs, Origin(maker), block.hash, status)


def audit(project: Project, file: TranslatedFile) -> list[LocatedFinding]:
    """In the order of the file's lines."""
    tool = checks_of(project)
    texts = {text.block.id: text for text in file.texts or ()}
    pairs = [_as_target(text) for text in texts.values()]
    found = [
        (block, target.runs, finding)
        for block, target in pairs
        for finding in tool.findings(block, file.locale, target)
    ]
    found += () if INCONSISTENT in tool.skip else differences(pairs)
    wanted = {texts[block.id].id_in_file: texts[block.id].found for block, _, _ in found}
    has_lines = wanted and format_by_id(file.source.format).has_lines
    lines = lines_of(file.document, file.locale, wanted, file.data) if has_lines else {}
    flagged = [
        LocatedFinding(
            file.path, lines.get(texts[block.id].id_in_file), file.locale, block, runs, finding
        )
        for block, runs, finding in found
    ]
    return sorted(flagged, key=lambda each: each.line or 0)
