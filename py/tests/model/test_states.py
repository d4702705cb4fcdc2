"""The grid's SQL and the engine's Python read one table, and so agree on every target."""

from itertools import product

from tabloc.model.blocks import SetTarget
from tabloc.model.states import Need, verdict
from tabloc.model.targets import Maker, Origin, Review, Status, Target
from tabloc.project.editing.edits import set_excluded
from tests.support import add, rows

KINDS = list(product(Maker, Status, [True, False], [None, *Review], [True, False]))


async def test_the_grid_shows_the_state_that_a_run_and_an_export_act_on(project):
    await add(project, {"en.json": {f"k{n}": f"Text {n}" for n in range(len(KINDS) + 1)}})
    found = list((await rows(project)).values())
    await set_excluded(
        project, [r.id for r, k in zip(found, KINDS, strict=False) if k[4]], excluded=True
    )
    async with project.writing():
        session = project.store.begin()
        for row, (maker, status, is_current, review, _) in zip(found, KINDS, strict=False):
            source = row.block.hash if is_current else "older"
            target = Target(("Wort",), Origin(maker), source, status, review=review)
            session.write(row.block, "test", SetTarget("de", target))
        session.apply()
    for row in (await rows(project)).values():
        assert row.state is verdict(row.target, row.block.hash, skipped=bool(row.skip)).state


def test_no_run_needs_a_persons_text_but_for_the_forms_that_it_lacks():
    for status, source, outdated in product(Status, ["now", "older"], [True, False]):
        target = Target(("Wort",), Origin(Maker.PERSON), source, status)
        lacks_forms = status is Status.PARTIAL and source == "now"
        assert verdict(target, "now", outdated=outdated).need is (
            Need.MISSING if lacks_forms else None
        )
