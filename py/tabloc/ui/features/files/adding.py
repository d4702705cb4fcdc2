"""Adding files, to the open project or a new one, and a second try for those that were refused."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import PurePosixPath

import htpy as h

from tabloc.errors import FormatError, TablocError, UnsureEncodingError
from tabloc.formats.base import Shape
from tabloc.formats.registry import format_by_name
from tabloc.formats.sizes import check_size
from tabloc.handoff.detection import looks_handed_off
from tabloc.pace import breathe
from tabloc.project.configuring import configure
from tabloc.project.exporting import portable
from tabloc.project.importing.adding import Added, Incoming, add_files
from tabloc.project.importing.references import ReferenceKind, reference_kind
from tabloc.project.importing.translations import unrecorded
from tabloc.project.naming import safe_path
from tabloc.project.settings import ProjectSettings
from tabloc.project.surroundings import note_surroundings
from tabloc.reader.export_signs import check_export_size, may_be_export
from tabloc.repository.manifests import GivenFiles, Manifests, is_manifest, is_site_config
from tabloc.repository.state import is_repository
from tabloc.ui.components import button, dialog, listed, notice
from tabloc.ui.components.format_fields import chosen_settings, format_fields
from tabloc.ui.core.app import App
from tabloc.ui.core.device import default_provider
from tabloc.ui.core.handlers import FormData, action, query
from tabloc.ui.core.registry import module_of
from tabloc.ui.core.words import counted
from tabloc.ui.features.files.displacing import ask_to_displace
from tabloc.ui.features.files.intake_remarks import TAKEN_AS_PEOPLES, report_intake
from tabloc.ui.features.files.references import WaitingReferences, references_of
from tabloc.ui.features.files.refusals import Refusals, RefusedFile, refusals_of
from tabloc.ui.features.projects import backup, home, privacy
from tabloc.ui.features.reader import home as reader_home

_SAMPLE = ("en.json", "de.json", "emails.po", "guide.md")


@dataclass(slots=True)
class Withheld:
    """The files that wait for an answer, as they would displace others."""

    files: list[Incoming] = field(default_factory=list)


@dataclass(slots=True)
class OfferedPaths:
    """Of the last drop, read or not. Pages may link to any of them."""

    paths: list[str] = field(default_factory=list)


@query
async def wanted(app: App, form: FormData) -> list[int]:
    """Which of the offered files the page should read. A folder's other contents are passed by."""
    indexes = []
    app.state(OfferedPaths).paths = [path for path, _ in form["files"] if "/" in path]
    for index, (path, size) in enumerate(form["files"]):
        if "/.vitepress/" in path and "/.vitepress/config" not in path:
            continue
        if "/" not in path and portable.is_project_file(path):
            portable.check_size(size)
            indexes.append(index)
        elif "/" not in path or format_by_name(path) or is_manifest(path):
            try:
                is_for_reader = may_be_export(path) and (app.is_reading or not app.route.project)
                (check_export_size if is_for_reader else check_size)(path, size)
                indexes.append(index)
            except FormatError as error:
                refusals_of(app)[path] = RefusedFile(error, None)
    return indexes


@action
async def add(app: App, form: FormData) -> None:
    pairs = zip(form["paths"], form.blobs, strict=True)
    incoming = [Incoming(path, data, may_displace=False) for path, data in pairs]
    projects = [file for file in incoming if portable.is_project_file(file.path, file.data)]
    others = [file for file in incoming if file not in projects]
    others = await _with_frameworks(app, others)
    offered, app.state(OfferedPaths).paths = app.state(OfferedPaths).paths, []
    references = await _references_among(app, others)
    others = [file for file in others if file.path not in references]
    if others and not await reader_home.open_if_conversations(app, others):
        await _add_or_take_back(app, others, offered)
    references_of(app).update(references)
    for project in projects:
        await backup.restore(app, project.path, project.data)
    if passed := form.number("passed"):
        app.toast(f"Left out {counted(passed, 'file')} that Tabloc cannot read.")


async def _references_among(
    app: App, incoming: Sequence[Incoming]
) -> dict[str, tuple[ReferenceKind, Incoming]]:
    """Not those that the project has been told to translate, nor a review table that came back."""
    known = {record.path for record in app.workspace.files} if app.route.project else set()
    locale = (app.workspace.settings if app.route.project else ProjectSettings()).source_locale
    found = {}
    for file in incoming:
        kind = None if file.path in known else reference_kind(file.path, file.data, locale)
        if kind and not looks_handed_off(file.data):
            found[file.path] = kind, file
        await breathe()
    return found


@action
async def import_reference(app: App, form: FormData) -> None:
    kind, file = references_of(app)[form["path"]]
    if is_new := not app.route.project:
        await _create(app, _name_for([file]))
    screen = "memory" if kind is ReferenceKind.MEMORY else "terms"
    named = FormData({"name": PurePosixPath(file.path).name}, [file.data])
    try:
        await module_of(screen).import_file(app, named)
    except TablocError:
        if is_new:
            await home.erase(app, app.workspace.id)
        raise
    if is_new:
        _take_references_along(app)
        await app.go(app.route._replace(screen=screen))
    del references_of(app)[file.path]


@action
async def translate_reference(app: App, form: FormData) -> None:
    await _add(app, [references_of(app).pop(form["path"])[1]])


def _take_references_along(app: App) -> None:
    """From the first screen into the project that was just made."""
    waiting = app.state(WaitingReferences).by_path
    references_of(app).update(waiting)
    waiting.clear()


async def _with_frameworks(app: App, incoming: Sequence[Incoming]) -> list[Incoming]:
    """Less the manifests, which say how the other files are to be read."""
    given = {file.path: file.data for file in incoming}
    found = {p for p in given if is_manifest(p) or ("/" in p and is_site_config(p, given[p]))}
    if found and len(found) == len(incoming):
        app.toast(f"{min(found)} describes a project. Add it together with the files to translate.")
    manifests = Manifests(GivenFiles(given))
    return [
        file._replace(settings=await manifests.settings_for(file.path, {}))
        for file in incoming
        if file.path not in found and "/.vitepress/" not in file.path
    ]


@action
async def sample(app: App, form: FormData) -> None:
    folder = files("tabloc.ui") / "sample"
    await _add(app, [Incoming(name, (folder / name).read_bytes()) for name in _SAMPLE], "Sample")


async def _add_or_take_back(app: App, incoming: Sequence[Incoming], offered: Sequence[str]) -> None:
    handed_off = [file for file in incoming if looks_handed_off(file.data)]
    if not handed_off:
        await _add(app, incoming, offered=offered)
        return
    from tabloc.ui.features.handoff import dialogs as handoff  # It loads the XLIFF reader.

    foreign = await handoff.receive(app, handed_off)
    if others := [file for file in incoming if file in foreign or file not in handed_off]:
        read = {record.path for record in (await _add(app, others)).files}
        handoff.report_foreign(app, [file for file in foreign if file.path in read])


async def _add(
    app: App, incoming: Sequence[Incoming], name: str = "", offered: Sequence[str] = ()
) -> Added:
    is_new = not app.route.project
    refused = dict(refusals_of(app))
    if is_new:
        await _create(app, name or _name_for(incoming))
    workspace = app.workspace
    async with workspace.project.reading():
        if is_repository(workspace.project):
            app.show(_only_from_the_folder(incoming))
            return Added()
    added = await add_files(workspace.project, incoming)
    if offered and any(record.shape == Shape.KEYLESS for record in added.files):
        async with workspace.project.writing():
            note_surroundings(workspace.project, map(safe_path, offered), afresh=False)
    workspace.relist()
    report_intake(workspace, added)

    by_path = {file.path: file for file in incoming}
    refused = {path: old for path, old in refused.items() if path not in by_path}
    refused |= {error.path: RefusedFile(error, by_path.get(error.path)) for error in added.errors}
    stays_home = is_new and not added.files
    if stays_home:
        await home.erase(app, workspace.id)
    elif is_new:
        app.state(Refusals).by_path = {}
        _take_references_along(app)
    (app if stays_home else workspace).state(Refusals).by_path = refused
    if added.files:
        app.toast(_summary(added), "success")
    if added.withheld:
        given = {safe_path(file.path): file for file in incoming if file.path not in refused}
        workspace.state(Withheld).files = [given[one.path] for one in added.withheld]
        app.show(ask_to_displace(added.withheld, "adding.displace"))
    return added


def _only_from_the_folder(incoming: Sequence[Incoming]) -> h.Element:
    body = [
        h.p["This project is a repository, and writes only its folder's files."],
        notice(
            [h.strong["Not added"], listed([h.bdi[f.path] for f in incoming], 10)], tone="warning"
        ),
        h.p[
            "Put a file in the folder and press Read again. If it is not found, name it in the"
            " layout. To translate it on its own, add it on the first screen."
        ],
    ]
    actions: h.Node = [
        button("Layout…", "folder.correct"),
        " ",
        button("Read again", "folder.again"),
    ]
    return dialog("Add it to the folder", body, extra=actions)


@action
async def displace(app: App, form: FormData) -> None:
    withheld = app.workspace.state(Withheld)
    agreed, withheld.files = withheld.files, []
    app.close_dialog()
    await _add(app, [file._replace(may_displace=True) for file in agreed])


async def _create(app: App, name: str) -> None:
    local_only = await privacy.holds_for_new(app)
    workspace = await home.create(app, name)
    provider = await default_provider(app.host.device, app.host.projects)
    await configure(workspace.project, name=name, local_only=local_only, provider=provider)


def _name_for(incoming: Sequence[Incoming]) -> str:
    first, *others = (PurePosixPath(file.path) for file in incoming)
    if len(first.parts) > 1:
        return first.parts[0]
    return f"{first.name} and {len(others)} more" if others else first.name


def _summary(added: Added) -> str:
    summary = f"Read {counted(len(added.files), 'file')}"
    facts = (
        (len(added.changes.new), "new text"),
        (len(added.changes.changed), "changed text"),
        (len(added.changes.removed), "removed text"),
        (added.adopted, "existing translation"),
    )
    details = ", ".join(counted(*fact) for fact in facts if fact[0])
    summary = f"{summary}: {details}." if details else f"{summary}."
    is_assumed = added.adopted and any(map(unrecorded, added.translations))
    return f"{summary} {TAKEN_AS_PEOPLES}" if is_assumed else summary


@action
async def ask_how(app: App, form: FormData) -> None:
    path = form["path"]
    guess = format_by_name(path)
    error = refusals_of(app)[path].error
    readings = error.readings if isinstance(error, UnsureEncodingError) else None
    body = [
        h.p[f"{path} does not name its encoding. Which reads right?" if readings else str(error)],
        format_fields(guess.id if guess else "text", {}, readings),
    ]
    app.show(dialog("Read it as…", body, action="adding.retry", args={"path": path}, submit="Read"))


@action
async def retry(app: App, form: FormData) -> None:
    if file := refusals_of(app)[form["path"]].file:
        again = file._replace(
            format=form.text("format"), settings={**(file.settings or {}), **chosen_settings(form)}
        )
        added = await _add(app, [again])
        if added.errors:
            raise added.errors[0]
        if added.withheld:
            return
    app.close_dialog()
