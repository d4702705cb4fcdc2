"""The list of projects and the device's preferences, in IndexedDB."""

import json
from dataclasses import asdict

from pyscript.js_modules import host

from tabloc.hosts.browser.failures import storage_failures
from tabloc.hosts.browser.storage import BrowserStorage
from tabloc.store.storage import Storage
from tabloc.ui.core.project_list import ProjectSummary, StorageUsage, told_apart


class BrowserProjectList:
    async def entries(self) -> list[ProjectSummary]:
        with storage_failures("list the projects"):
            stored = await host.projects.entries()
        entries = (ProjectSummary(**json.loads(text)) for text in stored)
        return told_apart(sorted(entries, key=lambda entry: entry.updated, reverse=True))

    async def put(self, entry: ProjectSummary) -> None:
        stored = {name: value for name, value in asdict(entry).items() if name != "distinction"}
        with storage_failures("save the project"):
            await host.projects.putEntry(entry.id, json.dumps(stored))

    def storage(self, project_id: str) -> Storage:
        """A new copy each time, which contends for the lock as another tab's would."""
        return BrowserStorage(project_id)

    async def erase(self, project_id: str) -> None:
        with storage_failures("delete the project"):
            await host.projects.erase(project_id)

    async def usage(self) -> StorageUsage:
        return StorageUsage(*await host.projects.usage())

    async def preference(self, name: str) -> str | None:
        with storage_failures("read a setting"):
            value: str | None = await host.projects.preference(name)
        return value

    async def set_preference(self, name: str, value: str | None) -> None:
        with storage_failures("save a setting"):
            await host.projects.setPreference(name, value)
