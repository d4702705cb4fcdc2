"""Merging what the folder says of each text with what the project holds.

The project remembers each text as it last saw it on disk. Where the disk has changed since, the
disk wins, except that an edit made here and not yet written is never dropped.
"""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from tabloc.formats.base import Found
from tabloc.model.blocks import Block, Change, RemoveTarget, SetTarget
from tabloc.model.runs import fingerprint
from tabloc.model.targets import (
    FROM_FILE,
    Maker,
    Origin,
    Review,
    Status,
    Target,
    came_from_file,
    may_replace,
)
from tabloc.project.guidance import context_of
from tabloc.project.project import Project
from tabloc.repository.unfinished import intended_line
from tabloc.store.session import Session
from tabloc.tracking.ledger import MOVED, LedgerEntry, Place, stamp_of
from tabloc.tracking.texts import FileText, TranslationFile

_SEEN = "repository/"
_PRODUCER = "import"
_BY_HAND = Origin(Maker.PERSON, FROM_FILE)


class _Seen(NamedTuple):
    """Short fingerprints, all empty where the file had no translation."""

    line: str = ""
    text: str = ""
    target: str = ""
    """Of the project's target that the text stood for. A format may have normalised it."""

    @classmethod
    def of(
        cls, line: LedgerEntry | None, target: Target | None, *, is_there: bool = True
    ) -> "_Seen":
        if line is None or line.is_fallback:
            return cls()
        return cls(_signature(line), line.target[:8] * is_there, _signature_of(target))


def _signature(line: LedgerEntry) -> str:
    flags = (flag for flag in line.flags if "=" not in flag and flag != MOVED)
    return fingerprint(" ".join([*line[1:5], *flags]))[:8]


def _signature_of(target: Target | None) -> str:
    return _signature(LedgerEntry.of("", target, stamp_of(Found(target.runs)))) if target else ""


def reconcile(project: Project, translation: TranslationFile, arrived: Collection[str]) -> int:
    """`arrived` are the ids that are new in the source. Returns how many texts were a person's."""
    locale, stored = translation.locale, translation.source.stored
    session = project.store.begin()
    keys = [entry.block.key for entry in stored.values()]
    targets = session.get_targets(locale, keys)
    remembered = session.list_overlays(_SEEN + locale, keys)
    adopted = 0
    for block_id, (_, _, block) in stored.items():
        target, text = targets.get(block.key), translation.texts.get(block_id)
        if text is None and translation.problem:
            continue  # It is not known to have been deleted.
        if text and not text.vouched:
            text = _assumed(project, block, translation.place, text, target)
            translation.texts[block_id] = text
        before = _Seen(*remembered.get(block.key, "").split(":"))
        now = _Seen.of(text and text.line, None, is_there=not text or text.is_there)
        if now[:2] == before[:2]:
            continue
        if text and now.text and intended_line(project, translation.place, text.line):
            # The project wrote this itself, so whatever it holds now is no older.
            written = text.line.as_target(text.found.runs)
            _note(session, block, locale, now._replace(target=_signature_of(written)))
            continue
        unwritten = _is_unwritten(target, before)
        wanted = target
        if text and not text.line.is_fallback:
            wanted = _merged(text, target, unwritten, is_edited=now.text != before.text)
            adopted += wanted is not target and wanted.by_person
        elif before.text and translation.base and block.id not in arrived:
            # Deleting a machine's text is no reason to pay for it again.
            wanted = None if target and target.by_person and not unwritten else target
        if wanted is not target:
            _overrule(session, block, locale, target, wanted)
        stands_for = before.target if unwritten and wanted is target else _signature_of(wanted)
        _note(session, block, locale, now._replace(target=stands_for))
    session.apply()
    return adopted


def _assumed(
    project: Project, block: Block, place: Place, text: FileText, target: Target | None
) -> FileText:
    """Where the lock is silent, the project may still know who wrote this very text."""
    line, found = text.line, text.found
    if target and target.runs == found.runs and (target.status is Status.DRAFT) == found.draft:
        return text._replace(line=LedgerEntry.of(line.key, target, line.target))
    if intended := intended_line(project, place, line):
        return text._replace(line=intended)
    if line.by_person:
        return text._replace(line=line._replace(recipe=context_of(project, block, place[1])))
    return text


def _is_unwritten(target: Target | None, before: _Seen) -> bool:
    if target is None or not target.by_person or came_from_file(target):
        return False
    return _signature_of(target) != before.target


def _merged(text: FileText, target: Target | None, unwritten: bool, *, is_edited: bool) -> Target:
    theirs = text.line.as_target(text.found.runs)
    if target is None:
        return theirs
    if unwritten:
        if theirs.by_person and is_edited and text.is_there and theirs.runs != target.runs:
            return theirs._replace(review=Review.CONFLICT, alternative=target.runs)
        return target
    is_downgrade = theirs.origin.maker is Maker.PSEUDO and not may_replace(target, theirs)
    if is_downgrade and not target.by_person:
        return target
    return target if _signature_of(target) == _signature_of(theirs) else theirs


def _overrule(
    session: Session, block: Block, locale: str, old: Target | None, new: Target | None
) -> None:
    """On another branch a machine's text may stand where a person's does here. History has both."""
    changes: list[Change] = [SetTarget(locale, new)] if new else []
    if new is None or not may_replace(old, new):
        changes.insert(0, RemoveTarget(locale, _BY_HAND))
    for change in changes:
        session.write(block.fresh_copy(), _PRODUCER, change)


def _note(session: Session, block: Block, locale: str, seen: _Seen) -> None:
    session.put_overlay(_SEEN + locale, block.key, ":".join(seen))


def note_saved(
    project: Project, translation: TranslationFile, saved: Mapping[str, tuple[LedgerEntry, Target]]
) -> None:
    """`saved` has the targets that the file now holds, by the document's ids."""
    locale, stored = translation.locale, translation.source.stored
    session = project.store.begin()
    remembered = session.list_overlays(_SEEN + locale, [stored[i].block.key for i in saved])
    for block_id, (line, target) in saved.items():
        block, seen = stored[block_id].block, _Seen.of(line, target)
        if remembered.get(block.key) != ":".join(seen):
            _note(session, block, locale, seen)
    session.apply()
