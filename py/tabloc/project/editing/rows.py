"""A project as the rows of a grid: each text beside its target in one language."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from tabloc.errors import StorageError
from tabloc.inline.segments import Layout, layout
from tabloc.model.blocks import Block
from tabloc.model.runs import Choice, Runs, load_runs
from tabloc.model.states import DOUBTFUL, State
from tabloc.model.targets import Target
from tabloc.pace import breathe, pages
from tabloc.project.project import Project
from tabloc.store import grid
from tabloc.store.blocks import Skip
from tabloc.store.findings import rows_with_findings
from tabloc.store.grid import RowFilter
from tabloc.store.overlays import FAILURES, Payload

_COUNTED_AT_ONCE = 1500


class RefusedAnswer(NamedTuple):
    text: str
    runs: Runs
    """Empty if it is too broken to be accepted."""


class Row(NamedTuple):
    id: int
    block: Block
    skip: Skip
    locale: str
    target: Target | None
    state: State
    failure: str = ""
    sentences: str = ""
    """The overlay that `memory.paragraphs` has stored, as JSON."""
    inherited: tuple[str, Runs] | None = None
    """The language and text that the app shows in its place."""
    refused: RefusedAnswer | None = None


def rows_at(project: Project, locale: str, ids: Sequence[int]) -> list[Row]:
    stored = project.blocks.at_rows(ids)
    targets = project.store.targets_at(locale, ids)
    states = grid.states_at(project.database, locale, ids)
    open_keys = [b.key for row, _, b in stored if not (row in targets and targets[row].by_person)]
    noted = project.store.begin().list_overlays(FAILURES + locale, open_keys)
    failures = {
        block.key: found
        for row, _, block in stored
        if (found := noted.get(block.key)) and found["source"] == block.hash
        # A machine's older text stays in its row when the answer that would replace it is refused.
        if states[row] is State.FAILED or (row in targets and "answer" in found)
    }
    prose = [block.key for _, _, block in stored if block.kind not in grid.NOT_PROSE]
    sentences = project.store.overlays(grid.SENTENCES + locale, prose)
    inherited = {
        row: _inherited(project, row, block, locale)
        for row, _, block in stored
        if states[row] is State.INHERITED
    }
    return [
        Row(
            row,
            block,
            skip,
            locale,
            targets.get(row),
            states[row],
            failures[block.key]["cause"] if block.key in failures else "",
            str(sentences.get(block.key, "")),
            inherited.get(row),
            _refused(failures.get(block.key)),
        )
        for row, skip, block in stored
    ]


def _refused(failure: Payload | None) -> RefusedAnswer | None:
    if not failure or "answer" not in failure:
        return None
    return RefusedAnswer(failure["answer"], load_runs(failure["runs"]) if "runs" in failure else ())


def _inherited(project: Project, row: int, block: Block, locale: str) -> tuple[str, Runs] | None:
    if (source := project.files.at(block.path)) is None:
        return None
    bases = dict(source.inherits)
    while locale := bases.pop(locale, ""):
        if target := project.store.targets_at(locale, [row]).get(row):
            return locale, target.runs
    return source.locale, block.source


async def load_rows(project: Project, locale: str, ids: Sequence[int]) -> list[Row]:
    """Returns only once what it read is durable, so a crash cannot lose what was shown.

    If saving is failing, it does not wait; `project.database.saved` is then False.
    """
    async with project.reading():
        rows = rows_at(project, locale, ids)
        with suppress(StorageError):
            await project.database.flush(with_journal=False)
        return rows


async def find_rows(project: Project, wanted: RowFilter) -> list[int]:
    async with project.reading():
        return grid.find_rows(project.database, wanted)


async def count_states(project: Project, locale: str, file: int | None = None) -> Counter[State]:
    """During a job it gives way, as one query over a large project would hold up an edit."""
    database = project.database
    async with project.reading():
        if not database.jobs:
            return grid.count_states(database, locale, file)
        counts: Counter[State] = Counter()
        for page in pages(grid.find_rows(database, RowFilter(locale, file)), _COUNTED_AT_ONCE):
            await breathe()
            counts += grid.count_states_at(database, locale, page)
        return counts


async def problem_rows(project: Project, locale: str, file: int | None = None) -> set[int]:
    """The rows that have a finding, or are in a state that asks for a person."""
    async with project.reading():
        doubtful = grid.find_rows(project.database, RowFilter(locale, file, DOUBTFUL))
        return {*doubtful, *rows_with_findings(project.database, locale)}


async def row_states(project: Project, locale: str, ids: Sequence[int]) -> dict[int, State]:
    async with project.reading():
        return grid.states_at(project.database, locale, ids)


async def rows_by_machine(project: Project, locale: str, ids: Sequence[int]) -> list[int]:
    """The rows with a real translation that no person has made theirs."""
    async with project.reading():
        return grid.made_by_machine(project.database, locale, ids)


def row_layout(row: Row) -> Layout:
    """The flat texts that the row is edited as: one, or one for each plural form."""
    return layout(
        row.block.source, row.locale, row.target.runs if row.target else (), row.block.syntax
    )


def can_be_cut(row: Row) -> bool:
    texts = (*row.block.source, *(row.target.runs if row.target else ()))
    return row.block.kind not in grid.NOT_PROSE and not any(
        isinstance(run, Choice) for run in texts
    )
