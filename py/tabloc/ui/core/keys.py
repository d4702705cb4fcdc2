"""API keys, each filed under the base URL that it was entered for, and outside every project."""

from tabloc.ui.core.host import TabStorage
from tabloc.ui.core.project_list import ProjectList


class ApiKeys:
    def __init__(self, projects: ProjectList, tab: TabStorage) -> None:
        self._projects = projects
        self._tab = tab

    async def get(self, base_url: str) -> str:
        return (
            self._tab.get(_name(base_url)) or await self._projects.preference(_name(base_url)) or ""
        )

    async def is_remembered(self, base_url: str) -> bool:
        return bool(await self._projects.preference(_name(base_url)))

    async def set(self, base_url: str, key: str, *, remember: bool) -> None:
        """An empty key forgets the one there was."""
        await self._projects.set_preference(_name(base_url), key if key and remember else None)
        self._tab.set(_name(base_url), key if key and not remember else None)


def _name(base_url: str) -> str:
    return f"key {base_url}"
