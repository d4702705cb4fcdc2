"""Taking one of a repository's translation files into the project: its texts and its record."""

from collections.abc import Sequence
from dataclasses import replace

from tabloc.errors import FormatError
from tabloc.project.importing.intake import take_translation
from tabloc.project.project import Project
from tabloc.repository.reconciling import reconcile
from tabloc.store.files import FileRecord, Role
from tabloc.tracking import prose
from tabloc.tracking.obsolete import ObsoleteEntries, offer_reworded
from tabloc.tracking.texts import TranslationFile, keyed_texts


def take_texts(
    project: Project, translation: TranslationFile, strays: ObsoleteEntries, arrived: set[str]
) -> int:
    """Returns how many people's texts were new to the project."""
    source, data = translation.source, translation.base
    previous = record_of(project, translation)
    block_ids = None
    if not source.is_keyless:
        translation.texts = keyed_texts(translation)
    elif data is not None:
        block_ids = prose.pair(translation) if translation.lines and data.strip() else None
        is_aligned = previous and not previous.problem and project.files.data(previous) == data
        if block_ids is None or (translation.problem and is_aligned):
            return _take_unlocked_prose(project, translation, data, previous)
    if not translation.problem:
        strays.carry(translation)
        offer_reworded(translation)
    if translation.path != source.record.path:
        _keep_copy(project, translation, previous, block_ids)
    return reconcile(project, translation, arrived)


def set_aside(project: Project, translation: TranslationFile, error: FormatError) -> None:
    """So that no run pays for texts that an unreadable file may hold already."""
    source = translation.source
    if translation.path != source.record.path and not source.is_keyless:
        previous = record_of(project, translation)
        record = previous or replace(_blank_record(translation), generated=True)
        project.files.save(replace(record, problem=error.cause), None if previous else b"")


def _blank_record(translation: TranslationFile) -> FileRecord:
    source = translation.source.record
    path, locale = translation.place
    return FileRecord(path, Role.TRANSLATION, locale, source.format, source.id)


def record_of(project: Project, translation: TranslationFile) -> FileRecord | None:
    known, source, locale = project.files.translation, translation.source.record, translation.locale
    return known(source, locale, translation.path) or known(source, locale)


def _take_unlocked_prose(
    project: Project, translation: TranslationFile, data: bytes, previous: FileRecord | None
) -> int:
    """Only the project can know it: from writing it, or from an alignment that was confirmed."""
    record = translation.source.record
    intake = take_translation(project, record, translation.locale, translation.path, data, previous)
    translation.texts, translation.homeless, translation.problem = {}, [], intake.record.problem
    return intake.adopted


def _keep_copy(
    project: Project,
    translation: TranslationFile,
    previous: FileRecord | None,
    block_ids: Sequence[str | None] | None,
) -> None:
    source, data, record = translation.source, translation.base, _blank_record(translation)
    if data is None:
        # Even a file that is not there yet has a record, so that a download gets its path.
        record = replace(previous or record, path=record.path, generated=True, problem="")
        if record != previous:
            project.files.save(record, None if previous else b"")
        return
    record.id, record.problem = previous.id if previous else 0, translation.problem
    if block_ids is not None:
        record.block_ids = [i and source.stored[i].block.id for i in block_ids]
    if record != previous or data != project.files.data(record):
        project.files.save(record, data)
