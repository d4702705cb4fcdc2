"""A project's own ledger of each translation file: reading it for `tracking`, and keeping it."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from tabloc.project.project import Project
from tabloc.store.files import FileRecord, Role
from tabloc.store.ledgers import load_ledger, save_ledger
from tabloc.tracking.ledger import Ledger, LedgerEntry, StoredLedger
from tabloc.tracking.texts import Source, TranslationFile


def translation_file(
    project: Project,
    source: Source,
    locale: str,
    path: str,
    data: bytes | None,
    lock: Ledger | None = None,
    *,
    previous: FileRecord | None = None,
) -> TranslationFile:
    """A file that was given. `previous` is its record, in case that has another path."""
    record = source.record
    if path != record.path:
        blank = FileRecord(path, Role.TRANSLATION, locale, record.format, record.id)
        known = project.files.translation(record, locale, path) or previous or blank
        record = replace(known, path=path, format=record.format, generated=False)
    stored = StoredLedger.from_json(load_ledger(project.database, record.id, locale))
    entries = stored.entries if lock is None else lock.get((path, locale), [])
    return TranslationFile(source, record, locale, data, entries, stored, data)


def stored_translation(project: Project, source: Source, locale: str, path: str) -> TranslationFile:
    """The file as the project last read or wrote it."""
    is_own = path == source.record.path
    known = source.record if is_own else project.files.translation(source.record, locale, path)
    translation = translation_file(
        project, source, locale, path, project.files.data(known) if known else None
    )
    translation.record = known or translation.record
    return translation


def note_ledger(
    project: Project,
    translation: TranslationFile,
    entries: list[LedgerEntry],
    seen: Mapping[str, str] | None = None,
    intended: Iterable[LedgerEntry] = (),
) -> None:
    source, locale = translation.source.record, translation.locale
    is_own = translation.path == source.path
    record = source if is_own else project.files.translation(source, locale, translation.path)
    stored = translation.stored.updated(entries, intended)
    stored.seen.update(seen or {})
    if record and project.files.get(record.id) and stored != translation.stored:
        save_ledger(project.database, record.id, locale, stored.to_json())
        translation.stored = stored
