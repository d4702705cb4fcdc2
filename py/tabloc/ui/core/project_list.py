"""The projects that this browser holds. The browser host implements this."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

from tabloc.store.storage import Storage


@dataclass(frozen=True, slots=True)
class ProjectSummary:
    """Enough to list a project without loading its database."""

    id: str
    name: str
    updated: float
    summary: dict[str, object]
    """JSON values for the project's card, such as its languages and progress."""


class StorageUsage(NamedTuple):
    used: int
    quota: int
    """In bytes, as the browser estimates them. Both are 0 if it does not say."""
    persistent: bool
    """Whether the browser has promised not to erase the projects when it is short of space."""


class ProjectList(Protocol):
    async def entries(self) -> list[ProjectSummary]:
        """Most recently updated first."""

    async def put(self, entry: ProjectSummary) -> None: ...

    def storage(self, project_id: str) -> Storage: ...

    async def erase(self, project_id: str) -> None:
        """Remove its entry, its database, and the preferences named "project <id> …".

        The caller holds its lock.
        """

    async def usage(self) -> StorageUsage: ...

    async def preference(self, name: str) -> str | None:
        """A setting of this device, kept outside every project's database."""

    async def set_preference(self, name: str, value: str | None) -> None: ...
