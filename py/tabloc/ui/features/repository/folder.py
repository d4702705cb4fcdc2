"""A repository: opening its folder, correcting what was found, and reading it again."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, replace

from markupsafe import Markup

from tabloc.errors import TablocError
from tabloc.formats.base import MAX_UNPACKED_BYTES
from tabloc.project.configuring import configure
from tabloc.repository.archive import ZipFolder
from tabloc.repository.config import Config, FileRule, check_rule, read_config
from tabloc.repository.discovery import discover
from tabloc.repository.folder import CONFIG, Folder
from tabloc.repository.layout import source_files
from tabloc.repository.patterns import Pattern
from tabloc.repository.reading import Reading, read_repository
from tabloc.repository.recognising import CERTAIN, LIKELY, likeness
from tabloc.repository.remembered import choose_layout, current_config
from tabloc.repository.setting_up import with_fallbacks, with_syntaxes, without_unreadable
from tabloc.repository.state import known_sources, note_sources
from tabloc.repository.surroundings import note_for_downloads
from tabloc.repository.tree import FolderTree
from tabloc.repository.watching import WatchedFolder
from tabloc.tracking.changes import TextChanges
from tabloc.ui.core.app import App
from tabloc.ui.core.handlers import FormData, action, query
from tabloc.ui.core.route import Route
from tabloc.ui.core.words import typed_locale, typed_locales
from tabloc.ui.core.workspace import Workspace
from tabloc.ui.features.frame.shell import report
from tabloc.ui.features.projects import home, privacy
from tabloc.ui.features.repository import views
from tabloc.ui.features.repository.existing import existing_project
from tabloc.ui.features.repository.last_read import LastRead, basis_of, keep_read, read_that_holds
from tabloc.ui.features.repository.page_folder import FolderCalls, PageFolder

_UPLOAD_LIFE_SECONDS = 10 * 60
_Step = Callable[[], Awaitable[None]]


@dataclass(frozen=True, slots=True)
class Opened:
    folder: Folder
    name: str
    in_place: bool = False
    since: float = field(default_factory=time.time)

    @property
    def is_outdated(self) -> bool:
        """An upload shows the folder as it was, and the folder may have been edited since."""
        return not self.in_place and time.time() - self.since > _UPLOAD_LIFE_SECONDS


@dataclass(slots=True)
class Attachment:
    opened: Opened | None = None
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    then: _Step | None = None
    """What the user was doing when they were asked for the folder."""


@dataclass(slots=True)
class Draft:
    """What the open dialog is about."""

    opened: Opened | None = None
    config: Config = field(default_factory=Config)


@query
async def answer(app: App, form: FormData) -> None:
    app.state(FolderCalls).answer(dict(form.values), form.blobs)


async def _ask(app: App, operation: str, **arguments: object) -> dict[str, object] | None:
    found, _ = await app.state(FolderCalls).ask(app.host.push, operation=operation, **arguments)
    return dict(found) if found else None


def _from_page(app: App, form: FormData) -> Opened:
    folder = PageFolder(app.host.push, app.state(FolderCalls), form["token"])
    return Opened(folder, form.text("name") or "Repository", form.flag("inPlace"))


@action
async def choose(app: App, form: FormData) -> None:
    app.show(views.choosing("Open a repository"))


def ask_for_folder(app: App, then: _Step | None = None) -> None:
    app.workspace.state(Attachment).then = then
    why = "Tabloc needs the files as they are now, so that it undoes no change made on disk."
    app.show(views.choosing("Open this project's folder again", why))


@action
async def chosen(app: App, form: FormData) -> None:
    await _open(app, _from_page(app, form))


@action
async def unzip(app: App, form: FormData) -> None:
    if not form.blobs:
        limit = MAX_UNPACKED_BYTES >> 20
        raise TablocError(f"A zip may have up to {limit} MB. Leave out .git and node_modules.")
    folder = ZipFolder(form.text("name"), form.blobs[0])
    await _open(app, Opened(folder, folder.name))


async def _open(app: App, opened: Opened) -> None:
    app.state(Draft).opened = opened
    if not app.route.project:
        if entry := await existing_project(app.host.projects, opened.folder, opened.name):
            app.show(views.offer_existing(opened.name, entry))
        else:
            await _start(app, opened)
    elif await _is_expected(app.workspace, opened):
        await _resume(app, opened)
    else:
        app.show(views.ask_if_same(opened.name, app.workspace.settings.name))


async def _is_expected(workspace: Workspace, opened: Opened) -> bool:
    """Reading the wrong folder would look as if every text had been removed."""
    async with workspace.project.reading():
        paths = known_sources(workspace.project) or []
    has_its_name = opened.name == workspace.settings.name
    needed = LIKELY if has_its_name else CERTAIN
    if not paths or await likeness(workspace.project, opened.folder) >= needed:
        return True
    for path in [*paths, CONFIG] if has_its_name else paths:
        if await opened.folder.read(path) is not None:
            return False
    raise TablocError(f"{opened.name} has none of this project's files. Choose another folder.")


def _drafted(app: App) -> Opened:
    if (opened := app.state(Draft).opened) is None:
        raise TablocError("Open the folder again.")
    return opened


@action
async def use_project(app: App, form: FormData) -> None:
    opened = _drafted(app)
    if project := form.text("project"):
        local_only = await privacy.holds_for_new(app)
        await app.go(Route(project))
        if local_only:
            await privacy.turn_on(app)
    await _resume(app, opened)


@action
async def new_project(app: App, form: FormData) -> None:
    opened = _drafted(app)
    await app.go(Route())
    await _start(app, opened)


async def _start(app: App, opened: Opened) -> None:
    if (data := await opened.folder.read(CONFIG)) is None:
        found = await discover(opened.folder)
        await _show_layout(app, opened, found.config)
        for notice in found.skipped:
            app.toast(notice)
        return
    read_config(data)  # A config that cannot be read makes no project.
    await _create(app, opened)
    await _resume(app, opened)


async def _resume(app: App, opened: Opened) -> None:
    attachment = app.workspace.state(Attachment)
    then, attachment.then = attachment.then, None
    await _attach(app, app.workspace, opened)
    await (then() if then else _read_if_changed(app, opened))


async def _create(app: App, opened: Opened) -> None:
    local_only = await privacy.holds_for_new(app)
    workspace = await home.create(app, opened.name)
    await configure(workspace.project, name=opened.name, local_only=local_only)
    async with workspace.project.writing():
        note_sources(workspace.project, None)


async def _attach(app: App, workspace: Workspace, opened: Opened) -> None:
    workspace.state(Attachment).opened = opened
    token = opened.folder.token if isinstance(opened.folder, PageFolder) else None
    await _ask(app, "remember", project=workspace.id, token=token)


async def reach(app: App, then: _Step | None = None) -> Opened | None:
    """The project's folder as it is now. If the user has to be asked for it, `then` follows."""
    workspace = app.workspace
    opened = workspace.state(Attachment).opened
    if opened is None or opened.in_place or opened.is_outdated:
        found = await _ask(app, "recall", project=workspace.id)
        opened = _from_page(app, FormData(found)) if found else None
        workspace.state(Attachment).opened = opened
    if opened is None:
        ask_for_folder(app, then)
    return opened


async def read(
    workspace: Workspace, opened: Opened, *, prune: bool = False
) -> tuple[Reading, bytes | None]:
    """With the bytes of the config."""
    async with workspace.state(Attachment).turn:
        workspace.require_idle()
        config, data = await current_config(workspace.project, opened.folder)
        try:
            reading = await read_repository(workspace.project, opened.folder, config, prune=prune)
            await note_for_downloads(workspace.project, opened.folder, reading)
            return reading, data
        finally:
            workspace.relist()


def report_reading(workspace: Workspace, reading: Reading) -> None:
    tone = "danger" if reading.errors else "warning" if views.remarks(reading) else ""
    report(workspace, "folder", views.account(reading), tone=tone)


async def read_and_report(app: App, opened: Opened) -> Reading:
    workspace, watched = app.workspace, WatchedFolder(opened.folder)
    last, before = None, await basis_of(app, workspace)
    reading, _ = await read(workspace, replace(opened, folder=watched))
    after = await basis_of(app, workspace)
    # A remark on what this read changed may not be made again. Usages are found once for a read.
    is_settled = after == before or not views.remarks(reading)
    if is_settled and not (reading.errors or watched.has_changed or workspace.project.find_usages):
        report_reading(workspace, replace(reading, changes=TextChanges(), adopted=0))
        last = LastRead(watched.seen, after, workspace.reports["folder"])
    await keep_read(app, workspace, last)
    workspace.reports.pop("run", None)
    report_reading(workspace, reading)
    app.close_dialog()
    return reading


async def _read_if_changed(app: App, opened: Opened) -> None:
    workspace = app.workspace
    async with workspace.state(Attachment).turn:
        workspace.require_idle()
        last = await read_that_holds(app, workspace, opened.folder)
    if last:
        workspace.reports.pop("run", None)
        workspace.reports["folder"] = Markup(last.report)
        workspace.relist()
        app.close_dialog()
    else:
        await read_and_report(app, opened)


@action
async def again(app: App, form: FormData) -> None:
    """An upload shows the folder as it was, so only a new one can show it as it is."""
    if opened := await reach(app):
        if opened.in_place:
            await _read_if_changed(app, opened)
        else:
            ask_for_folder(app)


@action
async def correct(app: App, form: FormData) -> None:
    if opened := await reach(app, lambda: correct(app, form)):
        config, _ = await current_config(app.workspace.project, opened.folder)
        await _show_layout(app, opened, config)


async def _show_layout(app: App, opened: Opened, config: Config) -> None:
    draft = app.state(Draft)
    draft.opened, draft.config = opened, config
    files, _ = await source_files(opened.folder, config)
    tree = FolderTree(opened.folder)
    existing = {}
    for rule in config.files:
        paths = (
            set(await tree.glob(Pattern(rule.target, config.locales_by_code)))
            if rule.target
            else set()
        )
        targets = (pair for file in files if file.rule == rule for pair in file.targets.items())
        existing[rule.source] = {locale for locale, path in targets if path in paths}
    app.show(views.layout(opened.name, config, files, existing))


def _entered(app: App, form: FormData) -> tuple[Opened, Config]:
    draft, opened = app.state(Draft), _drafted(app)
    rules = []
    for number, old in enumerate((*draft.config.files, FileRule(""))):
        source, target = (form.text(f"{side}{number}") for side in ("source", "target"))
        if form.flag(f"use{number}") and (source or target):
            rules.append(replace(old, source=source, target=target))
            check_rule(rules[-1])
    config = replace(
        draft.config, files=tuple(rules), source_locale=typed_locale(form.text("source"))
    )
    return opened, config.with_locales(typed_locales(form.text("locales")))


@action
async def search(app: App, form: FormData) -> None:
    opened, config = _entered(app, form)
    found = (await discover(opened.folder, config.source_locale)).config
    kept = {rule.source: rule for rule in config.files}
    rules = tuple(kept.get(rule.source, rule) for rule in found.files)
    wanted = dict.fromkeys(config.all_locales + found.locales)
    locales = tuple(code for code in wanted if code != found.source_locale)
    config = replace(
        config,
        files=rules,
        source_locale=found.source_locale,
        locales=locales,
        locale_settings={**found.locale_settings, **config.locale_settings},
    )
    await _show_layout(app, opened, config)


@action
async def revise(app: App, form: FormData) -> None:
    await _show_layout(app, *_entered(app, form))


@action
async def settle(app: App, form: FormData) -> None:
    opened, config = _entered(app, form)
    if not (await source_files(opened.folder, config))[0]:
        raise TablocError("No file matches. Correct a source's path, or add one.")
    if is_new := not app.route.project:
        await _create(app, opened)
        await _attach(app, app.workspace, opened)
    project = app.workspace.project
    await choose_layout(project, config)
    reading = await read_and_report(app, opened)
    if is_new:
        while (usable := without_unreadable(config, reading, Config())) != config and usable.files:
            for error in reading.errors:
                app.toast(f"Skipped {error}")
            await choose_layout(project, config := usable)
            reading = await read_and_report(app, opened)
        async with project.reading():
            config = with_fallbacks(
                with_syntaxes(reading.config, reading), project, config.all_locales
            )
        await choose_layout(project, config)
