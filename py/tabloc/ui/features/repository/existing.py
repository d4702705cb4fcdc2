"""Finding the project that a folder already has in this browser."""

from contextlib import suppress
from typing import Any

from tabloc.errors import TablocError
from tabloc.project.project import Project
from tabloc.repository.folder import Folder
from tabloc.repository.recognising import LIKELY, likeness
from tabloc.ui.core.project_list import ProjectList, ProjectSummary


async def existing_project(
    projects: ProjectList, folder: Folder, name: str
) -> ProjectSummary | None:
    """The one of that name, or else the latest. One that cannot be opened is passed over."""
    for entry in sorted(await projects.entries(), key=lambda entry: entry.name != name):
        with suppress(TablocError):
            if await _is_worth_loading(entry, folder):
                project = Project(projects.storage(entry.id))
                try:
                    if await likeness(project, folder) >= LIKELY:
                        return entry
                finally:
                    await project.close()
    return None


async def _is_worth_loading(entry: ProjectSummary, folder: Folder) -> bool:
    summary: dict[str, Any] = entry.summary
    if "repository_sources" not in summary:  # As the first release listed it.
        return not summary.get("conversation")
    for path in summary["repository_sources"]:
        if await folder.read(path) is not None:
            return True
    return False
