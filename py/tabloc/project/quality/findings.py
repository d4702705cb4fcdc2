"""A text's findings: list them, apply a fix, dismiss a warning or override an error."""

from tabloc.checks.base import Finding
from tabloc.checks.codes import may_override
from tabloc.checks.waivers import set_waived, with_waivers
from tabloc.errors import TablocError
from tabloc.memory.paragraphs import is_unfinished
from tabloc.model.blocks import Change, SetTarget
from tabloc.model.runs import dump_runs, fingerprint
from tabloc.model.states import State
from tabloc.model.targets import FROM_EDITOR, Status, came_from_file
from tabloc.project.editing.edits import keeping_flags, persons_edit
from tabloc.project.editing.rows import Row, rows_at
from tabloc.project.editing.undo import change_rows
from tabloc.project.project import Project
from tabloc.project.quality.checking import checks_of, is_broken, recheck
from tabloc.store.findings import weight

_CHANGED = "This text has changed, and so have its findings."


def findings_at(project: Project, row: Row) -> list[Finding]:
    """Worked out afresh, so with their fixes. The worst first, and the waived ones last."""
    block, target, locale = row.block, row.target, row.locale
    if target is None or row.state is State.SKIPPED:
        return []
    tool, session = checks_of(project), project.store.begin()
    own = tool.flagged(session, locale, [(block, target)])
    found = with_waivers(session, locale, own).get(block.key, [])
    if repeats := project.blocks.repeats([block.hash]):
        found += tool.compared(session, locale, repeats).get(block.key, [])
    return sorted(found, key=lambda each: (each.waived, -weight(each.severity, each.grade)))


def may_waive(row: Row, finding: Finding) -> bool:
    target = row.target
    return target is not None and may_override(finding.check, row.block.source, target.runs)


def version_of(row: Row) -> str:
    """What a person saw when they decided, so that the decision cannot fall on a later text."""
    return fingerprint(row.block.hash + dump_runs(row.target.runs if row.target else ()))


def _finding(project: Project, row: Row, version: str, check: str) -> Finding:
    finding = next((each for each in findings_at(project, row) if each.check == check), None)
    if finding is None or version != version_of(row):
        raise TablocError(_CHANGED)
    return finding


def _is_draft_for_errors(project: Project, row: Row) -> bool:
    """The editor keeps a broken text as a draft. A file's drafts are unfinished by its own word."""
    if is_unfinished(row):
        return False
    target = row.target
    if target is None or target.status is not Status.DRAFT or came_from_file(target):
        return False
    return is_broken(project, row.block, row.locale, target.runs)


async def fix_finding(project: Project, locale: str, row_id: int, version: str, check: str) -> None:
    def change(row: Row) -> Change:
        finding = _finding(project, row, version, check)
        if (fix := finding.fix) is None:
            raise TablocError("This finding has no automatic fix.")
        if finding.grade and is_broken(project, row.block, locale, fix):
            raise TablocError("This fix would break the text. Correct it by hand.")
        fixed = persons_edit(project, row, fix)
        if row.target and _is_draft_for_errors(project, row):
            row = row._replace(target=row.target._replace(status=Status.TRANSLATED))
        return keeping_flags(row, fixed)

    await change_rows(project, locale, [row_id], change)


async def waive_finding(
    project: Project, locale: str, row_id: int, version: str, check: str, *, waived: bool = True
) -> None:
    """Dismiss a warning or override an error, or take that back."""
    async with project.writing():
        row = next(iter(rows_at(project, locale, [row_id])), None)
        if row is None or (target := row.target) is None:
            raise TablocError(_CHANGED)
        if not may_waive(row, _finding(project, row, version, check)):
            raise TablocError("This error cannot be overridden: the text could not be read back.")
        is_held = _is_draft_for_errors(project, row)
        with project.database.transaction():
            session = project.store.begin()
            set_waived(session, locale, row.block, target.runs, check, waived=waived)
            session.apply()
            if is_held and not is_broken(project, row.block, locale, target.runs):
                done = target._replace(status=Status.TRANSLATED)
                session.write(row.block, FROM_EDITOR, SetTarget(locale, done))
                session.apply()
        await recheck(project, locale, [row_id], checks_of(project))
