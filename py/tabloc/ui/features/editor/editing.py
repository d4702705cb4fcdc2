"""Actions on one row of the grid: save, confirm, join, exclude and undo."""

import asyncio
from dataclasses import dataclass

import htpy as h

from tabloc.errors import TablocError
from tabloc.memory.paragraphs import segments_of
from tabloc.model.blocks import Change
from tabloc.model.runs import joined, runs_from_json, spelled
from tabloc.project.editing import edits, repeats
from tabloc.project.editing import undo as changes
from tabloc.project.editing.rows import Row, load_rows
from tabloc.project.quality.refused import accept_answers
from tabloc.ui.components import button, icon_button
from tabloc.ui.core.app import App
from tabloc.ui.core.handlers import FormData, action, query, region
from tabloc.ui.core.words import counted
from tabloc.ui.core.workspace import Workspace
from tabloc.ui.features.editor import grid

_LONGEST_QUOTE = 80
_MANY_TEXTS = 10_000
_PAUSE_SECONDS = 1.5


@dataclass(slots=True)
class RepeatsOffer:
    """The repeats of the text or sentences that were last confirmed."""

    locale: str = ""
    row: int = 0
    count: int = 0


async def _put_off_counting(app: App, workspace: Workspace) -> None:
    """Counting a large project would hold up the next text's matches, so it waits for a pause."""

    def recount() -> None:
        workspace.recount_later = None
        app.painter.soon()

    texts = (await workspace.counts(workspace.filter.locale)).total()
    if texts * len(workspace.settings.locales) >= _MANY_TEXTS:
        if workspace.recount_later:
            workspace.recount_later.cancel()
        workspace.recount_later = asyncio.get_running_loop().call_later(_PAUSE_SECONDS, recount)


@query
async def save(app: App, form: FormData) -> list[str]:
    """Returns, once the text is durable, why it is only a draft."""
    workspace = app.workspaces[form.text("project")]
    await _put_off_counting(app, workspace)
    found = await edits.save_edit(
        workspace.project,
        form["locale"],
        form["row"],
        [joined(runs_from_json(text)) for text in form["texts"]],
        confirm=form.flag("confirm"),
        sentence=form.values.get("sentence"),
    )
    if form.flag("confirm"):
        await _offer_repeats(workspace, form)
    app.spawn(app.painter.paint())
    return [problem.message for problem in found]


@action
async def confirm(app: App, form: FormData) -> None:
    workspace, locale, row = app.workspace, form["locale"], form["row"]
    await _put_off_counting(app, workspace)
    if (sentence := form.values.get("sentence")) is not None:
        done = await edits.confirm_sentence(workspace.project, locale, row, sentence)
    else:
        done = bool(await edits.confirm_rows(workspace.project, locale, [row]))
    if not done:
        raise TablocError("Only a whole, real translation without errors can be confirmed.")
    await _offer_repeats(workspace, form)


async def _offer_repeats(workspace: Workspace, form: FormData) -> None:
    """An offer outlasts texts that have no repeats, for those who confirm faster than they look."""
    if found := await repeats.repeats_to_fill(workspace.project, form["locale"], form["row"]):
        offer = workspace.state(RepeatsOffer)
        offer.locale, offer.row, offer.count = form["locale"], form["row"], len(found)


@region
async def offer(app: App) -> h.Node:
    workspace = app.workspace
    offered = workspace.state(RepeatsOffer)
    shown = None
    if offered.count and offered.locale == workspace.filter.locale:
        rows = await load_rows(workspace.project, offered.locale, [offered.row])
        confirmed = [pair.source for row in rows for pair in segments_of(row) if pair.confirmed]
        words = " ".join(map(spelled, confirmed))
        shown = _offer_view(words, offered.count) if confirmed else None
    return h.div(".offer-place", role="status")[shown]


def _offer_view(words: str, count: int) -> h.Element:
    return h.div(".offer")[
        h.q[h.bdi[words[:_LONGEST_QUOTE]]],
        button(
            f"Fill {counted(count, 'repeat')}",
            "editing.fill_repeats",
            kind="small primary",
            data_key="repeats",
        ),
        h.kbd["Alt+R"],
        icon_button("close", "Leave the repeats", "editing.decline_repeats"),
    ]


@action
async def fill_repeats(app: App, form: FormData) -> None:
    offered = app.workspace.state(RepeatsOffer)
    count = await repeats.fill_repeats(app.workspace.project, offered.locale, offered.row)
    offered.count = 0
    app.toast(f"Filled and confirmed {counted(count, 'repeat')}.", "success")


@action
async def decline_repeats(app: App, form: FormData) -> None:
    app.workspace.state(RepeatsOffer).count = 0


@action
async def accept_answer(app: App, form: FormData) -> None:
    await accept_answers(app.workspace.project, form["locale"], [form["row"]])


@action
async def use_alternative(app: App, form: FormData) -> None:
    project = app.workspace.project

    def change(row: Row) -> Change | None:
        other = row.target.alternative if row.target else ()
        return edits.persons_edit(project, row, other, confirm=True) if other else None

    await changes.change_rows(project, form["locale"], [form["row"]], change)


@action
async def join(app: App, form: FormData) -> None:
    await edits.set_joined(app.workspace.project, form["locale"], form["row"], joined=True)


@action
async def split(app: App, form: FormData) -> None:
    await edits.set_joined(app.workspace.project, form["locale"], form["row"], joined=False)


@action
async def exclude(app: App, form: FormData) -> None:
    await edits.set_excluded(app.workspace.project, [form["row"]], excluded=True)


@action
async def include(app: App, form: FormData) -> None:
    await edits.set_excluded(app.workspace.project, [form["row"]], excluded=False)


@action
async def undo(app: App, form: FormData) -> None:
    workspace, redo = app.workspace, form.flag("redo")
    result = await changes.undo(workspace.project, redo=redo)
    if result is None:
        return app.toast(f"Nothing to {'redo' if redo else 'undo'}.")
    locale, rows = result
    if not rows:
        return app.toast("That text has changed since, and stays as it is.")
    workspace.set_filter(locale=locale)
    if len(rows) == 1:
        await grid.reveal(app, rows[0])
    else:
        workspace.relist()
    verb = "Redid" if redo else "Undid"
    return app.toast(f"{verb} the change to {counted(len(rows), 'text')}.")
