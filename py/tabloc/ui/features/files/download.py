"""Giving the files back, with an account of what is not in them."""

from collections.abc import Sequence
from pathlib import PurePosixPath

import htpy as h

from tabloc.errors import TablocError
from tabloc.project.exporting.files import Export, export_files, zipped
from tabloc.project.exporting.leftovers import leftovers
from tabloc.ui.components import button, dialog, field, listed, select
from tabloc.ui.components.pickers import locale_options, source_select
from tabloc.ui.core.app import App
from tabloc.ui.core.handlers import FormData, action
from tabloc.ui.core.states import only_texts
from tabloc.ui.core.words import counted, file_name
from tabloc.ui.features.files.export_remarks import export_remarks
from tabloc.ui.features.files.prune_choice import prune_choice, prune_count
from tabloc.ui.features.frame.shell import report

_MOST_SHOWN = 100


@action
async def everything(app: App, form: FormData) -> None:
    await _download(app)


@action
async def choose(app: App, form: FormData) -> None:
    workspace = app.workspace
    file, locale = workspace.filter.file, workspace.filter.locale
    if "locale" in form.values:
        file, locale = form.number("file"), form.text("locale")
    locales = [("", "All languages"), *locale_options(workspace.settings.locales)]
    old = await leftovers(workspace.project, [file] if file else [], locale.split())
    body = [
        h.div(".field-pair", data_change="download.choose")[
            field("File", source_select(workspace.sources, file)),
            field("Language", select("locale", locales, locale)),
        ],
        prune_choice(old, checked=form.flag("prune") and bool(old), data_change="download.choose"),
        h.p(".hint")["One file comes as itself, and several as a zip."],
    ]
    app.show(dialog("Export some files", body, action="download.some", submit="Export"))


@action
async def some(app: App, form: FormData) -> None:
    await _download(app, form.number("file"), form.text("locale"), prune=form.flag("prune"))
    app.close_dialog()


async def _download(
    app: App, file: int | None = None, locale: str = "", *, prune: bool = False
) -> None:
    workspace, files, locales = app.workspace, [file] if file else [], locale.split()
    exports = await export_files(workspace.project, files, locales, prune=prune)
    if not exports:
        raise TablocError("There is nothing to download. Add a file and a target language first.")
    written = [export for export in exports if not export.problem]
    title = "No file could be written."
    if len(written) == 1:
        name = PurePosixPath(written[0].path).name
        app.download(name, written[0].data)
        title = f"Downloaded {name}."
    elif written:
        name = file_name(workspace.settings.name, ".zip")
        app.download(name, zipped(written))
        title = f"Downloaded {counted(len(written), 'file')} in {name}."
    remarks, actions = list(export_remarks(exports)), [_link_to_errors(exports)]
    if old := [] if prune else await leftovers(workspace.project, files, locales):
        remarks.append(f"Kept {prune_count(old)}.")
        again = {"file": file or "", "locale": locale, "prune": True}
        actions.append(button("Remove them…", "download.choose", again, kind="small"))
    if remarks:
        body = [h.strong[title], listed(remarks, _MOST_SHOWN)]
        report(workspace, "download", body, *actions, tone="warning")
    else:
        workspace.reports.pop("download", None)
        app.toast(title, "success")


def _link_to_errors(exports: Sequence[Export]) -> h.Node:
    for export in exports:
        if export.held_back:
            wanted = only_texts(finding="error", locale=export.held_back[0][0])
            return button("Show errors", "texts.set_filter", wanted, kind="small")
    return None
