"""An open project, with what this tab is showing of it."""

import asyncio
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeAlias, TypeVar

from markupsafe import Markup

from tabloc.errors import StorageError, TablocError, WriterBusyError
from tabloc.model.states import DONE, State
from tabloc.pace import breathe
from tabloc.project.editing.rows import count_states, find_rows
from tabloc.project.project import Project
from tabloc.project.remote_jobs import JOBS
from tabloc.project.settings import ProjectSettings
from tabloc.repository.state import known_sources
from tabloc.store.files import FileRecord, Role
from tabloc.store.grid import WORST_FIRST, RowFilter
from tabloc.ui.components.progress import Completion
from tabloc.ui.core.feature_state import FeatureState
from tabloc.ui.core.host import Host, TabStorage
from tabloc.ui.core.project_list import ProjectSummary

_T = TypeVar("_T")
_Count: TypeAlias = Callable[[Project, str, int | None], Awaitable[_T]]
_SECONDS_BETWEEN_ENTRIES = 30
_SOURCES_IN_ENTRY = 10


def completion_of(counts: Counter[State]) -> Completion:
    translated = sum(counts[state] for state in DONE)
    total = counts.total() - counts[State.SKIPPED] - counts[State.LOCKED]
    return Completion(counts[State.CONFIRMED], translated, total)


class Workspace(FeatureState):
    def __init__(self, host: Host, tab: TabStorage, project_id: str) -> None:
        super().__init__()
        self.id = project_id
        self.storage = host.projects.storage(project_id)
        self.project = Project(self.storage)
        self.project.lenders.projects = host.projects
        self.files: list[FileRecord] = []
        """As of the last repaint."""
        locale, file, states, *rest = tab.get(f"filter {project_id}") or ("", None, ())
        self.filter = RowFilter(locale, file, frozenset(map(State, states)), *rest)
        self.selected: int | None = None
        """The row that last had the focus."""
        self.job: asyncio.Task[None] | None = None
        """A run, or other long work of which there is one at a time."""
        self.stopped_run: asyncio.Task[object] | None = None
        """Fills in the answers that come after Stop. It keeps no other job waiting."""
        self.reports: dict[str, Markup] = {}
        """Notices that stay until they are dismissed, by the feature that made them."""
        self.on_leave: list[Callable[[], None]] = []
        self.storage_error = ""
        self.listing = 0
        """Raise it when the rows that match the filter are to be found again."""
        self.recount_later: asyncio.TimerHandle | None = None
        """While it is set, counts stay as they are."""
        self._is_miscounted = False
        self._host = host
        self._tab = tab
        self._rows: tuple[RowFilter, int, list[int]] | None = None
        self._counts: dict[tuple[_Count[Any], str, int | None], Any] = {}
        self._revision = 0
        self._entry: ProjectSummary | None = None

    @classmethod
    async def open(
        cls, host: Host, tab: TabStorage, project_id: str, *, create: bool = False
    ) -> "Workspace":
        entry = next((e for e in await host.projects.entries() if e.id == project_id), None)
        if entry is None and not create:
            raise TablocError("That project is not in this browser.")
        workspace = cls(host, tab, project_id)
        database = workspace.project.database
        if not await host.has_writer(project_id):
            with suppress(WriterBusyError):
                await database.activate()
        async with workspace.project.reading():
            workspace._entry, workspace._revision = entry, database.revision
        database.on_activation.append(workspace.relist)
        return workspace

    @property
    def settings(self) -> ProjectSettings:
        return self.project.settings

    @property
    def sources(self) -> list[FileRecord]:
        return [record for record in self.files if record.role is Role.SOURCE]

    @property
    def busy(self) -> bool:
        return self.job is not None and not self.job.done()

    def require_idle(self) -> None:
        if self.busy:
            raise TablocError("A job is running. Let it finish, or stop it.")

    def leave(self) -> None:
        """Ends the work that is wanted only while the project is on screen."""
        for listener in self.on_leave:
            listener()

    async def idle(self) -> None:
        if self.job:
            await asyncio.wait([self.job])
        if self.stopped_run:
            await asyncio.wait([self.stopped_run])
        await self.project.drain()

    def set_filter(self, **changes: Any) -> None:
        wanted = self.filter = replace(self.filter, **changes)
        stored = [wanted.locale, wanted.file, sorted(wanted.states), wanted.query, wanted.finding]
        self._tab.set(f"filter {self.id}", stored)

    def relist(self) -> None:
        self.listing += 1

    async def rows(self) -> list[int]:
        """The rows that matched when the filter was set, so that none vanishes as it is edited.

        The selected row outlasts even `relist`, for as long as it is in its file.
        """
        wanted, listing, old = self.filter, self.listing, self._rows
        if old and old[:2] == (wanted, listing):
            return old[2]
        rows = await find_rows(self.project, wanted)
        if old and old[0] == wanted and self.selected in old[2] and self.selected not in rows:
            kept = {*rows, self.selected}
            unfiltered = await find_rows(self.project, RowFilter(wanted.locale, wanted.file))
            if wanted.finding != WORST_FIRST:
                rows = [row for row in unfiltered if row in kept]
            elif self.selected in unfiltered:
                rows.insert(old[2].index(self.selected), self.selected)
        self._rows = wanted, listing, rows
        return rows

    async def counts(self, locale: str, file: int | None = None) -> Counter[State]:
        return await self.once(count_states, locale, file)

    async def once(self, count: _Count[_T], locale: str, file: int | None) -> _T:
        """A count over many rows, as of the last repaint."""
        counted: _T | None = self._counts.get((count, locale, file))
        if counted is None:
            counted = self._counts[count, locale, file] = await count(self.project, locale, file)
            await breathe()
        return counted

    async def sync(self) -> None:
        """Catch up with the database, before a repaint."""
        database = self.project.database
        async with self.project.reading():
            self.files = self.project.files.all()
            changed, self._revision = self._revision != database.revision, database.revision
            # A job flushes all the time, and until it ends the page does not say "Saved".
            if self.storage_error or not self.busy:
                await self._flush()
        locales = self.settings.locales
        if self.filter.locale not in (locales or ("",)):
            self.set_filter(locale=next(iter(locales), ""))
        if self.filter.file and all(source.id != self.filter.file for source in self.sources):
            self.set_filter(file=None)
        self._is_miscounted |= changed
        if self._is_miscounted and not ((self.recount_later or self.busy) and database.active):
            self._is_miscounted = False
            self._counts.clear()
            if not database.active:
                self.relist()
            elif not self.storage_error:
                await self._update_entry()

    async def _flush(self) -> None:
        try:
            await self.project.database.flush()
            self.storage_error = ""
        except StorageError as error:
            self.storage_error = str(error)

    async def recount_during_job(self) -> None:
        """A job changes the counts all the time, so they are kept up between repaints."""
        if self.busy and self._is_miscounted and not self.recount_later:
            for count, locale, file in list(self._counts):
                counted = await count(self.project, locale, file)
                if not self.busy:  # The job's last repaint has counted afresh.
                    return
                self._counts[count, locale, file] = counted
                await breathe()
            if self.busy and not self.storage_error:
                await self._update_entry()

    async def _update_entry(self) -> None:
        progress = [completion_of(await self.counts(code)) for code in self.settings.locales]
        summary: dict[str, object] = {
            "files": sum(not record.generated for record in self.files),
            "locales": list(self.settings.locales),
            "confirmed": sum(one.confirmed for one in progress),
            "done": sum(one.translated for one in progress),
            "total": sum(one.total for one in progress),
            "started": self._entry.summary.get("started") if self._entry else time.time(),
            "local_only": self.settings.local_only,
            "has_remote_jobs": bool(self.project.database.setting(JOBS)),
            "repository_sources": (known_sources(self.project) or [])[:_SOURCES_IN_ENTRY],
        }
        if self.settings.conversation:
            summary["conversation"] = self.settings.conversation
            summary["source_locale"] = self.settings.source_locale
        entry, old = (
            ProjectSummary(self.id, self.settings.name or "Untitled", time.time(), summary),
            self._entry,
        )
        is_recent = old and entry.updated - old.updated < _SECONDS_BETWEEN_ENTRIES
        if not (old and is_recent and (old.name, old.summary) == (entry.name, summary)):
            with suppress(StorageError):  # Only the project's card would be out of date.
                await self._host.projects.put(entry)
                self._entry = entry
