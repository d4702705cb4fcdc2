"""What the interface is made of, a line for each part. `app.py` says how to add one."""

from typing import NamedTuple

from tabloc.ui.substrate import CLUSTER

FEATURES = (
    "adding",
    "aligning",
    "backup",
    "bulk",
    "cluster",
    "dashboard",
    "download",
    "editing",
    "files",
    "findings",
    "folder",
    "folder_bar",
    "folder_writing",
    "frame",
    "grid",
    "handoff",
    "history",
    "home",
    "journal",
    "languages",
    "matches",
    "memory",
    "models",
    "plan",
    "plugins",
    "preview",
    "provider",
    "reader",
    "reader_home",
    "reader_opening",
    "reader_sending",
    "refusals",
    "remote",
    "remote_notice",
    "replace",
    "run",
    "settings",
    "shortcuts",
    "space",
    "terms",
    "texts",
    "toolbar",
)
"""The modules of `features/` that the page may call. Each is imported when it is first used."""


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
