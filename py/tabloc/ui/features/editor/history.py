"""The side panel's notes, source changes and history of a text."""

import time
from collections.abc import Sequence

import htpy as h

from tabloc.model.targets import Maker, Status, Target, came_from_file
from tabloc.project.editing.edits import restore as restore_version
from tabloc.project.editing.notes import own_note, set_own_note
from tabloc.project.editing.rows import Row
from tabloc.project.editing.undo import UNDO
from tabloc.store.sqlite import HistoryEntry
from tabloc.ui.components import button, dialog, field, runs_view
from tabloc.ui.components.diff import diff_view
from tabloc.ui.core.app import App
from tabloc.ui.core.handlers import FormData, action, region
from tabloc.ui.core.panel import item, section, selected_row, source_locale_of

_MOST_VERSIONS = 30


@region
async def changes(app: App) -> h.Node:
    row, project = await selected_row(app), app.workspace.project
    if row is None:
        return h.p(".hint.panel-hint")["Select a text to see its notes, matches and history."]
    if row.target is None or row.target.source == row.block.hash:
        return None
    async with project.reading():
        old = project.blocks.past_source(row.id, row.target.source)
    if old is None:
        return section("Source changed", h.p(".hint")["The old source is not in this project."])
    return section("Source changed", diff_view(old, row.block.source, source_locale_of(app, row)))


@region
async def notes(app: App) -> h.Node:
    if (row := await selected_row(app)) is None:
        return None
    block, own = row.block, await own_note(app.workspace.project, row.block)
    return section(
        "Notes",
        h.p(".hint")[h.bdi[block.path], block.name and [" · ", h.bdi(".key")[block.name]]],
        block.note and h.p(".written-note", dir="auto")[block.note],
        own and item(h.p(".written-note", dir="auto")[own], "Your note"),
        aside=button("Edit note" if own else "Add a note", "history.ask_for_note", kind="link"),
    )


@action
async def ask_for_note(app: App, form: FormData) -> None:
    if row := await selected_row(app):
        own = await own_note(app.workspace.project, row.block)
        text = h.textarea(".input", name="note", rows=4, dir="auto")[own]
        body = field("Your note", text, "It stays in this project, and goes to no provider.")
        app.show(dialog("Note", body, action="history.save_note", args={"row": row.id}))


@action
async def save_note(app: App, form: FormData) -> None:
    await set_own_note(app.workspace.project, form["row"], form.text("note"))
    app.close_dialog()


@region
async def edits(app: App) -> h.Node:
    row, project = await selected_row(app), app.workspace.project
    if row is None or not row.locale:
        return None
    async with project.reading():
        versions = _versions(project.store.history(row.id, row.locale))
    if not versions:
        return None
    return section("History", [_version_view(row, entry) for entry in versions[:_MOST_VERSIONS]])


def _versions(entries: Sequence[HistoryEntry]) -> list[HistoryEntry]:
    """Newest first, without the entries that changed only a flag or were part of an undo."""
    kept: list[HistoryEntry] = []
    for entry in reversed(entries):
        if entry.producer == UNDO and kept and kept[-1].producer == UNDO and not kept[-1].target:
            kept.pop()
        if not kept or _essence(kept[-1].target) != _essence(entry.target):
            kept.append(entry)
    return kept[::-1]


def _essence(target: Target | None) -> object:
    return target and (target.runs, target.origin.maker, target.status)


def _author(target: Target | None) -> str:
    if target is None:
        return "Removed"
    if target.origin.maker is Maker.MACHINE:
        return target.origin.name or target.provider or "Machine"
    if not target.by_person:
        return target.origin.maker.capitalize()
    if came_from_file(target):
        return "From the file"
    return {Status.CONFIRMED: "Confirmed", Status.DRAFT: "Draft"}.get(target.status, "Edited")


def _version_view(row: Row, entry: HistoryEntry) -> h.Element:
    target, now = entry.target, row.target.runs if row.target else ()
    details = f"{_author(target)} · {time.strftime('%d %b, %H:%M', time.localtime(entry.time))}"
    if target is None:
        return item(None, details)
    if target.runs == now or target.origin.maker is Maker.PSEUDO:
        return item(runs_view(target.runs, row.locale), details)
    args = {"row": row.id, "locale": row.locale, "number": entry.number}
    bring_back = button("Restore", "history.restore", args, kind="small")
    return item(runs_view(target.runs, row.locale), details, bring_back)


@action
async def restore(app: App, form: FormData) -> None:
    await restore_version(app.workspace.project, form["locale"], form["row"], form["number"])
