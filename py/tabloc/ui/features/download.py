"""Giving the files back, with an account of what is not in them."""

from collections.abc import Collection, Sequence
from pathlib import PurePosixPath

import htpy as h

from tabloc.errors import TablocError
from tabloc.model.locales import locale_name
from tabloc.project.exporting import Export, export_files, zipped
from tabloc.ui.app import App
from tabloc.ui.components import dialog, field, select
from tabloc.ui.features.frame import report
from tabloc.ui.handlers import Form, action
from tabloc.ui.words import counted, file_name
from tabloc.ui.workspace import Workspace

_MOST_SHOWN = 100


@action
async def everything(app: App, form: Form) -> None:
    await _download(app)


@action
async def choose(app: App, form: Form) -> None:
    workspace = app.workspace
    files = [("", "All files"), *((source.id, source.path) for source in workspace.sources)]
    locales = [("", "All languages"), *((c, locale_name(c)) for c in workspace.settings.locales)]
    body = [
        field("File", select("file", files, workspace.filter.file or "")),
        field("Language", select("locale", locales, workspace.filter.locale)),
        h.p(".hint")["One file comes as itself, and several as a zip."],
    ]
    app.show(dialog("Export some files", body, action="download.some", submit="Export"))


@action
async def some(app: App, form: Form) -> None:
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
    remarks = [
        (export.path, remark)
        for export in sorted(exports, key=lambda export: not export.problem)
        for remark in (
            [f"not written. {export.problem}"]
            if export.problem
            else filter(None, [export.summary, *export.notices])
        )
    ]
    if not remarks:
        workspace.reports.pop("download", None)
        app.toast(title, "success")
        return
    items = [h.li[h.bdi[path], ": ", remark] for path, remark in remarks[:_MOST_SHOWN]]
    if len(remarks) > _MOST_SHOWN:
        items.append(h.li[f"and {len(remarks) - _MOST_SHOWN:,} more"])
    report(workspace, "download", [h.strong[title], h.ul[items]], tone="warning")
