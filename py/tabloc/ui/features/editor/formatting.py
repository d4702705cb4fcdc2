"""A person's own bold and italics, and the dialog that changes where links lead."""

import htpy as h

from tabloc.errors import TablocError
from tabloc.model.runs import runs_to_json
from tabloc.project.editing.formatting import change_addresses, emphases, links_of
from tabloc.project.editing.rows import rows_at
from tabloc.ui.components import dialog, field, text_input
from tabloc.ui.core.app import App
from tabloc.ui.core.handlers import FormData, action, query
from tabloc.ui.core.panel import selected_row


@query
async def emphasis(app: App, form: FormData) -> object:
    """The pair of codes for bold or italics in a row. static/js/grid/emphasis.js puts them in."""
    project, locale = app.workspaces[form.text("project")].project, form["locale"]
    async with project.reading():
        for row in rows_at(project, locale, [form["row"]]):
            source = project.files.at(row.block.path)
            if pair := source and emphases(row.block, source.format, locale).get(form["kind"]):
                return runs_to_json(pair)
    raise TablocError("Bold and italics cannot be added here: the file would show their marks.")


@action
async def show_links(app: App, form: FormData) -> None:
    row = await selected_row(app)
    if not (row and row.target and (links := links_of(row.target.runs))):
        raise TablocError(
            "This translation has no link with an address of its own. Word's links, and"
            " Markdown's references, keep the source's."
        )
    body = [
        field(link.words or "Link", text_input(f"address-{n}", link.address, dir="ltr"))
        for n, link in enumerate(links)
    ]
    hint = h.p(".hint")["The change is for this translation alone."]
    args = {"row": row.id, "locale": row.locale, "old": [link.address for link in links]}
    app.show(dialog("Link addresses", [body, hint], action="formatting.save_links", args=args))


@action
async def save_links(app: App, form: FormData) -> None:
    addresses = {old: form.text(f"address-{n}") for n, old in enumerate(form["old"])}
    await change_addresses(app.workspace.project, form["locale"], form["row"], addresses)
    app.close_dialog()
