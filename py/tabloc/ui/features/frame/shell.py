"""The app's shell: the header, the notices, and navigation between screens."""

import asyncio
from contextlib import suppress
from typing import TYPE_CHECKING

import htpy as h
from markupsafe import Markup

from tabloc.errors import TablocError
from tabloc.pace import breathe
from tabloc.ui.components import badge, button, icon, menu, notice, slot, tabs
from tabloc.ui.core import registry
from tabloc.ui.core.app import App
from tabloc.ui.core.handlers import FormData, action, region
from tabloc.ui.core.route import Route

if TYPE_CHECKING:
    from tabloc.ui.core.workspace import Workspace

_FIRST_SCREEN_SECONDS = 0.2
_ROWS_SECONDS = 0.5
_FIRST_FEATURES = ("adding", "toolbar", "texts", "grid", "run", "download")


@action
async def navigate(app: App, form: FormData) -> None:
    """The first call of a page also brings what its tab has stored."""
    app.tab.values.update(form.values.get("stored") or {})
    if "stored" in form.values and await app.host.projects.preference("plugins"):
        from tabloc.ui.features.plugins.stored import load_stored  # Slow to import.

        await load_stored(app)
    needed = [screen.needs for screen in registry.SCREENS if screen.needs]
    app.unlocked = {name for name in needed if await app.host.projects.preference(name)}
    try:
        await app.go(Route.parse(form.text("hash")))
    except TablocError:
        await app.go(Route())
        raise
    finally:
        if "stored" in form.values:
            if app.route.project and app.route.screen == "texts":
                app.painter.postponed = registry.AFTER_ROWS
            app.spawn(_load_the_rest(app))


async def _load_the_rest(app: App) -> None:
    """While the first screen is being read, so that the first file does not wait for it."""
    if app.painter.postponed:
        await _paint_after_rows(app)
    await asyncio.sleep(_FIRST_SCREEN_SECONDS)
    for feature in _FIRST_FEATURES:
        registry.module_of(feature)
        await breathe()


async def _paint_after_rows(app: App) -> None:
    async with app.painter.lock:  # The wait starts once the page has the grid.
        pass
    with suppress(TimeoutError):  # There may be no rows.
        await asyncio.wait_for(app.painter.has_sent_rows.wait(), _ROWS_SECONDS)
    for name in app.painter.postponed:
        await breathe()
        registry.module_of(name.partition(".")[0])
    app.painter.postponed = ()
    await app.painter.paint()


@action
async def refresh(app: App, form: FormData) -> None:
    """Every action ends in a repaint, which also tries again to save."""
    project_id = app.route.project
    if project_id and all(entry.id != project_id for entry in await app.host.projects.entries()):
        await app.go(Route())
        app.toast("That project was deleted in another tab.")


@action
async def take_over(app: App, form: FormData) -> None:
    await app.workspace.project.database.activate()


@action
async def dismiss(app: App, form: FormData) -> None:
    app.workspace.reports.pop(form.text("report"), None)


def report(
    workspace: "Workspace", name: str, body: h.Node, *actions: h.Node, tone: str = ""
) -> None:
    """Show a notice until it is dismissed, or replaced by one of the same name."""
    shown = notice(body, *actions, tone=tone, dismiss="frame.dismiss", args={"report": name})
    workspace.reports[name] = Markup(shown)


@region
async def header(app: App) -> h.Node:
    if not app.route.project:
        return None
    workspace = app.workspace
    items = registry.READER_MENU if app.is_reading else registry.PROJECT_MENU
    links = [
        (Route(workspace.id, screen.name).hash, [icon(screen.icon), screen.label])
        for screen in (registry.READER_SCREENS if app.is_reading else registry.SCREENS)
        if not screen.needs or screen.needs in app.unlocked or screen.name == app.route.screen
    ]
    state = "failed" if workspace.storage_error else "working" if workspace.busy else "saved"
    return [
        h.h1(".project-name")[h.bdi[workspace.settings.name]],
        workspace.settings.local_only
        and badge([icon("lock"), "On this device"], "accent", "Nothing leaves this device"),
        tabs("Screens", links, app.route.hash),
        slot("backup.reminder"),
        h.tl_saved(id="saved", project=workspace.id, state=state, data_keep=True),
        menu(
            "project-menu",
            "Project menu",
            (button(item.label, item.name, symbol=item.icon) for item in items),
        ),
    ]


@region
async def body(app: App) -> h.Node:
    if not app.route.project:
        return slot("home.screen")
    # A browser's spell check may send what is typed to its maker.
    spellcheck = "false" if app.workspace.settings.local_only else "true"
    return h.div(".project", id=f"project-{app.route.project}", spellcheck=spellcheck)[
        slot("reader.toolbar" if app.is_reading else "toolbar.view"),
        h.div(".notices")[map(slot, ("frame.notices",) if app.is_reading else registry.NOTICES)],
        slot(f"{app.route.screen}.screen"),
    ]


@region
async def notices(app: App) -> h.Node:
    workspace = app.workspace
    return [
        not workspace.project.database.active
        and not app.is_reading  # There, the writer changes hands with no need to know.
        and notice(
            "Read-only: another tab took this project for editing. A change here takes it over.",
            button("Take over", "frame.take_over", kind="small"),
        ),
        workspace.storage_error
        and notice(
            [h.strong["Not saved. "], workspace.storage_error, " You can still download."],
            button("Try again", "frame.refresh", kind="small"),
            tone="danger",
        ),
        workspace.reports.values(),
    ]
