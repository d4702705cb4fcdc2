"""Audits translation files as they stand, for `tabloc check`. Nothing is stored or changed."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from tabloc.checks.address import forms_used
from tabloc.checks.base import Finding, Severity
from tabloc.checks.consistency import INCONSISTENT, differences
from tabloc.checks.registry import MALFORMED_SOURCE
from tabloc.errors import FormatError
from tabloc.formats.base import UNDECLARED, Document, Found, Shape
from tabloc.formats.lines import lines_of
from tabloc.formats.prose.addresses import Relocation
from tabloc.formats.registry import format_by_id
from tabloc.inline.decoration import OMITTED
from tabloc.inline.pseudo import looks_pseudo
from tabloc.inline.validate import malformation
from tabloc.model.blocks import Block
from tabloc.model.runs import MARKUP, Code, Runs
from tabloc.model.targets import Maker, Origin, Status, Target
from tabloc.project.address import follows_people
from tabloc.project.importing.sources import counterparts
from tabloc.project.project import Project
from tabloc.project.quality.checking import checks_of
from tabloc.store.blocks import Skip
from tabloc.store.files import FileRecord
from tabloc.tools.run_checks import Checks
from tabloc.tracking import keyless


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
    source: FileRecord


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


@dataclass(slots=True)
class Asked:
    """What the checks wanted to know of a language, beyond a translation and its source."""

    other_sources: bool = False


def translated_files(
    project: Project, only: Collection[str] = (), spared: Collection[str] = ()
) -> Iterator[TranslatedFile]:
    """`only` names translations, or sources to stand for all theirs. `spared` are left out."""
    for source in project.files.sources():
        is_whole = not only or source.path in only
        records = [r for r in project.files.translations(source) if is_whole or r.path in only]
        own = source.held_locales if is_whole and source.path not in spared else ()
        if not (own or records):
            continue
        document = project.document(source)
        blocks = [s.block for s in project.blocks.of_file(source.id) if s.skip is not Skip.PATTERN]
        held = [(source.path, locale, document.data) for locale in own]
        for record in records:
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
    from tabloc.tracking.pairing import pair_texts  # Slow to import.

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
        restored = Relocation(source.path, record.path, record.locale).restored
        texts = [
            AuditedText(by_id[i], Found(restored(own.source, by_id[i].source)), own.id)
            for i, own in pairs
            if i in by_id
        ]
    return TranslatedFile(record.path, record.locale, source, theirs, None, texts)


def as_checked(text: AuditedText) -> tuple[Block, Target]:
    block, found, _ = text
    if found.source not in (None, (block.name,)):
        # The program looks a bilingual entry up by the source beside it, unless that is its key.
        block = replace(block, source=found.source, known_hash="")
    maker = Maker.PSEUDO if looks_pseudo(block.source, found.runs) else Maker.PERSON
    status = Status.COPIED if found.runs == block.source else Status.TRANSLATED
    return block, Target(found.runs, Origin(maker), block.hash, status)


def _as_in_page(block: Block, target: Target) -> Target:
    """A link or image of the translator's own has its title in the page, so nothing is omitted."""
    runs = tuple(
        replace(run, data=run.data.replace(OMITTED, ""))
        if isinstance(run, Code) and run.type == MARKUP and run not in block.source
        else run
        for run in target.runs
    )
    return target._replace(runs=runs)


def _has_lines(source: FileRecord, data: bytes) -> bool:
    """XLIFF also comes zipped."""
    return format_by_id(source.format).has_lines and not data.startswith(b"PK\x03\x04")


def malformed_sources(project: Project, source: FileRecord) -> list[LocatedFinding]:
    if MALFORMED_SOURCE in checks_of(project).skip:
        return []
    blocks = (s.block for s in project.blocks.of_file(source.id) if s.skip is not Skip.PATTERN)
    broken = [(block, cause) for block in blocks if (cause := malformation(block.source))]
    lines: dict[str, int] = {}
    if broken and _has_lines(source, project.files.data(source)):
        document = project.document(source)
        texts = {block.id: Found(block.source) for block, _ in broken}
        with suppress(FormatError):
            lines = lines_of(document, source.locale, texts, document.data)
    return [
        LocatedFinding(
            source.path,
            lines.get(block.id),
            source.locale,
            block,
            (),
            Finding(MALFORMED_SOURCE, Severity.ERROR, f"The source is malformed. {cause}"),
            source,
        )
        for block, cause in broken
    ]


def _watched(project: Project, asked: Asked) -> Checks:
    tool = checks_of(project)

    def has_key(key: str) -> bool:
        found = tool.has_key(key)
        asked.other_sources |= not found
        return found

    return replace(tool, has_key=has_key)


def audit(
    project: Project,
    file: TranslatedFile,
    by_machine: Collection[tuple[str, str, str]] = (),
    asked: Asked | None = None,
    address: Callable[[str], str] | None = None,
) -> list[LocatedFinding]:
    """In the order of the file's lines. `by_machine` has each (path, locale, id) to judge so.

    `address` gives a language's form of address, where the project lacks some of its texts.
    """
    tool = _watched(project, asked) if asked else checks_of(project)
    tool.address = address or tool.address
    texts = {text.block.id: text for text in file.texts or ()}
    pairs = [
        (block, target._replace(origin=Origin(Maker.MACHINE)))
        if (file.path, file.locale, block.id) in by_machine
        else (block, target)
        for block, target in map(as_checked, texts.values())
    ]
    found = [
        (block, target.runs, finding)
        for block, target in pairs
        for finding in tool.findings(block, file.locale, _as_in_page(block, target))
    ]
    if asked and not asked.other_sources and follows_people(project, file.locale):
        each = (tool.translation(block, file.locale, target) for block, target in pairs)
        asked.other_sources = any(map(forms_used, each))
    found += () if INCONSISTENT in tool.skip else differences(pairs)
    wanted = {texts[block.id].id_in_file: texts[block.id].found for block, _, _ in found}
    has_lines = wanted and _has_lines(file.source, file.data or b"")
    lines = lines_of(file.document, file.locale, wanted, file.data) if has_lines else {}
    flagged = [
        LocatedFinding(
            file.path,
            lines.get(texts[block.id].id_in_file),
            file.locale,
            block,
            runs,
            finding,
            file.source,
        )
        for block, runs, finding in found
    ]
    return sorted(flagged, key=lambda each: each.line or 0)
