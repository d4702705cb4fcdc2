"""Giving the files back, with an account of what is not in them."""

from collections.abc import Collection, Sequence
from pathlib import PurePosixPath

import htpy as h

from tabloc.errors import TablocError
from tabloc.project.exporting.files import Export, export_files, zipped
from tabloc.ui.components import button, dialog, field, listed, select
from tabloc.ui.components.pickers import locale_options, source_select
from tabloc.ui.core.app import App
from tabloc.ui.core.handlers import FormData, action
from tabloc.ui.core.states import only_texts
from tabloc.ui.core.words import counted, file_name
from tabloc.ui.core.workspace import Workspace
from tabloc.ui.features.files.export_remarks import export_remarks
from tabloc.ui.features.frame.shell import report

_MOST_SHOWN = 100


@action
async def everything(app: App, form: FormData) -> None:
    await _download(app)


@action
async def choose(app: App, form: FormData) -> None:
    workspace = app.workspace
    locales = [("", "All languages"), *locale_options(workspace.settings.locales)]
    body = [
        field("File", source_select(workspace.sources, workspace.filter.file)),
        field("Language", select("locale", locales, workspace.filter.locale)),
        h.p(".hint")["One file comes as itself, and several as a zip."],
    ]
    app.show(dialog("Export some files", body, action="download.some", submit="Export"))


@action
async def some(app: App, form: FormData) -> None:
    file = form.number("file")
    await _download(app, [file] if file else [], form.text("locale").split())
    app.close_dialog()


async def _download(app: App, files: Collection[int] = (), locales: Collection[str] = ()) -> None:
    workspace = app.workspace
    exports = await export_files(workspace.project, files, locales)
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
    _account(app, workspace, title, exports)


def _account(app: App, workspace: Workspace, title: str, exports: Sequence[Export]) -> None:
    remarks = list(export_remarks(exports))
    if not remarks:
        workspace.reports.pop("download", None)
        app.toast(title, "success")
        return
    body = [h.strong[title], listed(remarks, _MOST_SHOWN)]
    report(workspace, "download", body, _link_to_errors(exports), tone="warning")


def _link_to_errors(exports: Sequence[Export]) -> h.Node:
    for export in exports:
        if export.held_back:
            wanted = only_texts(finding="error", locale=export.held_back[0][0])
            return button("Show errors", "texts.set_filter", wanted, kind="small")
    return None
