"""Bulk actions on the filtered texts: confirm, translate and exclude."""

from collections import Counter

import htpy as h

from tabloc.errors import TablocError
from tabloc.model.locales import locale_name
from tabloc.model.states import State
from tabloc.project.editing.edits import clear_rows, confirm_rows, set_excluded
from tabloc.project.editing.rows import find_rows, row_states, rows_by_machine
from tabloc.project.runs.selection import Selection, chosen_provider
from tabloc.store.grid import RowFilter
from tabloc.ui.components import checkbox, dialog
from tabloc.ui.core.app import App
from tabloc.ui.core.handlers import FormData, action
from tabloc.ui.core.states import STATE_STYLES
from tabloc.ui.core.words import counted
from tabloc.ui.core.workspace import Workspace
from tabloc.ui.features.runs import plan

_READY = (State.MACHINE, State.MEMORY, State.HUMAN)
_IN_DOUBT = (State.STALE, State.REVIEW, State.DRAFT, State.PARTIAL, State.COPIED)
_UNTRANSLATED = (State.MISSING, State.FAILED, State.PSEUDO)


def shown_locale(workspace: Workspace) -> str:
    if not workspace.filter.locale:
        raise TablocError("Choose at least one target language first.")
    return workspace.filter.locale


async def _states(workspace: Workspace) -> dict[int, State]:
    return await row_states(workspace.project, shown_locale(workspace), await workspace.rows())


def _listed(counts: Counter[State], states: tuple[State, ...]) -> str:
    return ", ".join(f"{counts[s]:,} {STATE_STYLES[s].label.lower()}" for s in states if counts[s])


@action
async def ask_to_confirm(app: App, form: FormData) -> None:
    workspace = app.workspace
    counts = Counter((await _states(workspace)).values())
    ready, in_doubt = _listed(counts, _READY), _listed(counts, _IN_DOUBT)
    if not (ready or in_doubt):
        return app.toast("None of these texts has a translation to confirm.")
    body = [
        h.p[
            f"Of the {locale_name(workspace.filter.locale)} texts in the list: {ready}. "
            if ready
            else None,
            "A confirmed text is yours: no run replaces it, and it enters the memory.",
        ],
        in_doubt
        and checkbox("in_doubt", f"Confirm those in doubt too: {in_doubt}", checked=not ready),
    ]
    return app.show(dialog("Confirm all", body, action="bulk.confirm", submit="Confirm"))


@action
async def confirm(app: App, form: FormData) -> None:
    workspace = app.workspace
    wanted = _READY + _IN_DOUBT if form.flag("in_doubt") else _READY
    rows = [row for row, state in (await _states(workspace)).items() if state in wanted]
    await _confirm(app, rows)
    app.close_dialog()


async def _confirm(app: App, rows: list[int]) -> None:
    workspace = app.workspace
    count = await confirm_rows(workspace.project, workspace.filter.locale, rows)
    workspace.relist()
    said = f"Confirmed {counted(count, 'text')}."
    if left := len(rows) - count:
        app.toast(f"{said} Left {left:,} broken or unfinished.", "warning")
    else:
        app.toast(said, "success")


@action
async def translate_missing(app: App, form: FormData) -> None:
    states = await _states(app.workspace)
    if not (rows := [row for row, state in states.items() if state in _UNTRANSLATED]):
        return app.toast("None of these texts lacks a translation.")
    return await plan.propose(app, Selection([app.workspace.filter.locale], rows=rows))


@action
async def retranslate(app: App, form: FormData) -> None:
    workspace = app.workspace
    locale = shown_locale(workspace)
    if not (rows := await rows_by_machine(workspace.project, locale, await workspace.rows())):
        return app.toast("None of these is a machine's text, and a person's is never replaced.")
    return await plan.propose(app, Selection([locale], rows=rows, again=True), ask=True)


@action
async def translate_row(app: App, form: FormData) -> None:
    """A missing text may be served by a saved result. One that is there is asked for again."""
    locale, rows = form["locale"], [form["row"]]
    again = bool(await rows_by_machine(app.workspace.project, locale, rows))
    await plan.propose(app, Selection([locale], rows=rows, again=again))


@action
async def exclude(app: App, form: FormData) -> None:
    workspace, excluded = app.workspace, form.flag("excluded")
    rows = await workspace.rows()
    await set_excluded(workspace.project, rows, excluded=excluded)
    verb = "Excluded" if excluded else "Included"
    app.toast(f"{verb} {counted(len(rows), 'text')}, in every language.")


async def _copied(workspace: Workspace) -> list[int]:
    wanted = RowFilter(workspace.filter.locale, workspace.filter.file, frozenset({State.COPIED}))
    return await find_rows(workspace.project, wanted)


@action
async def accept_copied(app: App, form: FormData) -> None:
    await _confirm(app, await _copied(app.workspace))


@action
async def translate_copied(app: App, form: FormData) -> None:
    workspace = app.workspace
    chosen_provider(workspace.project, workspace.filter.locale)  # Or nothing is to be cleared.
    locale, rows = workspace.filter.locale, await _copied(workspace)
    await clear_rows(workspace.project, locale, rows)
    await plan.propose(app, Selection([locale], rows=rows))
