"""Applies a person's changes to rows, with undo and redo."""

import json
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tabloc.model.blocks import Change, RemoveTarget, SetTarget
from tabloc.model.targets import FROM_EDITOR, Maker, Origin, Target
from tabloc.pace import breathe, pages
from tabloc.project.editing.rows import Row, rows_at
from tabloc.project.project import Project
from tabloc.store.findings import editing_only
from tabloc.store.grid import SENTENCES
from tabloc.store.session import Session

UNDO = "undo"
"""The producer of the edits that undo or redo others."""

_MOST_STEPS = 100


class SentenceChange(NamedTuple):
    """A change to a paragraph, with what `sentences` is to remember of it."""

    change: Change | None
    overlay: dict[str, object] | None


class _Version(NamedTuple):
    target: Target | None
    sentences: str


class _Step(NamedTuple):
    locale: str
    rows: dict[int, tuple[_Version, _Version]]
    """What each was, and what it became."""


@dataclass(slots=True)
class _Steps:
    """Kept in the database's cache, and so forgotten once another tab has written."""

    done: deque[_Step] = field(default_factory=lambda: deque(maxlen=_MOST_STEPS))
    undone: deque[_Step] = field(default_factory=deque)


def _steps(project: Project) -> _Steps:
    steps: _Steps = project.database.cache.setdefault(_Steps, _Steps())
    return steps


async def change_rows(
    project: Project,
    locale: str,
    ids: Sequence[int],
    change: Callable[[Row], Change | SentenceChange | None],
) -> int:
    """Apply a person's change to each row that `change` has one for, and return how many."""
    async with project.writing():
        step, changed = _Step(locale, {}), 0
        for number, page in enumerate(pages(ids)):
            if number:
                await breathe()
            session = project.store.begin()
            for row in rows_at(project, locale, page):
                if not row.block.is_locked(locale) and (wanted := change(row)):
                    changed += 1
                    old, new = _Version(row.target, row.sentences), _write(session, row, wanted)
                    if new != old:
                        step.rows[row.id] = old, new
            with editing_only(project.database, locale, page):
                session.apply()
        if step.rows:
            _steps(project).done.append(step)
            _steps(project).undone.clear()
        return changed


def _write(session: Session, row: Row, wanted: Change | SentenceChange) -> _Version:
    change, sentences, target = wanted, row.sentences, row.target
    if isinstance(wanted, SentenceChange):
        sentences = json.dumps(wanted.overlay, separators=(",", ":")) if wanted.overlay else ""
        _put_sentences(session, row, sentences)
    edit = change.change if isinstance(change, SentenceChange) else change
    if edit and session.write(row.block, FROM_EDITOR, edit):
        target = edit.target if isinstance(edit, SetTarget) else None
    return _Version(target, sentences)


def _put_sentences(session: Session, row: Row, stored: str) -> None:
    if stored:
        session.put_overlay(SENTENCES + row.locale, row.block.key, json.loads(stored))
    elif row.sentences:
        session.delete_overlay(SENTENCES + row.locale, row.block.key)


async def undo(project: Project, *, redo: bool = False) -> tuple[str, list[int]] | None:
    """Take back the last `change_rows`, except where a text has changed since.

    Returns its locale and the rows that were put back, or None if there is nothing to take back.
    """
    async with project.writing():
        steps = _steps(project)
        source, sink = (steps.undone, steps.done) if redo else (steps.done, steps.undone)
        if not source:
            return None
        step = source.pop()
        reverse, ids = _Step(step.locale, {}), list(step.rows)
        for page in pages(ids):
            session = project.store.begin()
            for row in rows_at(project, step.locale, page):
                old, new = step.rows[row.id]
                if row.target == new.target:
                    _put_back(session, row, old)
                    reverse.rows[row.id] = new, old
            session.apply()
            await breathe()
        if reverse.rows:
            sink.append(reverse)
        return step.locale, list(reverse.rows)


def _put_back(session: Session, row: Row, old: _Version) -> None:
    _put_sentences(session, row, old.sentences)
    if old.target == row.target:
        return
    if not (old.target and old.target.by_person):
        # A machine's text cannot replace a person's, so the person first withdraws theirs.
        session.write(row.block, UNDO, RemoveTarget(row.locale, Origin(Maker.PERSON, FROM_EDITOR)))
    if old.target:
        session.write(row.block, UNDO, SetTarget(row.locale, old.target))
