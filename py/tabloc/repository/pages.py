"""The pages that a person names on the command line, to keep them or to have them replaced."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from posixpath import normpath, splitext

from tabloc.model.runs import spelled
from tabloc.project.importing.originals import keep_original
from tabloc.project.ledgers import note_ledger
from tabloc.project.project import Project
from tabloc.repository.reading import Reading
from tabloc.tracking import keyless, prose
from tabloc.tracking.deciding import Tracker
from tabloc.tracking.ledger import PAGE
from tabloc.tracking.recording import as_read
from tabloc.tracking.texts import TranslationFile


def is_named(translation: TranslationFile, words: Sequence[str]) -> bool:
    """A pattern must end as the file does, so that one for keys replaces no page."""
    path = translation.path
    return translation.source.is_keyless and any(
        word == path or (splitext(word)[1] == splitext(path)[1] != "" and fnmatchcase(path, word))
        for word in (normpath(word.replace("\\", "/")) for word in words)
    )


def named_pages(
    reading: Reading, pairs: Collection[tuple[str, str]], words: Sequence[str]
) -> list[TranslationFile]:
    return [
        one
        for one in reading.translations
        if one.data and (one.source.record.path, one.locale) in pairs and is_named(one, words)
    ]


async def confirm_pages(project: Project, pages: Sequence[TranslationFile]) -> None:
    """Records that each still fits its source."""
    async with project.writing():
        for page in pages:
            if page.mark and page.problem in (keyless.OUTDATED, keyless.BEHIND):
                page.entries = [*(n for n in page.entries if n.key != PAGE), page.mark]
                tracker = Tracker([page], {}, {})
                tracker.identify(page)
                tracker.hold_back_homeless()
                with project.database.transaction():
                    _save(project, page, generated=False)
                    note_ledger(project, page, as_read(page))


async def give_up_pages(project: Project, pages: Sequence[TranslationFile]) -> None:
    """Has each written afresh from its source. The project keeps it as it was."""
    async with project.writing():
        for page in pages:
            data = page.data or b""
            texts = [spelled(block.source) for block in prose.as_document(page, data).blocks]
            page.page, page.problem, page.homeless = None, "", []
            with project.database.transaction():
                keep_original(project, page.source.record, page.locale, data, texts)
                _save(project, page, generated=True)


def _save(project: Project, page: TranslationFile, *, generated: bool) -> None:
    if record := project.files.translation(page.source.record, page.locale, page.path):
        project.files.save(replace(record, problem=page.problem, generated=generated))
