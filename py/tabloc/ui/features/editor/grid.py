"""The rows that the page's virtual list asks for. Its other half is static/js/grid/."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace

import htpy as h

from tabloc.errors import TablocError
from tabloc.memory.paragraphs import sentence_pairs_of
from tabloc.model.locales import is_rtl, locale_name
from tabloc.model.states import State
from tabloc.project.editing.comments import comments_on
from tabloc.project.editing.rows import Row, find_rows, load_rows, problem_rows
from tabloc.project.editing.sentences import count_sentences
from tabloc.store.findings import open_findings
from tabloc.store.grid import RowFilter, key_kinds
from tabloc.store.numbering import row_numbered, segment_numbers
from tabloc.ui.components import button, dialog, empty_state, field, slot, text_input
from tabloc.ui.core.app import App
from tabloc.ui.core.handlers import FormData, action, query, region
from tabloc.ui.core.panel import Caret
from tabloc.ui.core.states import only_texts
from tabloc.ui.core.words import counted
from tabloc.ui.core.workspace import Workspace, completion_of
from tabloc.ui.features.editor.best_matches import BestMatches
from tabloc.ui.features.editor.grid_row import RowContext, row_version, row_view

PAGE_ROWS = 100_000
"""Browsers cap an element's height, Firefox at under 18 million pixels."""

_SEGMENT = re.compile(r"#?(\d{1,9})(?:[.,](\d{1,4}))?")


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
    async with workspace.project.reading():
        keys = key_kinds(workspace.project.database, workspace.filter.file)
    news = workspace.project.database.revision, workspace.state(BestMatches).edition
    headings = (
        min(keys, default="No."),
        locale_name(sources.pop()) if len(sources) == 1 else "Source",
        locale_name(locale) if locale else "No target language",
        "State",
    )
    table = h.div(
        class_=["grid", {"keyed": bool(keys)}],
        id="grid",
        role="table",
        aria_label="Texts",
    )[
        h.div(
            class_=["grid-head", {"to-rtl": bool(locale) and is_rtl(locale)}],
            role="row",
            aria_rowindex=1,
        )[(h.div(role="columnheader")[heading] for heading in headings)],
        h.tl_grid(
            id="grid-rows",
            role="rowgroup",
            project=workspace.id,
            view=_view_name(workspace),
            revision=f"{news} {workspace.listing} {locale}",
            data_keep=True,
        ),
    ]
    return [table, slot("editing.offer"), _foot()]


def _foot() -> h.Element:
    return h.div(".grid-foot")[
        h.div(id="editor-tools", data_keep=True),
        slot("grid.progress"),
        button("Go to", "grid.ask_for_number", kind="small quiet", title="Ctrl+G"),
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
    texts = f"{counts[State.CONFIRMED]:,} of {counted(completion_of(counts).total, 'text')}"
    sentences = f", {confirmed:,} of {counted(total, 'sentence')}" * bool(total)
    return h.span(".hint.grid-progress")[f"Confirmed: {texts}{sentences}"]


async def _with_contexts(
    app: App, workspace: Workspace, rows: Sequence[Row], above: Mapping[int, int]
) -> list[tuple[Row, RowContext]]:
    """`above` has the row that stands over each in the list."""
    project, ids = workspace.project, [row.id for row in rows]
    locales = {source.path: source.locale for source in workspace.sources}
    paths = {row.id: row.block.path for row in rows}
    async with project.reading():
        findings = open_findings(project.database, rows[0].locale, ids) if rows else {}
        numbers, comments = segment_numbers(project.database, ids), comments_on(project, rows)
        if len(locales) > 1:
            others = project.blocks.at_rows([row for row in above.values() if row not in paths])
            paths |= {stored.row: stored.block.path for stored in others}
    best = workspace.state(BestMatches).of_rows(app, workspace, rows, locales)

    def context(row: Row) -> RowContext:
        return RowContext(
            workspace.id,
            locales.get(row.block.path, workspace.settings.source_locale),
            numbers.get(row.id, 0),
            len(locales) > 1 and paths.get(above.get(row.id, 0)) != row.block.path,
            tuple(findings.get(row.id, ())),
            tuple(comments.get(row.id, ())),
            best.get(row.id, ()),
        )

    return [(row, context(row)) for row in rows]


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
    loaded = await load_rows(workspace.project, locale, list(places))
    above = {row: ids[index - 1] for row, index in places.items() if index}
    rows = []
    for row, context in await _with_contexts(app, workspace, loaded, above):
        version = row_version(row, context)
        html = None if form["have"].get(str(row.id)) == version else str(row_view(row, context))
        rows.append({"id": row.id, "index": places[row.id], "version": version, "html": html})
    if rows:
        app.painter.has_sent_rows.set()
    news = {"view": name, "locale": locale, "count": len(ids), "selected": workspace.selected}
    return news | {"rows": rows}


@query
async def select(app: App, form: FormData) -> None:
    app.workspace.selected = form.number("row")
    app.workspace.state(Caret).sentence = form.number("sentence") or 0
    await app.painter.paint()


async def reveal(app: App, row: int, sentence: int = 0) -> None:
    """Put the caret in a row, if the filter shows it."""
    workspace = app.workspace
    rows = await workspace.rows()
    if row in rows:
        workspace.state(Paging).page, index = divmod(rows.index(row), PAGE_ROWS)
        workspace.selected, workspace.state(Caret).sentence = row, sentence
        app.host.push("reveal", {"index": index, "field": sentence})


@action
async def ask_for_number(app: App, form: FormData) -> None:
    number = text_input("number", inputmode="decimal", required=True)
    body = field("Number", number, "Such as 12, or 12.3 for its third sentence.")
    app.show(dialog("Go to", body, action="grid.go_to", submit="Go"))


@action
async def go_to(app: App, form: FormData) -> None:
    """A filter that hides the text is cleared."""
    workspace, project = app.workspace, app.workspace.project
    if not (typed := _SEGMENT.fullmatch(form.text("number"))):
        raise TablocError("Type a number, such as 12 or 12.3.")
    async with project.reading():
        row = row_numbered(project.database, int(typed[1]))
    if row is None:
        raise TablocError(f"No text has the number {int(typed[1])}.")
    if row not in await workspace.rows():
        everything = RowFilter(workspace.filter.locale)
        if row not in await find_rows(project, everything):
            raise TablocError("That text is not translated into this language.")
        workspace.set_filter(**asdict(everything))
        workspace.relist()
    (found,) = await load_rows(project, workspace.filter.locale, [row])
    sentence = min(int(typed[2] or 1), len(sentence_pairs_of(found))) - 1
    app.close_dialog()
    await reveal(app, row, max(sentence, 0))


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
