"""The screen on which a person pairs an existing translation's texts with its source's."""

from collections import deque
from dataclasses import dataclass, field
from pathlib import PurePosixPath

import htpy as h

from tabloc.alignment import aligning
from tabloc.alignment.aligning import Alignment
from tabloc.alignment.sheet import CORRECTIONS, AlignedRow, Corrected, next_to_look_at
from tabloc.errors import TablocError
from tabloc.ui.components import button, notice
from tabloc.ui.core.app import App
from tabloc.ui.core.handlers import FormData, action, region
from tabloc.ui.core.words import counted
from tabloc.ui.features.alignment import views

_MOST_UNDONE = 200


@dataclass(slots=True)
class AlignmentState:
    alignment: Alignment | None = None
    at: int = 0
    earlier: deque[Corrected] = field(default_factory=lambda: deque(maxlen=_MOST_UNDONE))
    dismissed: set[int] = field(default_factory=set)


def _open(app: App) -> tuple[AlignmentState, Alignment]:
    state = app.workspace.state(AlignmentState)
    if state.alignment is None:
        raise TablocError("No alignment is open.")
    return state, state.alignment


@region
async def waiting(app: App) -> h.Node:
    records = aligning.awaiting_alignment(app.workspace.files)
    dismissed = app.workspace.state(AlignmentState).dismissed
    if app.route.screen == "aligning" or all(record.id in dismissed for record in records):
        return None
    if len(records) > 1:
        body: h.Node = [
            h.strong[counted(len(records), "existing translation")],
            " are left untouched until their texts are paired with their sources.",
        ]
        start = button("Align…", "aligning.show", kind="small")
    else:
        body = [
            h.strong[h.bdi[records[0].path]],
            " is left untouched until its texts are paired with its source.",
        ]
        start = button("Align…", "aligning.start", {"file": records[0].id}, kind="small")
    return notice(body, start, tone="warning", dismiss="aligning.dismiss")


@action
async def dismiss(app: App, form: FormData) -> None:
    records = aligning.awaiting_alignment(app.workspace.files)
    app.workspace.state(AlignmentState).dismissed.update(record.id for record in records)


@region
async def screen(app: App) -> h.Node:
    workspace = app.workspace
    state = workspace.state(AlignmentState)
    if state.alignment:
        return views.sheet(state.alignment, state.at, can_undo=bool(state.earlier))
    project, records = workspace.project, aligning.awaiting_alignment(workspace.files)
    async with project.reading():
        awaiting = [(record, aligning.has_corrections(project, record)) for record in records]
        return views.overview(awaiting, aligning.aligned_files(project))


@action
async def show(app: App, form: FormData) -> None:
    await app.go(app.route._replace(screen="aligning"))


@action
async def start(app: App, form: FormData) -> None:
    """The chosen line and the steps to undo are still there after a look at another screen."""
    state = app.workspace.state(AlignmentState)
    fresh, old = await aligning.open_alignment(app.workspace.project, form["file"]), state.alignment
    if not (old and old.is_of(fresh.record, fresh.data, fresh.source)):
        state.alignment, state.at = fresh, 0
        state.earlier.clear()
    app.close_dialog()
    await show(app, form)


@action
async def move(app: App, form: FormData) -> None:
    state, alignment = _open(app)
    line = form["line"] if "line" in form.values else state.at + form["by"]
    state.at = min(max(line, 0), max(len(alignment.lines) - 1, 0))


@action
async def next_doubt(app: App, form: FormData) -> None:
    state, alignment = _open(app)
    state.at = next_to_look_at(alignment.lines, state.at)


@action
async def correct(app: App, form: FormData) -> None:
    state, alignment = _open(app)
    if not alignment.lines:
        return
    await _change(app, *CORRECTIONS[form.text("how")](alignment.lines, state.at))


@action
async def start_again(app: App, form: FormData) -> None:
    _, alignment = _open(app)
    await _change(app, await aligning.proposed_lines(alignment.source, alignment.theirs), 0)


async def _change(app: App, lines: list[AlignedRow], at: int) -> None:
    state, alignment = _open(app)
    before = alignment.lines, state.at
    alignment.lines, state.at = lines, max(min(at, len(lines) - 1), 0)
    if lines != before[0]:
        state.earlier.append(before)
        await aligning.save_corrections(app.workspace.project, alignment)


@action
async def undo(app: App, form: FormData) -> None:
    state, alignment = _open(app)
    if state.earlier:
        alignment.lines, state.at = state.earlier.pop()
        await aligning.save_corrections(app.workspace.project, alignment)


@action
async def close(app: App, form: FormData) -> None:
    app.workspace.state(AlignmentState).alignment = None


@action
async def ask_to_confirm(app: App, form: FormData) -> None:
    _, alignment = _open(app)
    app.show(views.confirmation(alignment, await aligning.count_flawed(alignment)))


@action
async def confirm(app: App, form: FormData) -> None:
    workspace = app.workspace
    state, alignment = _open(app)
    adopted = await aligning.confirm_alignment(
        workspace.project, alignment, trust_doubtful=form.flag("trust")
    )
    state.alignment = None
    workspace.set_filter(file=alignment.record.source, locale=alignment.record.locale)
    workspace.relist()
    app.close_dialog()
    app.toast(f"Took in {counted(adopted, 'text')} from {alignment.record.path}.", "success")
    await app.go(app.route._replace(screen="texts"))


@action
async def download_original(app: App, form: FormData) -> None:
    project = app.workspace.project
    async with project.reading():
        path, data = aligning.original_of(project, form["file"])
    app.download(PurePosixPath(path).name, data)
