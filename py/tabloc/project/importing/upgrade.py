"""Gives ledgers to a project of database version 1, which kept only a copy of each file."""

from contextlib import suppress

from tabloc.errors import FormatError
from tabloc.formats.base import Found, Output
from tabloc.formats.decoding import decoding
from tabloc.formats.markdown.document import MarkdownDocument
from tabloc.model.blocks import Block
from tabloc.model.figures import is_figure
from tabloc.model.targets import Target, came_from_file
from tabloc.pace import breathe
from tabloc.project.exporting.files import last_seen
from tabloc.project.importing.agency_upgrade import read_review_marks
from tabloc.project.importing.sources import SourceIntake, counterparts, stored_source
from tabloc.project.importing.translations import overrule
from tabloc.project.importing.word_upgrade import Recoders, recode_word_texts
from tabloc.project.ledgers import note_ledger, stored_translation
from tabloc.project.project import Project
from tabloc.store.blocks import Skip
from tabloc.store.files import FileRecord
from tabloc.store.schema import LACKS_LEDGERS
from tabloc.tracking.ledger import stamp_of
from tabloc.tracking.recording import as_written
from tabloc.tracking.texts import Source, TranslationFile


async def add_ledgers(project: Project) -> None:
    for record in project.files.sources():
        recoders: Recoders = {}
        with suppress(FormatError):
            recoders = recode_word_texts(project, record)
        with suppress(FormatError):
            read_review_marks(project, record)
        record = project.files.get(record.id) or record
        places = [(locale, record.path) for locale in record.held_locales]
        places += ((other.locale, other.path) for other in project.files.translations(record))
        for locale, path in places:
            with suppress(FormatError):  # Reading it in earnest will say what is wrong with it.
                source = _as_it_was_stored(project, record)
                _add_ledger(project, stored_translation(project, source, locale, path), recoders)
            await breathe()
        with suppress(FormatError):
            _read_again(project, record)
        _mark_figures(project, record)
    project.database.set_setting(LACKS_LEDGERS, False)


def _mark_figures(project: Project, record: FileRecord) -> None:
    """Version 1 took them for done."""
    project.blocks.set_skips(
        [
            (Skip.FIGURE, row)
            for row, skip, block in project.blocks.of_file(record.id)
            if skip is Skip.NOT_PROSE and is_figure(block)
        ]
    )


def _read_again(project: Project, record: FileRecord) -> None:
    """A page has other texts now where version 1 misread its generator's syntax."""
    page = project.document(record)
    stored = project.blocks.of_file(record.id)
    if isinstance(page, MarkdownDocument) and (
        [entry.block.hash for entry in stored] != [block.hash for block in page.blocks]
    ):
        intake = SourceIntake(project)
        intake.take(record, page, even_if_same=True)
        intake.finish()


def _as_it_was_stored(project: Project, record: FileRecord) -> Source:
    source = stored_source(project, record)
    if isinstance(source.document, MarkdownDocument):
        page = source.document.as_version_1()
        stored = zip(
            page.blocks, counterparts(project.blocks.of_file(record.id), page), strict=True
        )
        return Source(record, page, {block.id: old for block, old in stored if old})
    return source


def _add_ledger(project: Project, translation: TranslationFile, recoders: Recoders) -> None:
    source, record, locale = translation.source, translation.record, translation.locale
    with decoding() as decoded:
        held = last_seen(project, source.document, record, locale)
    if not held or translation.stored.entries:
        return
    targets, outputs = {}, {}
    is_guessed = decoded.guesses or source.document.encoding_is_guessed
    for key, (row, _, block) in source.stored.items():
        found = held.get(block.id)
        if found and is_guessed and not source.is_keyless:
            _correct_misreading(project, translation, row, block, found)
        if found and (target := _behind(project, translation, row, found, recoders)):
            targets[row], outputs[key] = target, Output(target.runs)
        elif found and found.runs != block.source:
            # A format may have respelled what it was given.
            targets |= project.store.targets_at(locale, [row])
            outputs |= {key: Output(targets[row].runs)} if row in targets else {}
    recorded = as_written(translation, translation.data or b"", outputs, targets, record.block_ids)
    note_ledger(project, translation, recorded.entries, recorded.seen)


def _correct_misreading(
    project: Project, translation: TranslationFile, row: int, block: Block, found: Found
) -> None:
    """A text adopted in a wrongly guessed code page must not be written over the file's."""
    locale = translation.locale
    target = project.store.targets_at(locale, [row]).get(row)
    if target and came_from_file(target) and target.runs != found.runs:
        session = project.store.begin()
        overrule(session, block, locale, target, target._replace(runs=found.runs))
        session.apply()


def _behind(
    project: Project, translation: TranslationFile, row: int, found: Found, recoders: Recoders
) -> Target | None:
    """The newest version of a text that reads as the file has it."""
    store, locale = project.store, translation.locale

    def is_same(target: Target) -> bool:
        keyless = translation.source.is_keyless
        return len({stamp_of(Found(t.runs), keyless=keyless) for t in (target, found)}) == 1

    current = store.targets_at(locale, [row]).get(row)
    is_held = current is not None and is_same(current)
    if current and is_held and (not current.by_person or came_from_file(current)):
        return current
    earlier = (edit.target for edit in store.history(row, locale) if edit.target)
    alike = list(filter(is_same, map(recoders[row], earlier) if row in recoders else earlier))
    if is_held:  # A confirmation changes no word, so the file may be older than it.
        return next((target for target in alike if not target.by_person), current)
    return next(iter(alike), None)
