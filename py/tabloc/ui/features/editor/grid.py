"""The rows that the page's virtual list asks for. Its other half is static/js/grid/."""

from dataclasses import dataclass, replace

import htpy as h

from tabloc.model.locales import locale_name
from tabloc.model.states import State
from tabloc.project.editing.rows import load_rows, problem_rows
from tabloc.project.editing.sentences import count_sentences
from tabloc.store.findings import open_findings
from tabloc.ui.components import button, empty_state, slot
from tabloc.ui.core.app import App
from tabloc.ui.core.handlers import FormData, action, query, region
from tabloc.ui.core.panel import Caret
from tabloc.ui.core.states import only_texts
from tabloc.ui.core.words import counted
from tabloc.ui.core.workspace import Workspace, done_and_total
from tabloc.ui.features.editor.grid_row import RowContext, row_version, row_view

PAGE_ROWS = 100_000
"""Browsers cap an element's height, Firefox at under 18 million pixels."""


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
        return empty_state(
            "No texts match", None, button("Show all", "texts.set_filter", only_texts())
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
    return [table, slot("editing.offer"), _foot()]


def _foot() -> h.Element:
    return h.div(".grid-foot")[
        h.div(id="editor-tools", data_keep=True),
        slot("grid.progress"),
        button("Next problem", kind="small quiet", title="F8", data_command="next-problem"),
        button("Details", kind="small quiet panel-toggle", title="Alt+P", data_command="panel"),
        button("?", "shortcuts.show", kind="small", aria_label="Keyboard shortcuts"),
    ]


@region
async def progress(app: App) -> h.Node:
    workspace = app.workspace
    locale, file = workspace.filter.locale, workspace.filter.file
    if not locale:
        return None
    counts = await workspace.counts(locale, file)
    confirmed, total = await workspace.once(count_sentences, locale, file)
    texts = f"{counts[State.CONFIRMED]:,} of {counted(done_and_total(counts)[1], 'text')}"
    sentences = f", {confirmed:,} of {counted(total, 'sentence')}" * bool(total)
    return h.span(".hint.grid-progress")[f"Confirmed: {texts}{sentences}"]


@query
async def window(app: App, form: FormData) -> object:
    """The rows from `start` to `end`, and the `pinned` one. HTML comes only where it is news."""
    workspace = app.workspaces.get(form.text("project"))
    if workspace is None:
        return None
    locale, everything = workspace.filter.locale, await workspace.rows()
    paging = workspace.state(Paging)
    if paging.page * PAGE_ROWS >= len(everything):
        paging.page = 0
    name = _view_name(workspace)
    ids = everything[paging.page * PAGE_ROWS : (paging.page + 1) * PAGE_ROWS]
    places = {ids[index]: index for index in range(form["start"], min(form["end"], len(ids)))}
    for pinned in (form.number("pinned"), workspace.selected):
        if pinned is not None and pinned not in places and pinned in ids:
            places[pinned] = ids.index(pinned)
    locales = {source.path: source.locale for source in workspace.sources}
    loaded = await load_rows(workspace.project, locale, list(places))
    async with workspace.project.reading():
        findings = open_findings(workspace.project.database, locale, list(places))
    rows = []
    for row in loaded:
        source_locale = locales.get(row.block.path, workspace.settings.source_locale)
        found = tuple(findings.get(row.id, ()))
        context = RowContext(workspace.id, source_locale, len(locales) > 1, found)
        version = row_version(row, context)
        html = None if form["have"].get(str(row.id)) == version else str(row_view(row, context))
        rows.append({"id": row.id, "index": places[row.id], "version": version, "html": html})
    news = {"view": name, "locale": locale, "count": len(ids), "selected": workspace.selected}
    return news | {"rows": rows}


@query
async def select(app: App, form: FormData) -> None:
    app.workspace.selected = form.number("row")
    app.workspace.state(Caret).sentence = form.number("sentence") or 0
    await app.painter.paint()


async def reveal(app: App, row: int) -> None:
    """Put the caret in a row, if the filter shows it."""
    workspace = app.workspace
    rows = await workspace.rows()
    if row in rows:
        workspace.state(Paging).page, index = divmod(rows.index(row), PAGE_ROWS)
        workspace.selected, workspace.state(Caret).sentence = row, 0
        app.host.push("reveal", index)


@action
async def next_problem(app: App, form: FormData) -> None:
    """Among the rows that the filter shows, going round at the end."""
    workspace = app.workspace
    wanted, rows = workspace.filter, await workspace.rows()
    problems = await problem_rows(workspace.project, wanted.locale, wanted.file)
    ordered = rows[::-1] if form.flag("back") else rows
    start = ordered.index(workspace.selected) + 1 if workspace.selected in ordered else 0
    found = next((row for row in ordered[start:] + ordered[:start] if row in problems), None)
    if found is None:
        app.toast("No problems in these texts.", "success")
    else:
        await reveal(app, found)
