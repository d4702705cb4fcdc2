"""Figures and dates that the target spells differently: the notice, and respelling them."""

from dataclasses import replace

import htpy as h

from tabloc.model.figures import ReadAs
from tabloc.model.locales import locale_name
from tabloc.model.states import State
from tabloc.project.editing.rows import find_rows
from tabloc.ui.components import button, dialog, field, notice, select
from tabloc.ui.core.app import App
from tabloc.ui.core.handlers import FormData, action, region
from tabloc.ui.core.words import counted
from tabloc.ui.core.workspace import Workspace

_ONE_BY_ONE = ("", "I will choose for each")
_DATES = [
    _ONE_BY_ONE,
    (ReadAs.DAY_FIRST.value, "Day first: 3 April"),
    (ReadAs.MONTH_FIRST.value, "Month first: 4 March"),
]
_NUMBERS = [
    _ONE_BY_ONE,
    (ReadAs.DECIMAL.value, "Quantities: respell them"),
    (ReadAs.LABEL.value, "Clause numbers or versions: keep them"),
]


async def _listed(workspace: Workspace) -> list[int]:
    wanted = replace(workspace.filter, states=frozenset({State.FIGURE}), finding="")
    return await find_rows(workspace.project, wanted)


@region
async def left(app: App) -> h.Node:
    wanted = app.workspace.filter
    if not (count := (await app.workspace.counts(wanted.locale, wanted.file))[State.FIGURE]):
        return None
    said = "1 figure or date is" if count == 1 else f"{count:,} figures or dates are"
    only_these = {"state": State.FIGURE, "query": "", "finding": ""}
    return notice(
        f"{said} not yet in {locale_name(wanted.locale)} spelling.",
        wanted.states != {State.FIGURE}
        and button(
            "Show it" if count == 1 else "Show them", "texts.set_filter", only_these, kind="small"
        ),
        button("Respell all…", "figures.ask", kind="small"),
    )


@action
async def ask(app: App, form: FormData) -> None:
    workspace = app.workspace
    if not (rows := await _listed(workspace)):
        return app.toast("No figure or date matches the search.")
    body = [
        h.p[
            f"{counted(len(rows), 'text')} to write as {locale_name(workspace.filter.locale)} does."
            " No value or currency is converted, and nothing is sent. You can undo it."
        ],
        field("Dates such as 03/04/2026", select("dates", _DATES)),
        field("Numbers such as 1.2", select("numbers", _NUMBERS)),
    ]
    return app.show(
        dialog("Respell figures and dates", body, action="figures.respell", submit="Respell")
    )


@action
async def respell(app: App, form: FormData) -> None:
    from tabloc.project.editing.figures import respell_figures  # Slow to import.

    workspace = app.workspace
    read_as = {ReadAs(chosen) for name in ("dates", "numbers") if (chosen := form.text(name))}
    rows = await _listed(workspace)
    count = await respell_figures(workspace.project, workspace.filter.locale, rows, read_as)
    workspace.relist()
    app.close_dialog()
    said = f"Respelled {counted(count, 'text')}."
    if in_doubt := len(rows) - count:
        app.toast(f"{said} Left {in_doubt:,} for you to choose.", "warning")
    else:
        app.toast(said, "success")


@action
async def choose(app: App, form: FormData) -> None:
    from tabloc.project.editing.figures import choose_spelling  # Slow to import.

    await choose_spelling(app.workspace.project, form["locale"], form["row"], form["offer"])
