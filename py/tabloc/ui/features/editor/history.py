"""The side panel's notes, source changes and history of a text."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

import htpy as h
from markupsafe import Markup

from tabloc.inline.segments import layout
from tabloc.model.blocks import Block
from tabloc.model.runs import Runs
from tabloc.model.targets import Maker, Status, Target, came_from_file
from tabloc.project.editing.edits import restore as restore_version
from tabloc.project.editing.rows import Row
from tabloc.project.editing.undo import UNDO
from tabloc.store.session import COMPLETION
from tabloc.store.sqlite import HistoryEntry
from tabloc.ui.components import button
from tabloc.ui.components.diff import diff_view
from tabloc.ui.components.runs import runs_view
from tabloc.ui.core.app import App
from tabloc.ui.core.handlers import FormData, action, region
from tabloc.ui.core.panel import item, section, selected_row, source_locale_of
from tabloc.ui.core.words import moment
from tabloc.ui.features.editor.row_marks import place_label

_VERSIONS_AT_FIRST = 10


@dataclass(slots=True)
class WholeHistory:
    row: int | None = None


@region
async def changes(app: App) -> h.Node:
    row, project = await selected_row(app), app.workspace.project
    if row is None:
        return h.p(".hint.panel-hint")[
            "Select a text to see its notes, comments, matches and history."
        ]
    if row.target is None or row.target.source == row.block.hash:
        return None
    async with project.reading():
        old = project.blocks.past_source(row.id, row.target.source)
    if old is None:
        return section("Source changed", h.p(".hint")["The old source is not in this project."])
    return section(
        "Source changed", diff_view(old, row.block.source, source_locale_of(app, row), row.block)
    )


@region
async def notes(app: App) -> h.Node:
    if (row := await selected_row(app)) is None:
        return None
    block = row.block
    key = place_label(block)
    return section(
        "Notes" if block.note else "Place",
        h.p(".hint")[h.bdi[block.path], key and [" · ", h.bdi(".key")[key]]],
        block.note and h.p(".written-note", dir="auto")[block.note],
    )


@region
async def edits(app: App) -> h.Node:
    row, project = await selected_row(app), app.workspace.project
    if row is None or not row.locale:
        return None
    async with project.reading():
        versions = _versions(project.store.history(row.id, row.locale))
    if not versions:
        return None
    is_unfolded = app.workspace.state(WholeHistory).row == row.id
    shown = versions if is_unfolded else versions[:_VERSIONS_AT_FIRST]
    everything = f"Show all {len(versions):,} versions"
    return section(
        "History",
        map(partial(_version_view, row), shown, _earlier_texts(versions)),
        len(shown) < len(versions)
        and button(everything, "history.show_all", {"row": row.id}, kind="small"),
    )


@action
async def show_all(app: App, form: FormData) -> None:
    app.workspace.state(WholeHistory).row = form.number("row")


def _earlier_texts(versions: Sequence[HistoryEntry]) -> list[Runs]:
    """What each version is compared with. Pseudo text is no earlier wording."""
    targets = (entry.target for entry in versions[1:])
    return [*(t.runs if t and t.origin.maker is not Maker.PSEUDO else () for t in targets), ()]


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


def _forms(row: Row, runs: Runs) -> dict[str, Runs]:
    """By label. A text without plurals has one, with none."""
    shape = layout(row.block.source, row.locale, runs, row.block.syntax)
    pairs = zip(shape.segments, shape.split(runs), strict=True)
    return {segment.label: text for segment, text in pairs if text}


@lru_cache(maxsize=256)
def _difference(
    old: Runs, new: Runs, locale: str, kind: str, shown: tuple[tuple[str, str], ...]
) -> Markup:
    """Cached, as each repaint asks for every version again."""
    return Markup(diff_view(old, new, locale, Block("", (), kind=kind, properties=dict(shown))))


def _change_view(row: Row, old: Runs, new: Runs) -> h.Node:
    """The forms that changed."""
    locale, before, after = row.locale, _forms(row, old), _forms(row, new)
    block, shown = row.block, tuple(row.block.properties.items())
    return [
        [
            label and h.div(".form-label")[label],
            _difference(was, now, locale, block.kind, shown)
            if old
            else runs_view(now, locale, block),
        ]
        for label in after | before
        if (was := before.get(label, ())) != (now := after.get(label, ()))
    ]


def _version_view(row: Row, entry: HistoryEntry, earlier: Runs) -> h.Element:
    target, now = entry.target, row.target.runs if row.target else ()
    author = "Completed by a run" if entry.producer == COMPLETION else _author(target)
    details = f"{author} · {moment(entry.time)}"
    if target is None:
        return item(None, details)
    change = _change_view(row, earlier, target.runs)
    if target.runs == now or target.origin.maker is Maker.PSEUDO:
        return item(change, details)
    args = {"row": row.id, "locale": row.locale, "number": entry.number}
    return item(change, details, button("Restore", "history.restore", args, kind="small"))


@action
async def restore(app: App, form: FormData) -> None:
    await restore_version(app.workspace.project, form["locale"], form["row"], form["number"])
