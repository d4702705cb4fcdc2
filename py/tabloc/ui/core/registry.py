"""What the interface is made of, a line for each part. `app.py` says how to add one."""

from importlib import import_module
from types import ModuleType
from typing import NamedTuple

from tabloc.ui.core.substrate import CLUSTER

FEATURES = {
    "aligning": "alignment/screen",
    "dashboard": "dashboard/screen",
    "bulk": "editor/bulk",
    "editing": "editor/editing",
    "findings": "editor/findings",
    "grid": "editor/grid",
    "history": "editor/history",
    "matches": "editor/matches",
    "preview": "editor/preview",
    "replace": "editor/replace",
    "shortcuts": "editor/shortcuts",
    "texts": "editor/texts",
    "adding": "files/adding",
    "download": "files/download",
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
    "folder": "repository/folder",
    "folder_writing": "repository/writing",
    "plan": "runs/plan",
    "provider": "runs/provider",
    "run": "runs/run",
    "terms": "terms/screen",
}
"""The modules of `features/`, by the name that the page calls. Each is imported on first use."""


def module_of(feature: str) -> ModuleType:
    return import_module("tabloc.ui.features." + FEATURES[feature].replace("/", "."))


class Entry(NamedTuple):
    name: str
    label: str
    icon: str
    needs: str = ""
    """A preference without which a screen has no tab."""


SCREENS = (
    Entry("texts", "Texts", "rows"),
    Entry("files", "Files", "file"),
    Entry("terms", "Terms", "book"),
    Entry("memory", "Memory", "search"),
    Entry("dashboard", "Dashboard", "chart"),
    Entry("journal", "Journal", "clock"),
    Entry("remote", "Remote", "cloud", needs=CLUSTER),
)
"""A project's tabs, by feature. Each shows its feature's `screen` region."""

SCREENS_WITHOUT_TAB = ("aligning",)

PANELS = (
    "history.changes",
    "history.notes",
    "findings.panel",
    "matches.panel",
    "terms.panel",
    "history.edits",
)
"""The regions of the side panel, which is about the row `workspace.selected`."""

NOTICES = (
    "folder_bar.view",
    "frame.notices",
    "refusals.view",
    "aligning.waiting",
    "run.progress",
    "remote_notice.view",
)
"""The regions between a project's toolbar and its screen."""

PROJECT_MENU = (
    Entry("settings.show", "Project settings…", "sliders"),
    Entry("plan.show", "Plan and price…", "chart"),
    Entry("download.choose", "Export some files…", "download"),
    Entry("handoff.show", "Hand off as XLIFF…", "upload"),
    Entry("aligning.show", "Align translations", "rows"),
    Entry("plugins.show", "Plug-ins…", "plus"),
    Entry("backup.show", "Export project…", "download"),
    Entry("cluster.show", "Remote runs…", "cloud"),
    Entry("home.ask_to_delete", "Delete project…", "trash"),
)
"""By action."""

READER_SCREENS = (Entry("reader", "Conversation", "book"), Entry("journal", "Journal", "clock"))
READER_MENU = (
    Entry("reader_sending.show_settings", "Conversation settings…", "sliders"),
    Entry("reader_opening.show", "Open a longer transcript…", "plus"),
    Entry("reader.export", "Export bilingual Markdown", "download"),
    Entry("backup.show", "Export project…", "download"),
    Entry("home.ask_to_delete", "Delete project…", "trash"),
)
"""In place of `SCREENS` and `PROJECT_MENU`, for a project that holds a conversation."""
