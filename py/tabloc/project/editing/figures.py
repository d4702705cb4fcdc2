"""Giving a document's figures and dates the target's spelling."""

from collections.abc import Collection, Sequence

from tabloc.model.blocks import Change, SetTarget
from tabloc.model.figures import Offer, ReadAs, offers
from tabloc.model.states import State
from tabloc.model.targets import Maker, Origin, Target
from tabloc.project.editing.edits import persons_edit
from tabloc.project.editing.rows import Row
from tabloc.project.editing.undo import change_rows
from tabloc.project.project import Project

_BY_CLDR = Origin(Maker.MACHINE, "CLDR")


def offers_for(project: Project, row: Row) -> tuple[Offer, ...]:
    if row.state is not State.FIGURE:
        return ()
    return offers(row.block.source, project.source_locale_of(row.block), row.locale)


async def respell_figures(
    project: Project, locale: str, ids: Sequence[int], read_as: Collection[ReadAs] = ()
) -> int:
    """Those in doubt only if `read_as` settles them. As a machine's, they follow their source."""

    def change(row: Row) -> Change | None:
        fitting = [o for o in offers_for(project, row) if not o.read_as or o.read_as in read_as]
        if not fitting:
            return None
        return SetTarget(locale, Target(fitting[0].runs, _BY_CLDR, row.block.hash))

    return await change_rows(project, locale, ids, change)


async def choose_spelling(project: Project, locale: str, row_id: int, number: int | None) -> None:
    """A person takes one of the row's offers, or with None keeps its source."""

    def change(row: Row) -> Change | None:
        if not (offered := offers_for(project, row)):
            return None
        runs = row.block.source if number is None else offered[number].runs
        return persons_edit(project, row, runs, confirm=True)

    await change_rows(project, locale, [row_id], change)
