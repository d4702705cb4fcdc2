"""Machine texts and answers that the gate refuses: finding the stored ones, and accepting one."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache

from tabloc.checks.runner import error_checks, findings_of
from tabloc.checks.waivers import set_waived
from tabloc.model.blocks import Block, Change
from tabloc.model.targets import Maker, Origin, Target
from tabloc.project.editing.edits import persons_edit
from tabloc.project.editing.rows import Row, rows_at
from tabloc.project.editing.undo import change_rows
from tabloc.project.project import Project
from tabloc.project.quality.checking import ExportGate, checks_of, keys_with_errors

_FEW = 100
"""So many are sooner checked again than their findings are looked up."""


def refused_in(project: Project) -> Callable[[Block, str, Target], bool]:
    """Asks the gate only about texts that have a stored error, while the findings are current."""
    suspects = cache(lambda locale: keys_with_errors(project, locale))
    gates = cache(lambda locale: ExportGate(project, locale))
    asked = Counter[str]()

    def is_refused(block: Block, locale: str, target: Target) -> bool:
        asked[locale] += 1
        keys = suspects(locale) if asked[locale] > _FEW else None
        return (keys is None or block.key in keys) and gates(locale).is_refused(block, target)

    return is_refused


async def accept_answers(project: Project, locale: str, ids: Sequence[int]) -> int:
    """Make each row's refused answer a person's text, with its errors overridden."""

    def change(row: Row) -> Change | None:
        runs = row.refused and row.refused.runs
        return persons_edit(project, row, runs, confirm=True) if runs else None

    async with project.writing():
        session, tool = project.store.begin(), checks_of(project)
        for row in rows_at(project, locale, ids):
            if runs := row.refused and row.refused.runs:
                text = tool.translation(row.block, locale, Target(runs, Origin(Maker.PERSON)))
                for error in findings_of(text, error_checks()):
                    set_waived(session, locale, row.block, runs, error.check, waived=True)
        session.apply()
    return await change_rows(project, locale, ids, change)
