"""The projects that this browser holds. The browser host implements this."""

from dataclasses import dataclass
from typing import Protocol

from tabloc.store.storage import Storage


@dataclass(frozen=True, slots=True)
class ShelfEntry:
    """Enough to list a project without loading its database."""

    id: str
    name: str
    updated: float
    summary: dict[str, object]
    """JSON values for the project's card, such as its languages and progress."""


class Shelf(Protocol):
    async def entries(self) -> list[ShelfEntry]:
        """Most recently updated first."""

    async def put(self, entry: ShelfEntry) -> None: ...

    def storage(self, project_id: str) -> Storage: ...

    async def erase(self, project_id: str) -> None:
        """Remove the entry and every byte of its database. The caller holds its lock."""

    async def preference(self, name: str) -> str | None:
        """A setting of this device, kept outside every project's database."""

    async def set_preference(self, name: str, value: str | None) -> None: ...
