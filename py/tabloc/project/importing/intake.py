"""Taking in a file whose role is known: a source, or a translation of one.

Each function is one transaction, so a file that cannot be read changes nothing.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

from tabloc.errors import errors_named
from tabloc.formats.base import UNDECLARED, Document, Found, Shape
from tabloc.formats.registry import check_size
from tabloc.model.blocks import Block
from tabloc.model.locales import is_known, same_language
from tabloc.project.guidance import flag_changed_guidance
from tabloc.project.importing.adoption import adopt
from tabloc.project.importing.sources import SourceChanges, store_blocks
from tabloc.project.naming import marks
from tabloc.project.project import Project
from tabloc.store.files import FileRecord, Role
from tabloc.tracking import keyless


@dataclass(slots=True)
class Intake:
    record: FileRecord
    changes: SourceChanges = field(default_factory=SourceChanges)
    adopted: int = 0


def take_source(
    project: Project, record: FileRecord, data: bytes, undeclared_locale: str | None = None
) -> Intake:
    """Read a new or changed source. `undeclared_locale` is that of any targets that it holds."""
    known = project.files.get(record.id)
    with errors_named(record.path), project.database.transaction():
        old_data = project.files.data(known) if known else None
        before: dict[str, dict[str, Found]] = {}
        if known and known.held_locales and known.format == record.format:
            old_document = project.document(known, old_data)
            before = _held(old_document, known.path, known.held_locales, known.held_locales[0])

        document = project.document(record, data)
        assumed = undeclared_locale or next(iter(record.held_locales), None)
        now = _held(document, record.path, project.settings.locales, assumed)
        now.pop(record.locale, None)
        record = replace(
            record,
            shape=document.shape.value,
            held_locales=list(now),
            notices=[*document.notices, *_undeclared_notice(document, now), *_unknown(document)],
        )
        if record == known and data == old_data:
            return Intake(record)

        project.files.save(record, data)
        intake = Intake(record, store_blocks(project, record, document))
        if known or now:
            blocks = source_blocks(project, record)
            new_ids = set(intake.changes.new)
            for locale, found in now.items():
                intake.adopted += adopt(
                    project, blocks, locale, found, before.get(locale, {}), new_ids
                )
            if new_ids and document.shape is not Shape.KEYLESS:
                intake.adopted += _adopt_waiting(project, record, document, blocks, new_ids)
            flag_changed_guidance(project, blocks)
        return intake


def source_blocks(project: Project, source: FileRecord) -> list[Block]:
    return [stored.block for stored in project.blocks.of_file(source.id)]


def _held(
    document: Document, path: str, wanted: Sequence[str], assumed: str | None
) -> dict[str, dict[str, Found]]:
    """The targets inside a source, under the project's own names for their locales."""
    found = dict(document.found)
    if document.target_locale:
        found.setdefault(document.target_locale, {})
    held = {}
    for declared, texts in found.items():
        locale: str | None = declared
        if declared == UNDECLARED:
            named = next((mark.locale for mark in marks(path) if mark.certain), None)
            locale = (named or assumed) if texts else None
        if locale and locale not in wanted:
            kin = (w for w in wanted if w not in found and same_language(locale or "", w))
            locale = next(kin, locale)
        if locale and is_known(locale):
            held[locale] = texts
    return held


def _undeclared_notice(document: Document, held: Collection[str]) -> list[str]:
    if not document.found.get(UNDECLARED):
        return []
    if held:
        return [
            f"It does not name its translations' language; they are taken as {', '.join(held)}."
        ]
    return ["It holds translations but does not name their language, so they are not used."]


def _unknown(document: Document) -> list[str]:
    declared = dict.fromkeys([document.source_locale, document.target_locale, *document.found])
    return [
        f'It names the language "{code}", which is not a known code and is ignored.'
        for code in declared
        if code and not is_known(code)
    ]


def _adopt_waiting(
    project: Project,
    source: FileRecord,
    document: Document,
    blocks: Sequence[Block],
    new_ids: Collection[str],
) -> int:
    """A translation may already hold keys that its source has only now gained."""
    adopted = 0
    for record in project.files.translations(source):
        if not record.generated and record.format == source.format:
            found = document.read_translation(project.files.data(record), record.locale)
            adopted += adopt(project, blocks, record.locale, found, found, new_ids)
    return adopted


def take_translation(
    project: Project,
    source: FileRecord,
    locale: str,
    path: str,
    data: bytes,
    previous: FileRecord | None,
) -> Intake:
    """Read a translation. `previous` is the last version of it that the project read or wrote."""
    check_size(path, len(data))
    record = replace(
        previous or FileRecord(path, Role.TRANSLATION, locale, source.format, source.id),
        path=path,
        format=source.format,
        generated=False,
    )
    with errors_named(path), project.database.transaction():
        old_data = project.files.data(previous) if previous else None
        if data == old_data:
            if record != previous:
                project.files.save(record)
            return Intake(record)
        document = project.document(source)
        if document.shape is Shape.KEYLESS:
            now, before = _compare_keyless(document, record, data, old_data)
        else:
            now = document.read_translation(data, locale) if data.strip() else {}
            before = last_seen(project, document, previous) if previous else {}
        adopted = adopt(project, source_blocks(project, source), locale, now, before)
        project.files.save(record, data)
        return Intake(record, adopted=adopted)


def last_seen(project: Project, source: Document, record: FileRecord) -> dict[str, Found]:
    """The texts of a translation as the project last read or wrote it."""
    data = project.files.data(record)
    if not data.strip():
        return {}
    if source.shape is not Shape.KEYLESS:
        return source.read_translation(data, record.locale)
    written = keyless.read_as_translation(source, record.format, data, record.locale)
    return keyless.texts_by_id(written, record.block_ids)


def _compare_keyless(
    source: Document, record: FileRecord, data: bytes, old_data: bytes | None
) -> tuple[dict[str, Found], dict[str, Found]]:
    """Also brings the record's pairing and problem up to date."""
    now = keyless.read_as_translation(source, record.format, data, record.locale)
    old_ids, record.block_ids = record.block_ids, None
    if old_data is not None and old_ids is not None:
        before = keyless.read_as_translation(source, record.format, old_data, record.locale)
        ids = (
            keyless.pair_edited(before, old_ids, now) if len(old_ids) == len(before.blocks) else []
        )
        if any(ids):
            record.block_ids = ids
            if ids != old_ids or not keyless.same_but_for_wording(before, now, record.locale):
                record.problem = keyless.RESHAPED
            texts = keyless.texts_by_id(now, ids)
            last = keyless.texts_by_id(before, old_ids)
            # A text that could not be paired is not known to have been deleted.
            return texts, {block_id: last[block_id] for block_id in texts}
    record.problem = "" if keyless.holds_no_translation(source, now) else keyless.NOT_OURS
    return {}, {}


def note_absent(project: Project, record: FileRecord) -> None:
    """A translation is no longer on disk: it will be written afresh."""
    if not record.generated:
        project.files.save(replace(record, generated=True, problem=""))
