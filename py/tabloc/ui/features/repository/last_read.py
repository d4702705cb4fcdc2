"""Telling that reading a folder again would come to nothing, without parsing any of it."""

import json
from typing import NamedTuple

from tabloc.repository.folder import Folder
from tabloc.repository.watching import digest, digest_of, is_as_seen
from tabloc.ui.core.app import App
from tabloc.ui.core.workspace import Workspace
from tabloc.ui.features.repository.page_folder import PageFolder

_SQLITE_HEADER = 100
"""Its counters differ between copies with the same content."""


class LastRead(NamedTuple):
    """One after which the next would have nothing to do. It is kept outside the project."""

    seen: dict[str, str]
    basis: str
    report: str
    """What the next read would say, as HTML."""


async def keep_read(app: App, workspace: Workspace, last: LastRead | None) -> None:
    await app.host.projects.set_preference(_name(workspace), json.dumps(last) if last else None)


async def read_that_holds(app: App, workspace: Workspace, folder: Folder) -> LastRead | None:
    if not (kept := await app.host.projects.preference(_name(workspace))):
        return None
    last = LastRead(*json.loads(kept))
    async with workspace.project.writing():  # As a read does: it looks at linked glossaries.
        pass
    if last.basis != await basis_of(app, workspace):
        return None
    if isinstance(folder, PageFolder):
        folder = await folder.with_files_read(last.seen)
    return last if await is_as_seen(folder, last.seen) else None


async def basis_of(app: App, workspace: Workspace) -> str:
    """All that a read depends on, besides the folder."""
    project, plugins = workspace.project, await app.host.projects.preference("plugins")
    async with project.reading():
        stored = digest(project.database.connection.serialize()[_SQLITE_HEADER:])
    lent = [(name, glossary.terms, *rest) for name, glossary, *rest in project.lent_terms]
    return digest_of(stored, lent, plugins, app.host.build())


def _name(workspace: Workspace) -> str:
    return f"project {workspace.id} last read"
