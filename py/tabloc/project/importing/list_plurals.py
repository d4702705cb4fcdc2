"""Giving a plural the targets that its forms had while they were read as a list's items."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import count, takewhile

from tabloc.errors import FormatError
from tabloc.formats.base import Found
from tabloc.inline.pipes import plural_of
from tabloc.inline.positions import forms_of, sole_plural
from tabloc.model.blocks import Block, SetTarget
from tabloc.model.targets import Maker, Status, Target, came_from_file
from tabloc.project.project import Project
from tabloc.store.blocks import StoredBlock
from tabloc.tracking.joining import joined_entry
from tabloc.tracking.ledger import LedgerEntry
from tabloc.tracking.texts import Source, held_in


def join_targets(project: Project, source: Source, before: Sequence[StoredBlock]) -> None:
    document, record = source.document, source.record
    if not document.syntax.lists_are_plurals or source.former_syntax in ("", record.syntax):
        return
    olds = {old.block.id: old for old in before}
    plurals = [b for b in document.blocks if sole_plural(b.source) and b.id not in olds]
    session = project.store.begin()
    for locale in project.settings.locales:
        targets = project.store.targets_at(locale, [old.row for old in before])
        held: Mapping[str, Found] = document.found.get(locale, {})
        if file := project.files.translation(record, locale):
            with suppress(FormatError):
                held = held_in(document, project.files.data(file), locale)
        for block in plurals:
            keys = takewhile(olds.__contains__, (f"{block.id}.{n}" for n in count()))
            items = [(targets.get(olds[key].row), olds[key].block) for key in keys]
            if target := _joined(block, items, held.get(block.id)):
                session.write(block.fresh_copy(record.path), "import", SetTarget(locale, target))
    session.apply()


def _joined(
    block: Block, items: Sequence[tuple[Target | None, Block]], in_file: Found | None
) -> Target | None:
    """A person's file may have more forms than the source had items, or fewer."""
    forms = forms_of(in_file.runs if in_file else block.source)
    items = items[: len(forms)]
    entries = [(target and LedgerEntry.of("", target, ""), old) for target, old in items]
    if forms[len(items) :]:
        entries.append((LedgerEntry("", block.hash, "", maker=Maker.PERSON.value), block))
    entry = joined_entry(block, "", entries)
    if entry is None:
        return None
    for place, (target, _) in enumerate(items):
        forms[place] = target.runs if target else forms[place]
    joined = entry.as_target(plural_of(forms))
    if joined.by_person and not in_file and not all(target for target, _ in items):
        joined = joined._replace(status=Status.DRAFT)
    edits = (t for t, _ in items if t and t.by_person and not came_from_file(t))
    return joined._replace(origin=next(edits, joined).origin)
