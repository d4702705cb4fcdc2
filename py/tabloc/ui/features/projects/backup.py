"""Backups: exporting and importing `.tabloc` files, and the reminder to do so."""

import time
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

import htpy as h

from tabloc.errors import StorageError
from tabloc.project.exporting.portable import SUFFIX, make_confidential, pack, unpack
from tabloc.ui.components import button, checkbox, dialog
from tabloc.ui.core.app import App
from tabloc.ui.core.handlers import FormData, action, region
from tabloc.ui.core.words import file_name
from tabloc.ui.features.projects import home, privacy, space

_REMIND_AFTER_SECONDS = 7 * 86400


@dataclass(slots=True)
class BackupReminder:
    is_due: bool | None = None
    """Worked out once, because the header is painted often."""


def _last_backup(project_id: str) -> str:
    return f"project {project_id} backup"


@action
async def export(app: App, form: FormData) -> None:
    workspace = app.workspace
    data = await pack(workspace.project, with_removed=form.flag("with_removed"))
    app.download(file_name(workspace.settings.name, SUFFIX), data)
    with suppress(StorageError):  # Storage may be full, which is when an export matters most.
        await app.host.projects.set_preference(_last_backup(workspace.id), str(time.time()))
    workspace.state(BackupReminder).is_due = False
    app.close_dialog()
    app.toast("Exported the project. It holds your texts, and no keys.", "success")


async def restore(app: App, path: str, data: bytes) -> None:
    """Always as a new project, so that an import cannot overwrite anything."""
    try:
        saved = await unpack(data)
    except StorageError as error:
        raise StorageError(f"{path}: {error}") from None
    with closing(saved):
        name = PurePosixPath(path).stem
        if await privacy.holds_for_new(app):
            make_confidential(saved)
        workspace = await home.create(app, name)
        project = workspace.project
        try:
            async with project.writing():
                project.database.restore(saved)
        except StorageError:
            await home.erase(app, workspace.id)
            raise
    async with project.writing():
        project.save_settings(replace(project.settings, name=project.settings.name or name))
    await app.go(app.route)  # A conversation has other screens.
    app.toast(f"Imported {path} as a new project.", "success")


@action
async def reconsider(app: App, form: FormData) -> None:
    """The browser has answered the page's request to keep its data."""
    for workspace in app.workspaces.values():
        workspace.state(BackupReminder).is_due = None


@region
async def reminder(app: App) -> h.Node:
    workspace, projects = app.workspace, app.host.projects
    state = workspace.state(BackupReminder)
    if state.is_due is None:
        last = float(await projects.preference(_last_backup(workspace.id)) or 0)
        is_old = time.time() - last > _REMIND_AFTER_SECONDS
        state.is_due = is_old and not (await projects.usage()).persistent
    return state.is_due and button(
        "Back up", "backup.show", kind="quiet small backup", symbol="alert", title=space.AT_RISK
    )


@action
async def show(app: App, form: FormData) -> None:
    usage = await app.host.projects.usage()
    body = [
        h.p[
            "One file holds the whole project: its files, translations, history, terms and saved"
            " results, but no keys. Drop it on Tabloc in another browser, or give it to ",
            h.code["tabloc translate --store"],
            ".",
        ],
        not app.is_reading
        and checkbox("with_removed", "Include the texts and saved results of removed files"),
        not usage.persistent and h.p[h.strong[space.AT_RISK]],
        h.p(".hint")[space.in_use(usage)],
    ]
    app.show(dialog("Export project", body, action="backup.export", submit="Export"))
