"""The home screen: creating, listing and deleting projects."""

import secrets
import time
from typing import TYPE_CHECKING, Any

import htpy as h

from tabloc.errors import TablocError
from tabloc.model.locales import locale_name
from tabloc.ui.components import (
    button,
    dialog,
    icon,
    icon_button,
    slot,
    switch,
)
from tabloc.ui.components.pickers import LOCAL_ONLY, file_picker, folder_picker, project_picker
from tabloc.ui.components.progress import Completion, completion_view
from tabloc.ui.core.app import App
from tabloc.ui.core.handlers import FormData, action, region
from tabloc.ui.core.project_list import ProjectSummary
from tabloc.ui.core.route import Route
from tabloc.ui.core.words import counted, percent
from tabloc.ui.features.projects import privacy

if TYPE_CHECKING:
    from tabloc.ui.core.workspace import Workspace

_MOST_LOCALES = 6


@region
async def screen(app: App) -> h.Node:
    entries = await app.host.projects.entries()
    conversations = [entry for entry in entries if entry.summary.get("conversation")]
    projects = [entry for entry in entries if not entry.summary.get("conversation")]
    local_only = await privacy.is_chosen(app)
    return h.div(".home")[
        h.div(".home-column")[
            h.h1["Translate your files, and change nothing but the text"],
            h.p(".lead")[
                "Tabloc runs in this tab, with the provider that you choose. No account, no upload"
                " to us, and no paying twice for the same text."
            ],
            h.section(".drop-zone", aria_label="New project")[
                h.div(".drop-mark")[icon("upload")],
                h.strong["Drop files or a folder here"],
                h.p["JSON, PO, XLIFF, Android, Apple, YAML, Markdown, Word, subtitles and more"],
                h.div(".drop-actions")[
                    file_picker("primary"),
                    folder_picker(),
                    button("Open a repository", "folder.choose"),
                    button("Try a sample", "adding.sample"),
                ],
                switch("local_only", *LOCAL_ONLY, checked=local_only, data_change="home.set_local"),
            ],
            slot("refusals.view"),
            slot("references.view"),
            slot("reader_home.invitation"),
            _list("projects", "Projects on this device", list(map(_project_card, projects))),
            _list("conversations", "Conversations", list(map(_conversation_card, conversations))),
            bool(entries) and slot("space.view"),
            h.div(".home-more")[
                project_picker(), button("Plug-ins", "plugins.show", kind="quiet", symbol="sliders")
            ],
        ]
    ]


def _list(name: str, title: str, cards: list[h.Element]) -> h.Node:
    section = h.section(".projects", aria_labelledby=f"{name}-title")
    return bool(cards) and section[h.h2(id=f"{name}-title")[title], h.ul[cards]]


def _conversation_card(entry: ProjectSummary) -> h.Element:
    summary: dict[str, Any] = entry.summary
    languages = " → ".join(map(locale_name, (summary["source_locale"], *summary["locales"])))
    return _card(entry, Route(entry.id, "reader"), [languages])


def _project_card(entry: ProjectSummary) -> h.Element:
    summary: dict[str, Any] = entry.summary
    locales = summary.get("locales", [])
    more = len(locales) - _MOST_LOCALES
    facts = [
        counted(summary.get("files", 0), "file"),
        ", ".join(locales[:_MOST_LOCALES]) + (f" +{more}" if more > 0 else ""),
    ]
    completion = Completion(*(summary.get(name, 0) for name in ("confirmed", "done", "total")))
    if "confirmed" not in summary:  # It was last saved by the first release.
        share = percent(completion.translated, completion.total)
        return _card(entry, Route(entry.id), facts, h.span(".percent")[f"{share} translated"])
    return _card(entry, Route(entry.id), facts, completion_view(completion))


def _card(entry: ProjectSummary, route: Route, facts: list[str], *figures: h.Node) -> h.Element:
    place = "on this device only" if entry.summary.get("local_only") else ""
    said = " · ".join(filter(None, [*facts, place, _ago(time.time() - entry.updated)]))
    return h.li(id=f"card-{entry.id}")[
        h.a(href=route.hash)[
            h.span[h.strong[h.bdi[entry.name]], entry.distinction and f" ({entry.distinction})"],
            h.span(".hint")[said],
        ],
        figures,
        icon_button("trash", f"Delete {entry.title}", "home.ask_to_delete", {"project": entry.id}),
    ]


def _ago(seconds: float) -> str:
    for unit, length in (("day", 86400), ("hour", 3600), ("minute", 60)):
        if seconds >= length:
            return f"{counted(int(seconds // length), unit)} ago"
    return "just now"


@action
async def set_local(app: App, form: FormData) -> None:
    await privacy.choose(app, form.flag("local_only"))


async def create(app: App, name: str, screen: str = Route().screen) -> "Workspace":
    project_id = secrets.token_hex(6)
    now = time.time()
    # Listed first, so that a crash cannot leave a database that nobody can find.
    await app.host.projects.put(ProjectSummary(project_id, name, now, {"started": now}))
    await app.go(Route(project_id, screen), create=True)
    return app.workspaces[project_id]


@action
async def ask_to_delete(app: App, form: FormData) -> None:
    project_id = form.text("project") or app.route.project
    entry = next((e for e in await app.host.projects.entries() if e.id == project_id), None)
    warning = h.p[
        h.strong[h.bdi[entry.title if entry else ""]],
        " will be erased from this browser, with its translations and saved results."
        " This cannot be undone.",
        bool(entry and entry.summary.get("has_remote_jobs"))
        and " Its remote jobs would stay in the cluster: delete them first.",
    ]
    args = {"project": project_id}
    app.show(
        dialog(
            "Delete project?",
            warning,
            action="home.delete",
            args=args,
            submit="Delete",
            kind="danger",
        )
    )


@action
async def delete(app: App, form: FormData) -> None:
    await erase(app, form.text("project"))
    app.close_dialog()


async def erase(app: App, project_id: str) -> None:
    """Needs only the lock, so a project that is damaged, or cannot be saved, can be deleted too."""
    workspace = app.workspaces.get(project_id)
    if workspace and workspace.busy:
        raise TablocError("This project is running a job. Stop it first.")
    if workspace:
        workspace.leave()
        workspace.project.give_up_calls()
        await workspace.idle()
    async with app.painter.lock:
        is_writer = workspace and workspace.project.database.active
        storage = workspace.storage if workspace else app.host.projects.storage(project_id)
        if not is_writer:
            await storage.lock(_refuse)
        try:
            await app.host.projects.erase(project_id)
            app.workspaces.pop(project_id, None)
            app.tab.set(f"filter {project_id}", None)
            if app.route.project == project_id:
                app.route = Route()
                app.host.push("route", app.route.hash)
        finally:
            if not is_writer or project_id not in app.workspaces:
                await storage.unlock()


async def _refuse() -> bool:
    return False
