"""Erasing the texts of removed files for good."""

import htpy as h

from tabloc.project.erasing import erase_removed
from tabloc.ui.components import dialog
from tabloc.ui.core.app import App
from tabloc.ui.core.handlers import FormData, action
from tabloc.ui.features.repository.last_read import keep_read


@action
async def show(app: App, form: FormData) -> None:
    body = [
        h.p[
            "The project keeps the texts of files that you removed, so that adding one again costs"
            " nothing. This erases them from this browser, and cannot be undone."
        ],
        h.p["Texts that another file still has keep their results, and the Journal its costs."],
    ]
    title = "Erase removed files' texts?"
    app.show(dialog(title, body, action="erasing.erase", submit="Erase", kind="danger"))


@action
async def erase(app: App, form: FormData) -> None:
    await erase_removed(app.workspace.project)
    await keep_read(app, app.workspace, None)  # Its report may name them.
    app.workspace.relist()
    app.close_dialog()
    app.toast("The texts of removed files are erased.", "success")
