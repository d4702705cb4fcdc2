"""Writing a repository's files back, in place or as a zip, after showing what would change."""

from dataclasses import dataclass, replace

import htpy as h

from tabloc.errors import TablocError
from tabloc.model.targets import Maker
from tabloc.repository.accepted import ACCEPTED, take_accepted, with_accepted
from tabloc.repository.archive import zip_of
from tabloc.repository.folder import CONFIG, LOCK, ChangedOnDiskError
from tabloc.repository.glossary import glossary_changes
from tabloc.repository.remembered import note_config
from tabloc.repository.state import known_sources
from tabloc.repository.writing import Update, prepare, setup_changes, write_update
from tabloc.tracking.pruning import prunable
from tabloc.ui.components import button, dialog, listed, notice
from tabloc.ui.core.app import App
from tabloc.ui.core.handlers import FormData, action
from tabloc.ui.core.words import counted, file_name
from tabloc.ui.features.files.export_remarks import export_remarks
from tabloc.ui.features.files.prune_choice import prune_choice
from tabloc.ui.features.frame.shell import report
from tabloc.ui.features.repository import folder, views
from tabloc.ui.features.repository.diff import changes_view


@dataclass(slots=True)
class Shown:
    """Exactly what the open dialog shows is what gets written."""

    update: Update | None = None
    prune: bool = False


@action
async def begin(app: App, form: FormData) -> None:
    """An upload cannot show what was edited since, so a zip is made only from a new one."""
    attachment = app.workspace.state(folder.Attachment)
    if attachment.opened and not attachment.opened.in_place:
        attachment.opened = None
    await show(app, form)


@action
async def show(app: App, form: FormData) -> None:
    """Reads first, so that what was edited on disk meanwhile is taken in."""
    workspace, prune = app.workspace, form.flag("prune")
    if (opened := await folder.reach(app, lambda: show(app, form))) is None:
        return
    reading, config_bytes = await folder.read(workspace, opened, prune=prune)
    if reading.changes.summary or reading.adopted or views.remarks(reading):
        folder.report_reading(workspace, reading)
    update = await prepare(workspace.project, reading, prune=prune)
    glossary, left_out = await glossary_changes(workspace.project, opened.folder, reading.config)
    config = replace(reading.config, glossary=glossary[0].path) if glossary else reading.config
    is_new = reading.contents[LOCK] is None
    update.others = glossary + await setup_changes(opened.folder, config, config_bytes, new=is_new)
    update.others = await with_accepted(workspace.project, opened.folder, update.others)

    changes, remarks, pseudo = update.changes(), _remarks(update), _new_pseudo_texts(update)
    async with workspace.project.reading():
        of_folder = known_sources(workspace.project) or ()
        remarks += (
            f"{source.path} is not one of the folder's sources, so its translations are not"
            " written. Download them, or remove the file from the project."
            for source in workspace.project.files.sources()
            if source.path not in of_folder
        )
    if left_out:
        remarks.append(
            f"{counted(len(left_out), 'term')} could not be added to"
            f" {config.glossary or 'the folder'}. For other runs to use all terms, export the"
            f" glossary into the folder, and name that file in {CONFIG}."
        )
    fate = "change, with pruning" if prune else "change"
    body = [
        h.p[f"{counted(len(changes), 'file')} will {fate}." if changes else "Nothing has changed."],
        bool(changes)
        and not opened.in_place
        and h.p(".hint")[
            "The zip is made from your upload. If the folder has changed since, upload it again."
        ],
        bool(pseudo) and _pseudo_warning(pseudo),
        prune_choice(
            prunable(reading.translations), checked=prune, data_change="folder_writing.show"
        ),
        bool(remarks) and notice(listed(remarks), tone="warning"),
        changes_view(changes),
    ]
    verb = "Write" if opened.in_place else "Download zip"
    shown = workspace.state(Shown)
    shown.update, shown.prune = update, prune
    app.show(
        dialog(
            f"Changes to {opened.name}",
            body,
            action="folder_writing.write" if changes else "",
            submit=f"{verb} with pseudo text" if pseudo else verb,
            kind="danger" if pseudo else "primary",
            extra=button("Compare again", "folder_writing.show")
            if opened.in_place
            else button("Upload again", "folder_writing.upload_again"),
            wide=True,
        )
    )


@action
async def upload_again(app: App, form: FormData) -> None:
    folder.ask_for_folder(app, lambda: show(app, form))


def _new_pseudo_texts(update: Update) -> int:
    written = [one.translation for file in update.files if file.is_changed for one in file.recorded]
    ledger = update.ledger()
    count = 0
    for translation in written:
        there = {(t.entry.key, t.entry.target) for t in translation.texts.values() if t.is_there}
        count += sum(
            entry.maker.partition(":")[0] == Maker.PSEUDO and (entry.key, entry.target) not in there
            for entry in ledger[translation.place]
        )
    return count


def _pseudo_warning(count: int) -> h.Element:
    body: h.Node = [
        h.strong[f"This would put {counted(count, 'pseudo text')} into the repository."],
        " Pseudo text is for testing a layout, and your users would see it. To write real"
        " translations only, choose another provider first.",
    ]
    return notice(body, tone="danger")


def _remarks(update: Update) -> list[h.Node]:
    errors = map(views.error_view, (*update.reading.errors, *update.errors))
    return [*errors, *export_remarks(file.export for file in update.files)]


@action
async def write(app: App, form: FormData) -> None:
    workspace = app.workspace
    attachment, update = workspace.state(folder.Attachment), workspace.state(Shown).update
    is_current = form.flag("prune") == workspace.state(Shown).prune
    if attachment.opened is None or update is None or not is_current:
        raise TablocError("Look at the changes again first.")
    opened = attachment.opened
    if opened.is_outdated:
        return await begin(app, form)
    if opened.in_place:
        async with attachment.turn:
            await _write_in_place(app, opened, update)
    else:
        name = file_name(opened.name, "-changes.zip")
        app.download(name, zip_of({change.path: change.after for change in update.changes()}))
        app.toast(f"Downloaded {name}. Unpack it over the folder.", "success")
        attachment.opened = None  # Once the zip is unpacked, the upload is out of date.
    workspace.state(Shown).update = None
    return app.close_dialog()


async def _write_in_place(app: App, opened: folder.Opened, update: Update) -> None:
    workspace, known_errors = app.workspace, len(update.errors)
    try:
        written = await write_update(workspace.project, opened.folder, update)
    except ChangedOnDiskError as error:
        raise TablocError(f"{error}. Press Compare again to take the change in.") from None
    for change in update.others:
        if change.path == CONFIG:
            await note_config(workspace.project, change.after)
        elif change.path == ACCEPTED:
            await take_accepted(workspace.project, change.after)
    title = f"Wrote {counted(len(written), 'file')}."
    if failures := update.errors[known_errors:]:
        report(workspace, "folder", [h.strong[title], listed([*map(str, failures)])], tone="danger")
    else:
        workspace.reports.pop("folder", None)
        app.toast(title, "success")
