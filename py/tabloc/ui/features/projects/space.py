"""The space that projects take in this browser, and whether it has promised to keep them."""

import htpy as h

from tabloc.ui.components import notice
from tabloc.ui.core.app import App
from tabloc.ui.core.handlers import region
from tabloc.ui.core.project_list import StorageUsage
from tabloc.ui.core.words import in_bytes

AT_RISK = (
    "This browser has not promised to keep Tabloc's data, and may erase it when space is short."
    " Export the projects that matter from time to time."
)


@region
async def view(app: App) -> h.Node:
    usage = await app.host.projects.usage()
    return [not usage.persistent and notice(AT_RISK, tone="warning"), h.p(".hint")[in_use(usage)]]


def in_use(usage: StorageUsage) -> str:
    kept = "The browser has promised to keep it." if usage.persistent else ""
    if not usage.quota:
        return kept
    return f"Tabloc uses {in_bytes(usage.used)} of the {in_bytes(usage.quota)} it may. {kept}"
