"""The rows that the page's virtual list asks for. Its other half is static/js/grid/."""

from dataclasses import dataclass, replace

import htpy as h

from tabloc.model.locales import locale_name
from tabloc.project.rows import load_rows
from tabloc.ui import registry
from tabloc.ui.app import App
from tabloc.ui.components import button, empty_state
from tabloc.ui.grid_row import RowContext, row_version, row_view
from tabloc.ui.handlers import Form, query, region
from tabloc.ui.workspace import Workspace

PAGE_ROWS = 100_000
"""Browsers cap an element's height, Firefox at under 18 million pixels."""

_KEYS = (("Enter", "save"), ("Ctrl+Enter", "confirm"), ("Ctrl+,", "placeholder"), ("Esc", "cancel"))


@dataclass(slots=True)
class Paging:
    page: int = 0


def _view_name(workspace: Workspace) -> str:
    """Changes when the grid should start again from its top. Another language keeps its place."""
    wanted = replace(workspace.filter, locale="")
    return str(hash((workspace.id, wanted, workspace.state(Paging).page)))


@region
async def view(app: App) -> h.Node:
    workspace = app.workspace
    locale = workspace.filter.locale
    if not workspace.sources:
        return empty_state("No source files", "Drop some anywhere on this page.")
    if not await workspace.rows():
        everything = {"query": "", "state": "", "file": ""}
        return empty_state(
            "No texts match", None, button("Show all", "texts.set_filter", everything)
        )
    sources = {source.locale for source in workspace.sources}
    headings = (
        "Key",
        locale_name(sources.pop()) if len(sources) == 1 else "Source",
        locale_name(locale) if locale else "No target language",
        "State",
    )
    table = h.div(".grid", id="grid", role="table", aria_label="Texts")[
        h.div(".grid-head", role="row", aria_rowindex=1)[
            (h.div(role="columnheader")[heading] for heading in headings)
        ],
        h.tl_grid(
            id="grid-rows",
            role="rowgroup",
            project=workspace.id,
            view=_view_name(workspace),
            revision=f"{workspace.project.database.revision} {workspace.listing} {locale}",
            data_keep=True,
        ),
    ]
    keys = (h.span[h.kbd[key], " ", effect] for key, effect in _KEYS)
    tools = h.div(id="editor-tools", data_keep=True)
    return [table, h.div(".grid-foot")[tools, h.div(".hint.grid-keys")[keys]]]


@query
async def window(app: App, form: Form) -> object:
    """The rows from `start` to `end`, and the `pinned` one. HTML comes only where it is news."""
    workspace = app.workspaces.get(form.text("project"))
    if workspace is None:
        return None
    name, locale, pinned = _view_name(workspace), workspace.filter.locale, form.number("pinned")
    everything = await workspace.rows()
    paging = workspace.state(Paging)
    if paging.page * PAGE_ROWS >= len(everything):
        paging.page = 0
    ids = everything[paging.page * PAGE_ROWS : (paging.page + 1) * PAGE_ROWS]
    places = {ids[index]: index for index in range(form["start"], min(form["end"], len(ids)))}
    if pinned is not None and pinned not in places and pinned in ids:
        places[pinned] = ids.index(pinned)
    locales = {source.path: source.locale for source in workspace.sources}
    rows = []
    for row in await load_rows(workspace.project, locale, list(places)):
        source_locale = locales.get(row.block.path, workspace.settings.source_locale)
        context = RowContext(workspace.id, source_locale, len(locales) > 1)
        version = row_version(row, context)
        html = None if form["have"].get(str(row.id)) == version else str(row_view(row, context))
        rows.append({"id": row.id, "index": places[row.id], "version": version, "html": html})
    return {"view": name, "locale": locale, "count": len(ids), "rows": rows}


@query
async def select(app: App, form: Form) -> None:
    app.workspace.selected = form.number("row")
    if registry.PANELS:
        await app.painter.paint()
