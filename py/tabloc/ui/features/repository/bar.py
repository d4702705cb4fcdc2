"""The controls of a project that is a repository."""

import htpy as h

from tabloc.repository.state import is_repository
from tabloc.ui.components import button, icon
from tabloc.ui.core.app import App
from tabloc.ui.core.handlers import region


@region
async def view(app: App) -> h.Node:
    workspace = app.workspace
    async with workspace.project.reading():
        if not is_repository(workspace.project):
            return None
    busy = workspace.busy
    return h.div(".notice", role="group", aria_label="Repository")[
        icon("folder"),
        h.div(".notice-body")["Repository ", h.strong[h.bdi[workspace.settings.name]]],
        h.div(".notice-actions")[
            button("Layout…", "folder.correct", kind="quiet small", disabled=busy),
            button("Read again", "folder.again", kind="small", disabled=busy),
            button("Write changes…", "folder_writing.begin", kind="small", disabled=busy),
        ],
    ]
