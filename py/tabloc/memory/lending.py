"""What other projects lend. Each is opened as a reader of its own database, and never written."""

from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Protocol

from tabloc.errors import StorageError
from tabloc.memory.collection import ProjectMemory
from tabloc.store.database import Database
from tabloc.store.storage import Storage


class NamedProject(Protocol):
    @property
    def id(self) -> str: ...

    @property
    def title(self) -> str: ...


class OtherProjects(Protocol):
    """The projects on this device."""

    async def entries(self) -> Sequence[NamedProject]: ...

    def storage(self, project_id: str) -> Storage: ...


def may_lend_to_provider(lender: Database, *, is_local: bool) -> bool:
    """What must stay on this device is shown only to a project from which nothing can leave it."""
    return is_local or not (lender.setting("project") or {}).get("local_only")


class _Loan:
    def __init__(self, storage: Storage) -> None:
        self.collection = ProjectMemory(Database(storage))
        self.users = 0

    @asynccontextmanager
    async def opened(self, name: str) -> AsyncIterator[ProjectMemory]:
        """Catches up only while nobody uses it, so that a look-up never waits for a run to end."""
        self.collection.lender = name or "Untitled"
        try:
            if not self.users:
                async with self.collection.database.reading():
                    pass
        except StorageError as error:
            raise StorageError(f"The linked project “{name}” cannot be read. {error}") from error
        self.users += 1
        try:
            yield self.collection
        finally:
            self.users -= 1


class BorrowedMemories:
    def __init__(self) -> None:
        self.projects: OtherProjects | None = None
        """Set by a host that holds several projects."""
        self._loans: dict[str, _Loan] = {}

    @asynccontextmanager
    async def opened(self, project_ids: Sequence[str]) -> AsyncIterator[list[ProjectMemory]]:
        """Leaves out a project that has been deleted."""
        listed = await self.projects.entries() if self.projects and project_ids else ()
        names = {entry.id: entry.title for entry in listed if entry.id in project_ids}
        loans = {
            lender: self._loans.get(lender) or _Loan(self.projects.storage(lender))
            for lender in project_ids
            if self.projects and lender in names
        }
        self._loans = {i: loan for i, loan in self._loans.items() if i not in project_ids} | loans
        async with AsyncExitStack() as stack:
            yield [await stack.enter_async_context(loans[i].opened(names[i])) for i in loans]

    def release(self, project_id: str) -> None:
        """Frees its copy of that project's database."""
        self._loans.pop(project_id, None)
