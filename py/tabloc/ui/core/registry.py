"""The registry of features, screens, panels and menus. `app.py` says how to add one."""

from importlib import import_module
from types import ModuleType
from typing import NamedTuple

from tabloc.ui.core.substrate import CLUSTER

FEATURES = {
    "aligning": "alignment/screen",
    "dashboard": "dashboard/screen",
    "prices": "dashboard/prices",
    "bulk": "editor/bulk",
    "comments": "editor/comments",
    "cutting": "editor/cutting",
    "editing": "editor/editing",
    "figures": "editor/figures",
    "findings": "editor/findings",
    "grid": "editor/grid",
    "history": "editor/history",
    "formatting": "editor/formatting",
    "matches": "editor/matches",
    "preview": "editor/preview",
    "replace": "editor/replace",
    "shortcuts": "editor/shortcuts",
    "texts": "editor/texts",
    "evaluate": "evaluate/screen",
    "adding": "files/adding",
    "download": "files/download",
    "references": "files/references",
    "refusals": "files/refusals",
    "files": "files/screen",
    "languages": "frame/languages",
    "frame": "frame/shell",
    "toolbar": "frame/toolbar",
    "handoff": "handoff/dialogs",
    "journal": "journal/screen",
    "memory": "memory/screen",
    "models": "models/downloads",
    "plugins": "plugins/managing",
    "backup": "projects/backup",
    "erasing": "projects/erasing",
    "home": "projects/home",
    "settings": "projects/settings",
    "space": "projects/space",
    "reader_home": "reader/home",
    "reader_opening": "reader/opening",
    "reader": "reader/screen",
    "reader_sending": "reader/sending",
    "cluster": "remote/cluster",
    "remote_notice": "remote/notice",
    "remote": "remote/screen",
    "folder_bar": "repository/bar",
    "folder_encoding": "repository/encoding",
    "folder": "repository/folder",
    "folder_writing": "repository/writing",
    "alternatives": "review/alternatives",
    "review": "review/reviewing",
    "plan": "runs/plan",
    "provider": "runs/provider",
    "run": "runs/run",
    "terms": "terms/screen",
}
"""The modules of `features/`, by the name that the page calls. Each is imported on first use."""


def module_of(feature: str) -> ModuleType:
    return import_module("tabloc.ui.features." + FEATURES[feature].replace("/", "."))


class MenuEntry(NamedTuple):
    name: str
    label: str
    icon: str
    needs: str = ""
    """A preference without which a screen has no tab."""


SCREENS = (
    MenuEntry("texts", "Texts", "rows"),
    MenuEntry("files", "Files", "file"),
    MenuEntry("terms", "Terms", "book"),
    MenuEntry("memory", "Memory", "search"),
    MenuEntry("dashboard", "Dashboard", "chart"),
    MenuEntry("journal", "Journal", "clock"),
    MenuEntry("remote", "Remote", "cloud", needs=CLUSTER),
)
"""A project's tabs, by feature. Each shows its feature's `screen` region."""

SCREENS_WITHOUT_TAB = (
    "aligning",
    "evaluate",
)

PANELS = (
    "history.changes",
    "history.notes",
    "findings.panel",
    "comments.panel",
    "alternatives.panel",
    "matches.panel",
    "terms.panel",
    "history.edits",
)
"""The regions of the side panel, which is about the row `workspace.selected`."""

NOTICES = (
    "folder_bar.view",
    "frame.notices",
    "refusals.view",
    "references.view",
    "aligning.waiting",
    "run.progress",
    "review.progress",
    "remote_notice.view",
)
"""The regions between a project's toolbar and its screen."""

AFTER_ROWS = (
    "languages.sidebar",
    "files.sidebar",
    "toolbar.locales",
    "backup.reminder",
    "editing.offer",
    "preview.pane",
    *PANELS,
    "aligning.waiting",
    "run.progress",
    "review.progress",
    "remote_notice.view",
)
"""The regions that wait for the grid's first rows when a page is loaded, as do their imports."""

PROJECT_MENU = (
    MenuEntry("settings.show", "Project settings…", "sliders"),
    MenuEntry("plan.show", "Plan and price…", "chart"),
    MenuEntry("review.show", "Review translations…", "done"),
    MenuEntry("evaluate.show", "Evaluate models…", "chart"),
    MenuEntry("download.choose", "Export some files…", "download"),
    MenuEntry("handoff.show", "Hand off for review…", "upload"),
    MenuEntry("aligning.show", "Align translations", "rows"),
    MenuEntry("plugins.show", "Plug-ins…", "plus"),
    MenuEntry("backup.show", "Export project…", "download"),
    MenuEntry("erasing.show", "Erase removed texts…", "trash"),
    MenuEntry("cluster.show", "Remote runs…", "cloud"),
    MenuEntry("home.ask_to_delete", "Delete project…", "trash"),
)
"""By action."""

READER_SCREENS = (
    MenuEntry("reader", "Conversation", "book"),
    MenuEntry("journal", "Journal", "clock"),
)
READER_MENU = (
    MenuEntry("reader_sending.show_settings", "Conversation settings…", "sliders"),
    MenuEntry("reader_opening.show", "Open a longer transcript…", "plus"),
    MenuEntry("reader.export", "Export bilingual Markdown", "download"),
    MenuEntry("backup.show", "Export project…", "download"),
    MenuEntry("home.ask_to_delete", "Delete project…", "trash"),
)
"""In place of `SCREENS` and `PROJECT_MENU`, for a project that holds a conversation."""
