"""The screen on which a person pairs an existing translation's texts with its source's."""

from collections import deque
from dataclasses import dataclass, field
from pathlib import PurePosixPath

import htpy as h

from tabloc.alignment import aligning
from tabloc.alignment.aligning import Alignment
from tabloc.alignment.sheet import CORRECTIONS, Corrected, next_to_look_at
from tabloc.errors import TablocError
from tabloc.ui.components import button, notice
from tabloc.ui.core.app import App
from tabloc.ui.core.handlers import FormData, action, region
from tabloc.ui.core.words import counted
from tabloc.ui.features.alignment import views

_MOST_UNDONE = 200


@dataclass(slots=True)
class Desk:
    alignment: Alignment | None = None
    at: int = 0
    earlier: deque[Corrected] = field(default_factory=lambda: deque(maxlen=_MOST_UNDONE))
    dismissed: set[int] = field(default_factory=set)


def _open(app: App) -> tuple[Desk, Alignment]:
    desk = app.workspace.state(Desk)
    if desk.alignment is None:
        raise TablocError("No alignment is open.")
    return desk, desk.alignment


@region
async def waiting(app: App) -> h.Node:
    records = aligning.awaiting_alignment(app.workspace.files)
    dismissed = app.workspace.state(Desk).dismissed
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
    app.workspace.state(Desk).dismissed.update(record.id for record in records)


@region
async def screen(app: App) -> h.Node:
    workspace = app.workspace
    desk = workspace.state(Desk)
    if desk.alignment:
        return views.sheet(desk.alignment, desk.at, can_undo=bool(desk.earlier))
    async with workspace.project.reading():
        aligned = aligning.aligned_files(workspace.project)
    return views.overview(aligning.awaiting_alignment(workspace.files), aligned)


@action
async def show(app: App, form: FormData) -> None:
    await app.go(app.route._replace(screen="aligning"))


@action
async def start(app: App, form: FormData) -> None:
    """Corrections to the same two files are still there after a look at another screen."""
    desk = app.workspace.state(Desk)
    fresh, old = await aligning.open_alignment(app.workspace.project, form["file"]), desk.alignment
    if not (old and old.is_of(fresh.record, fresh.data, fresh.source)):
        desk.alignment, desk.at = fresh, 0
        desk.earlier.clear()
    app.close_dialog()
    await show(app, form)


@action
async def move(app: App, form: FormData) -> None:
    desk, alignment = _open(app)
    line = form["line"] if "line" in form.values else desk.at + form["by"]
    desk.at = min(max(line, 0), max(len(alignment.lines) - 1, 0))


@action
async def next_doubt(app: App, form: FormData) -> None:
    desk, alignment = _open(app)
    desk.at = next_to_look_at(alignment.lines, desk.at)


@action
async def correct(app: App, form: FormData) -> None:
    desk, alignment = _open(app)
    if not alignment.lines:
        return
    lines, at = CORRECTIONS[form.text("how")](alignment.lines, desk.at)
    if lines != alignment.lines:
        desk.earlier.append((alignment.lines, desk.at))
    alignment.lines, desk.at = lines, min(at, len(lines) - 1)


@action
async def undo(app: App, form: FormData) -> None:
    desk, alignment = _open(app)
    if desk.earlier:
        alignment.lines, desk.at = desk.earlier.pop()


@action
async def cancel(app: App, form: FormData) -> None:
    app.workspace.state(Desk).alignment = None


@action
async def ask_to_confirm(app: App, form: FormData) -> None:
    _, alignment = _open(app)
    app.show(views.confirmation(alignment, await aligning.count_flawed(alignment)))


@action
async def confirm(app: App, form: FormData) -> None:
    workspace = app.workspace
    desk, alignment = _open(app)
    adopted = await aligning.confirm_alignment(
        workspace.project, alignment, trust_doubtful=form.flag("trust")
    )
    desk.alignment = None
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
