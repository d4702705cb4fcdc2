"""The languages of the translations inside a source that no config describes."""

from dataclasses import replace

from tabloc.formats.base import UNDECLARED, Document
from tabloc.model.locales import is_known, same_language
from tabloc.project.naming import marks
from tabloc.store.files import FileRecord


def with_held_locales(
    record: FileRecord, document: Document, wanted: tuple[str, ...], assumed: str | None = None
) -> FileRecord:
    """Under the project's own names for them. `assumed` is for targets that name no language."""
    declared = dict.fromkeys(filter(None, (*document.found, document.target_locale)))
    notices = list(document.notices)
    if document.found.get(UNDECLARED):
        named = (mark.locale for mark in marks(record.path) if mark.certain)
        if locale := next(named, assumed or next(iter(record.held_locales), None)):
            declared[locale] = None
            notices.append(
                f"It does not name its translations' language; they are taken as {locale}."
            )
        else:
            notices.append(
                "It holds translations but does not name their language, so they are not used."
            )
    held = [
        next((w for w in wanted if w not in declared and same_language(locale, w)), locale)
        if locale not in wanted
        else locale
        for locale in declared
    ]
    notices += (
        f'It names the language "{code}", which is not a known code and is ignored.'
        for code in dict.fromkeys([document.source_locale, *declared])
        if code and not is_known(code)
    )
    held = [
        locale for locale in dict.fromkeys(held) if is_known(locale) and locale != record.locale
    ]
    if document.has_fixed_locales:
        record = replace(record, only_locales=held)
    return replace(record, held_locales=held, notices=notices)
