"""Gathers the texts of a hand-off, and has them written as the kind of file that is wanted."""

import re
from collections.abc import Collection
from enum import StrEnum
from pathlib import PurePosixPath
from typing import NamedTuple

from tabloc.errors import TablocError
from tabloc.handoff.outgoing import OutgoingFile, OutgoingText, outgoing
from tabloc.handoff.tables import excel, word
from tabloc.handoff.tables.cells import review_table
from tabloc.handoff.xliff.writing import as_xliff
from tabloc.model.states import State
from tabloc.pace import breathe, pages
from tabloc.project.editing.comments import comments_on
from tabloc.project.editing.rows import Row, rows_at
from tabloc.project.project import Project
from tabloc.store.numbering import segment_numbers

_ROWS_AT_ONCE = 200


class HandoffKind(StrEnum):
    XLIFF_1 = "xliff1"
    XLIFF_2 = "xliff2"
    WORD = "docx"
    EXCEL = "xlsx"


class Handoff(NamedTuple):
    name: str
    data: bytes
    segments: int
    """Each sentence counts, and a plural counts once."""


async def hand_off(
    project: Project,
    locale: str,
    file_ids: Collection[int] = (),
    *,
    kind: HandoffKind = HandoffKind.XLIFF_1,
    unfinished_only: bool = False,
) -> Handoff:
    """Changes nothing. `unfinished_only` leaves out what a person has written or confirmed."""
    async with project.reading():
        if locale not in project.settings.locales:
            raise TablocError("Choose one of the project's target languages.")
        sources = [
            source
            for source in project.files.sources()
            if source.takes(locale) and (not file_ids or source.id in file_ids)
        ]
        files = [
            OutgoingFile(source, texts)
            for source in sources
            if (texts := await _texts(project, source.id, locale, unfinished_only))
        ]
    if not files:
        raise TablocError("There are no texts to hand off in that file and language.")
    stem = PurePosixPath(sources[0].path).name if len(sources) == 1 else project.settings.name
    name = re.sub(r"[^\w.-]+", "-", stem).strip("-.") or "tabloc"
    count = sum(len(t.segments) if t.is_by_sentence else 1 for file in files for t in file.texts)
    if kind in (HandoffKind.XLIFF_1, HandoffKind.XLIFF_2):
        data = await as_xliff(files, locale, is_version_2=kind is HandoffKind.XLIFF_2)
        return Handoff(f"{name}.{locale}.xlf", data, count)
    table = await review_table(stem or "Translation for review", files, locale)
    data = await (word if kind is HandoffKind.WORD else excel).written(table)
    return Handoff(f"{name}.{locale}.review.{kind}", data, count)


async def _texts(
    project: Project, file: int, locale: str, unfinished_only: bool
) -> list[OutgoingText]:
    texts: list[OutgoingText] = []
    for page in pages(project.blocks.translatable_rows(file), _ROWS_AT_ONCE):
        rows = [r for r in rows_at(project, locale, page) if not (unfinished_only and _is_done(r))]
        rows = [row for row in rows if row.state is not State.LOCKED]
        numbers, comments = segment_numbers(project.database, page), comments_on(project, rows)
        for row in rows:
            still_open = [one for one in comments.get(row.id, ()) if not one.resolved]
            texts.append(outgoing(row, numbers[row.id], still_open))
        await breathe()
    return texts


def _is_done(row: Row) -> bool:
    is_read = not (row.target and row.target.has_unread_text)
    return is_read and row.state in (State.HUMAN, State.CONFIRMED, State.INHERITED)
