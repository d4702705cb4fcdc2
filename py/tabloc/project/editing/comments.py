"""What people say about a segment, in one language. No provider is ever sent it.

Comments are an overlay of their block, so they follow it through a source update and an export,
and go when its file does.
"""

import secrets
import time
from collections.abc import Mapping, Sequence

from tabloc.errors import TablocError
from tabloc.memory.paragraphs import source_sentences
from tabloc.model.comments import Comment
from tabloc.model.runs import plain_text, runs_hash
from tabloc.project.editing.rows import Row, rows_at
from tabloc.project.project import Project
from tabloc.store.grid import COMMENTS, NOTE
from tabloc.store.session import Session

_NOTE_ID = "note"


class _Thread:
    """The comments on one row, as they are stored."""

    def __init__(self, session: Session, row: Row) -> None:
        self._session, self._row = session, row
        stored = session.get_overlay(COMMENTS + row.locale, row.block.key) or {}
        self._entries = {entry["id"]: entry for entry in stored.get("comments", ())}
        self._deleted: list[str] = stored.get("deleted", [])

    def _anchors(self) -> list[str]:
        return [runs_hash((plain_text(one).strip(),)) for one in source_sentences(self._row)]

    def comments(self) -> list[Comment]:
        """A comment follows its sentence. If that was reworded, it keeps its place."""
        note = self._session.get_overlay(NOTE, self._row.block.key)
        found = [Comment(_NOTE_ID, note["text"])] if note and _NOTE_ID not in self._entries else []
        anchors = self._anchors() if self._entries else []
        for entry in self._entries.values():
            comment = Comment(*(entry[name] for name in Comment._fields))
            if (was := comment.sentence) is not None:
                same = [index for index, one in enumerate(anchors) if one == entry["anchor"]]
                place = min(same or range(len(anchors)), key=lambda index: abs(index - was))
                comment = comment._replace(sentence=place)
            found.append(comment)
        return found

    def is_new(self, comment: Comment) -> bool:
        """An office program may drop the id, so the same words on the same row are known too."""
        words = comment.text.split()
        return comment.id not in self._deleted and not any(
            known.id == comment.id
            or (known.text.split() == words and _agree(known, comment, "author", "sentence"))
            for known in self.comments()
        )

    def put(self, comment: Comment) -> None:
        anchors, place = self._anchors(), comment.sentence
        if place is None or len(anchors) < 2 or not 0 <= place < len(anchors):
            entry = comment._asdict() | {"sentence": None}
        else:
            entry = comment._asdict() | {"anchor": anchors[place]}
        self._entries[comment.id] = entry
        self._save()

    def changeable(self, comment_id: str) -> Comment:
        found = next((one for one in self.comments() if one.id == comment_id), None)
        if found is None:
            raise TablocError("That comment has been deleted.")
        if found.read_only:
            raise TablocError("That comment is in the file itself, and cannot be changed here.")
        return found

    def delete(self, comment_id: str) -> None:
        """Its id stays, so that a hand-off does not bring it back."""
        if comment_id == _NOTE_ID:
            self._session.delete_overlay(NOTE, self._row.block.key)
        self._entries.pop(comment_id, None)
        self._deleted.append(comment_id)
        self._save()

    def _save(self) -> None:
        stored = {"comments": list(self._entries.values()), "deleted": self._deleted}
        self._session.put_overlay(COMMENTS + self._row.locale, self._row.block.key, stored)


def _agree(known: Comment, other: Comment, *names: str) -> bool:
    pairs = ((getattr(known, name), getattr(other, name)) for name in names)
    return all(a == b or a in ("", None) or b in ("", None) for a, b in pairs)


def new_comment(text: str, author: str = "", sentence: int | None = None) -> Comment:
    return Comment(secrets.token_hex(6), text.strip(), author.strip(), int(time.time()), sentence)


def comments_on(project: Project, rows: Sequence[Row]) -> dict[int, list[Comment]]:
    """By row, oldest first, for the rows that have any. The rows are of one language."""
    if not rows:
        return {}
    session, keys = project.store.begin(), [row.block.key for row in rows]
    kinds = (COMMENTS + rows[0].locale, NOTE)
    having = {key for kind in kinds for key in project.store.overlays(kind, keys)}
    found = {r.id: _Thread(session, r).comments() for r in rows if r.block.key in having}
    return {row: comments for row, comments in found.items() if comments}


def receive_comments(project: Project, locale: str, by_row: Mapping[int, Sequence[Comment]]) -> int:
    """Adds those that are new, and returns their number. One resolved elsewhere is resolved here.

    For use inside `Project.writing`.
    """
    session, added = project.store.begin(), 0
    for row in rows_at(project, locale, list(by_row)):
        thread = _Thread(session, row)
        for comment in by_row[row.id]:
            if comment.text.strip() and thread.is_new(comment):
                thread.put(comment)
                added += 1
            elif comment.resolved:
                for known in thread.comments():
                    if known.id == comment.id and not known.resolved:
                        thread.put(known._replace(resolved=True))
    session.apply()
    return added


def _thread_at(project: Project, session: Session, locale: str, row: int) -> _Thread:
    if not (rows := rows_at(project, locale, [row])):
        raise TablocError("That text is no longer in the project.")
    return _Thread(session, rows[0])


async def add_comment(project: Project, locale: str, row: int, comment: Comment) -> None:
    if not comment.text:
        raise TablocError("The comment is empty.")
    async with project.writing():
        session = project.store.begin()
        _thread_at(project, session, locale, row).put(comment)
        session.apply()


async def resolve_comment(
    project: Project, locale: str, row: int, comment_id: str, *, resolved: bool = True
) -> None:
    async with project.writing():
        session = project.store.begin()
        thread = _thread_at(project, session, locale, row)
        thread.put(thread.changeable(comment_id)._replace(resolved=resolved))
        session.apply()


async def delete_comment(project: Project, locale: str, row: int, comment_id: str) -> None:
    async with project.writing():
        session = project.store.begin()
        thread = _thread_at(project, session, locale, row)
        thread.delete(thread.changeable(comment_id).id)
        session.apply()
