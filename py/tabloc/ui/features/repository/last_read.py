"""Telling that reading a folder again would come to nothing, without parsing any of it."""

import asyncio
from dataclasses import dataclass, field

from markupsafe import Markup

from tabloc.repository.folder import Folder
from tabloc.repository.watching import is_as_seen
from tabloc.ui.core.app import App
from tabloc.ui.core.workspace import Workspace

# Each look at a file waits for the page, and that for the browser.
_LOOKS_AT_ONCE = 16


@dataclass(slots=True)
class LastRead:
    """Keep it in `workspace.state`."""

    seen: dict[str, str] = field(default_factory=dict)
    basis: object = None
    """As the read left it. None if the next read could have something to do, or to say."""
    report: Markup = field(default_factory=Markup)
    """What the next read would say."""

    async def holds(self, app: App, workspace: Workspace, folder: Folder) -> bool:
        if self.basis is None:
            return False
        async with workspace.project.writing():  # As a read does: it looks at linked glossaries.
            pass
        if self.basis != await basis_of(app, workspace):
            return False
        seen = list(self.seen.items())
        shares = (dict(seen[first::_LOOKS_AT_ONCE]) for first in range(_LOOKS_AT_ONCE))
        return all(await asyncio.gather(*(is_as_seen(folder, share) for share in shares)))


async def basis_of(app: App, workspace: Workspace) -> object:
    """All that a read depends on, besides the folder."""
    project = workspace.project
    return (
        project.database.revision,
        project.lent_terms,
        await app.host.projects.preference("plugins"),
    )
