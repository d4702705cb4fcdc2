"""What a person does to targets. Each function returns once its change is durable."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from tabloc.errors import TablocError
from tabloc.inline.prose import has_text
from tabloc.inline.segments import Layout, layout
from tabloc.inline.strings import balanced
from tabloc.inline.validate import Problem, problems
from tabloc.model.blocks import Change, RemoveTarget, SetTarget
from tabloc.model.runs import Code, Run, Runs
from tabloc.model.targets import Maker, Origin, Status, Target
from tabloc.project.adoption import FROM_EDITOR
from tabloc.project.guidance import context_of
from tabloc.project.project import Project
from tabloc.project.rows import Row, rows_at
from tabloc.project.sources import skip_rule
from tabloc.store.blocks import Skip


def row_layout(row: Row) -> Layout:
    """The flat texts that the row is edited as: one, or one for each plural form."""
    return layout(row.block.source, row.locale, row.target.runs if row.target else ())


def _person(project: Project, row: Row) -> Origin:
    return Origin(Maker.PERSON, FROM_EDITOR, context_of(project, row.block, row.locale))


def as_persons(project: Project, row: Row, runs: Runs, *, confirm: bool = False) -> Change:
    """A broken text is kept as a draft, which is never exported."""
    status = Status.CONFIRMED if confirm else Status.TRANSLATED
    if problems(row.block.source, runs, row.locale):
        status = Status.DRAFT
    return SetTarget(row.locale, Target(runs, _person(project, row), row.block.hash, status))


async def change_rows(
    project: Project, locale: str, ids: Sequence[int], change: Callable[[Row], Change | None]
) -> int:
    """Apply a person's change to each row that `change` has one for, and return how many."""
    async with project.writing():
        session = project.store.begin()
        changed = 0
        for row in rows_at(project, locale, ids):
            if wanted := change(row):
                changed += session.write(row.block, FROM_EDITOR, wanted)
        session.apply()
        return changed


async def save_edit(
    project: Project, locale: str, row_id: int, texts: Sequence[Runs], *, confirm: bool = False
) -> list[Problem]:
    """Save a text for each segment of `row_layout`. With all of them empty, the target goes."""
    found: list[Problem] = []

    def change(row: Row) -> Change:
        forms = row_layout(row)
        if len(texts) != len(forms.segments):
            raise TablocError("This text changed while you were editing it. Open it again.")
        if not any(has_text(text) or any(isinstance(r, Code) for r in text) for text in texts):
            return RemoveTarget(locale, _person(project, row))
        pairs = zip(texts, forms.segments, strict=True)
        runs = forms.assemble([_with_typed_codes(text, segment.runs) for text, segment in pairs])
        found.extend(problems(row.block.source, runs, locale))
        return as_persons(project, row, runs, confirm=confirm)

    if not await change_rows(project, locale, [row_id], change):
        raise TablocError("This text is no longer in the project.")
    return found


def _with_typed_codes(text: Runs, source: Runs) -> Runs:
    """Someone who types `{name}` instead of inserting its chip means the placeholder."""
    present = Counter(run for run in text if isinstance(run, Code))
    lacking: dict[str, list[Code]] = {}
    for run in source:
        if isinstance(run, Code) and run.data:
            present[run] -= 1
            if present[run] < 0:
                lacking.setdefault(run.data, []).append(run)
    if not lacking:
        return balanced(text)
    spellings = "|".join(re.escape(data) for data in sorted(lacking, key=len, reverse=True))
    runs: list[Run] = []
    for run in text:
        if isinstance(run, str):
            pieces = re.split(f"({spellings})", run)
            runs += [lacking[piece].pop(0) if lacking.get(piece) else piece for piece in pieces]
        else:
            runs.append(run)
    return balanced(runs)


async def confirm_rows(project: Project, locale: str, ids: Sequence[int]) -> int:
    """Make each valid, real target a person's, against the source as it is now."""

    def change(row: Row) -> Change | None:
        target = row.target
        if target is None or target.origin.maker is Maker.PSEUDO:
            return None
        if problems(row.block.source, target.runs, locale):
            return None
        return as_persons(project, row, target.runs, confirm=True)

    return await change_rows(project, locale, ids, change)


async def clear_rows(project: Project, locale: str, ids: Sequence[int]) -> int:
    """Remove targets, so that the next run translates them. Their history keeps them."""
    return await change_rows(
        project, locale, ids, lambda row: row.target and RemoveTarget(locale, _person(project, row))
    )


async def set_excluded(project: Project, ids: Sequence[int], *, excluded: bool) -> None:
    """Keep texts from being sent, in every language."""
    async with project.writing():
        rule = skip_rule(project.settings.ignore)
        project.blocks.set_skips(
            (Skip.USER if excluded else rule(block), row)
            for row, _, block in project.blocks.at_rows(ids)
        )
