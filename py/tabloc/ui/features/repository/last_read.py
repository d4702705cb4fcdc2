"""Telling that reading a folder again would come to nothing, without parsing any of it."""

from dataclasses import dataclass, field

from markupsafe import Markup

from tabloc.repository.folder import Folder
from tabloc.repository.watching import is_as_seen
from tabloc.ui.core.app import App
from tabloc.ui.core.workspace import Workspace
from tabloc.ui.features.repository.page_folder import PageFolder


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
        if isinstance(folder, PageFolder):
            folder = await folder.with_files_read(self.seen)
        return await is_as_seen(folder, self.seen)


async def basis_of(app: App, workspace: Workspace) -> object:
    """All that a read depends on, besides the folder."""
    project = workspace.project
    return (
        project.database.revision,
        project.lent_terms,
        await app.host.projects.preference("plugins"),
    )
