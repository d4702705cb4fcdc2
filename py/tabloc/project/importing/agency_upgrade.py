"""Version 1 read no locks, comments, limits or memoQ statuses in an agency's file."""

from tabloc.formats.base import Found
from tabloc.model.blocks import Block
from tabloc.model.targets import Target, came_from_file
from tabloc.project.editing.comments import receive_comments
from tabloc.project.importing.sources import SourceIntake
from tabloc.project.importing.translations import overrule
from tabloc.project.project import Project
from tabloc.store.files import FileRecord
from tabloc.tracking.ledger import stamp_of
from tabloc.tracking.texts import held_in, identified


def read_review_marks(project: Project, record: FileRecord) -> None:
    """Comes before the file's ledger is made, so that it records the targets as corrected."""
    if record.format != "xliff":
        return
    document = project.document(record)
    known = {entry.block.id for entry in project.blocks.of_file(record.id)}
    if not document.tracks_confirmation and all(block.id in known for block in document.blocks):
        return
    intake = SourceIntake(project)
    intake.take(record, document, even_if_same=True)
    intake.finish()
    stored = intake.sources[record.path].stored
    for locale in record.held_locales:
        held, session = held_in(document, document.data, locale), project.store.begin()
        targets = project.store.targets_at(locale, [entry.row for entry in stored.values()])
        for key, (row, _, block) in stored.items():
            old, found = targets.get(row), held.get(key)
            if block.is_locked(locale):
                is_the_files = old is None or not old.by_person or came_from_file(old)
            else:
                is_the_files = bool(
                    old and found and came_from_file(old) and old.runs == found.runs
                )
            new = _as_target(block, found) if is_the_files else old
            if new != old and (new or block.is_locked(locale)):
                overrule(session, block, locale, old, new)
        session.apply()
        said = document.comments_in(locale)
        receive_comments(project, locale, {stored[key].row: said[key] for key in said})


def _as_target(block: Block, found: Found | None) -> Target | None:
    if found is None:
        return None
    entry = identified(block, found, stamp_of(found), ()).entry
    return None if entry.is_fallback else entry.as_target(found.runs)
