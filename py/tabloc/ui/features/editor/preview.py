"""The selected text in its document. The frame is filled by static/js/preview.js."""

import htpy as h

from tabloc.errors import TablocError
from tabloc.formats.registry import format_by_id
from tabloc.model.locales import locale_name
from tabloc.store.files import FileRecord
from tabloc.ui.components import button
from tabloc.ui.components.runs import direction_of
from tabloc.ui.core.app import App
from tabloc.ui.core.handlers import FormData, action, query, region
from tabloc.ui.core.panel import selected_row
from tabloc.ui.features.editor.grid import reveal

_OPEN = "preview open"
"""It starts closed, as it takes a third of the rows' room."""


async def _shown_file(app: App) -> FileRecord | None:
    """The selected text's, or else the one whose texts are all that the grid shows."""
    workspace = app.workspace
    sources = workspace.sources
    if not any(format_by_id(source.format).preview for source in sources):
        return None
    if row := await selected_row(app):
        sources = [source for source in sources if source.path == row.block.path]
    elif workspace.filter.file:
        sources = [source for source in sources if source.id == workspace.filter.file]
    return sources[0] if len(sources) == 1 and format_by_id(sources[0].format).preview else None


@region
async def pane(app: App) -> h.Node:
    workspace = app.workspace
    file = await _shown_file(app)
    if file is None:
        return None
    locale, is_open = workspace.filter.locale or file.locale, bool(app.tab.get(_OPEN))
    toggle = button(
        "Hide preview" if is_open else "Show preview", "preview.toggle", kind="quiet small"
    )
    return h.section(".preview", id="preview", aria_label="Preview")[
        h.header[h.span(".hint")[h.bdi[file.path], f" in {locale_name(locale)}"], toggle],
        is_open
        and h.tl_preview(
            id="preview-frame",
            project=workspace.id,
            file=file.id,
            locale=locale,
            revision=str(workspace.project.database.revision),
            row=workspace.selected,
            data_keep=True,
        ),
    ]


@action
async def toggle(app: App, form: FormData) -> None:
    app.tab.set(_OPEN, None if app.tab.get(_OPEN) else True)


@query
async def page(app: App, form: FormData) -> object:
    from tabloc.preview.page import preview  # Most projects never need its parsers.

    workspace, locale = app.workspaces.get(form.text("project")), form.text("locale")
    if workspace is None:
        return None
    try:
        shown = await preview(workspace.project, form.number("file") or 0, locale)
    except TablocError as error:
        return {"html": str(h.aside[str(error)]), "css": "", "body_class": "", "lang": "en"}
    return {**shown._asdict(), "lang": locale, "dir": direction_of(locale)}


@action
async def go_to(app: App, form: FormData) -> None:
    await reveal(app, form["row"])
