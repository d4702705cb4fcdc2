"""A project's SQLite database: who may write to it, and when a write has become durable."""

import asyncio
import json
import sqlite3
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import Any

from tabloc.errors import InactiveError, StorageError
from tabloc.model.figures import offers
from tabloc.model.runs import load_runs
from tabloc.store import schema
from tabloc.store.interning import LabelTable, TextTable
from tabloc.store.storage import Storage, database_failures


class Database:
    """Use it inside `reading()` or `writing()`; between those it may be reloaded."""

    connection: sqlite3.Connection
    texts: TextTable
    labels: LabelTable

    def __init__(self, storage: Storage) -> None:
        self.active = False
        """Whether this is the project's one writer."""
        self.jobs = 0
        """While above zero, the lock is not given up."""
        self.revision = 0
        """Grows whenever what a query returns may have changed."""
        self.cache: dict[object, Any] = {}
        """For values worked out from rows. Emptied by a reload or a rollback."""
        self.on_activation: list[Callable[[], None]] = []
        self.on_change: list[Callable[[], None]] = []
        """Called after a flush, here or by another writer, and when the lock changes hands."""
        self._storage = storage
        self._path = getattr(storage, "path", None)
        self._loaded = False
        self._outdated = True
        self._commits = 0
        self._commits_to_texts = 0
        self._durable = 0
        self._awaited = 0
        self._flushing: asyncio.Task[None] | None = None
        self._switching = asyncio.Lock()
        self._users = 0
        self._unused = asyncio.Event()
        self._unused.set()
        storage.watch(self._note_other_writer)

    @asynccontextmanager
    async def reading(self) -> AsyncIterator[None]:
        """Do not nest this or `writing`: a change of writer waits for both to end."""
        async with self._switching:
            if self._outdated and not self.active:
                with database_failures(self._path):
                    await self._load(writable=False)
        with self._in_use():
            yield

    @asynccontextmanager
    async def writing(self) -> AsyncIterator[None]:
        """Activates, and ends once everything written inside it is durable."""
        await self.activate()
        with self._in_use():
            yield
            await self.flush()

    @contextmanager
    def _in_use(self) -> Iterator[None]:
        self._users += 1
        self._unused.clear()
        try:
            with database_failures(self._path):
                yield
        finally:
            self._users -= 1
            if not self._users:
                self._unused.set()

    @contextmanager
    def job(self) -> Iterator[None]:
        """Work during which the lock is not given up."""
        self.jobs += 1
        try:
            yield
        finally:
            self.jobs -= 1

    async def activate(self) -> None:
        """Take the lock, reload, migrate, and mark the requests that a crash interrupted."""
        async with self._switching:
            if self.active:
                return
            await self._storage.lock(self._give_up)
            try:
                with database_failures(self._path):
                    await self._load(writable=True)
                    self.active = True
                    self._migrate()
                    for prepare in self.on_activation:
                        prepare()
            except BaseException:
                self.active = False
                self._outdated = True
                await self._storage.unlock()
                raise
        self._announce()

    def restore(self, saved: sqlite3.Connection) -> None:
        """Become a copy of another database of the current version. Use inside `writing`."""
        saved.backup(self.connection)
        self._note_commit()
        self._forget()
        for prepare in self.on_activation:
            prepare()

    def compact(self) -> None:
        """Rewrite the file, whose free space still holds what was deleted. Use inside `writing`."""
        self._forget()
        try:
            self.connection.execute("VACUUM")
        except sqlite3.OperationalError as error:
            raise StorageError(f"The project could not be rewritten: {error}.") from error
        self._note_commit()

    async def deactivate(self) -> None:
        async with self._switching:
            if self.active:
                await self._unused.wait()
                await self.flush()
                self.active = False
                await self._storage.unlock()
        self._announce()

    async def close(self) -> None:
        await self.deactivate()
        self._disconnect()

    async def _give_up(self) -> bool:
        if self.jobs:
            return False
        try:
            await self.deactivate()
        except StorageError:
            return False  # What could not be saved exists only here.
        return True

    def _disconnect(self) -> None:
        self._outdated = True
        if self._loaded:
            self._loaded = False
            self.connection.close()

    async def _load(self, *, writable: bool) -> None:
        await self._unused.wait()
        self._disconnect()
        self._outdated = False  # Before the load, so that a flush during it is not missed.
        try:
            self.connection = await self._storage.load()
            _add_functions(self.connection)
            self._loaded = True
            if schema.stored_version(self.connection) == len(schema.MIGRATIONS):
                self._forget()
            elif not writable:
                self._migrate_a_copy()
        except BaseException:
            self._disconnect()
            raise
        self._durable = self._commits
        self.revision += 1

    def _migrate_a_copy(self) -> None:
        copy = sqlite3.connect(":memory:", isolation_level=None)
        self.connection.backup(copy)
        self.connection.close()
        self.connection = copy
        _add_functions(copy)
        schema.migrate(copy)
        self._forget()

    def _migrate(self) -> None:
        if schema.stored_version(self.connection) < len(schema.MIGRATIONS):
            self.connection.execute("BEGIN IMMEDIATE")
            with self.connection:
                schema.migrate(self.connection)
            self._note_commit()
            self._forget()

    def _forget(self) -> None:
        self.cache.clear()
        self.texts = TextTable(self.connection)
        self.labels = LabelTable(self.connection)

    def _note_other_writer(self) -> None:
        self._outdated = True
        self._announce()

    def _announce(self) -> None:
        for listener in list(self.on_change):
            listener()

    @contextmanager
    def transaction(self, *, journal_only: bool = False) -> Iterator[sqlite3.Connection]:
        """All or nothing. Never await inside it. An inner one is part of the outer one."""
        if not self.active:
            raise InactiveError("This project is open for reading only.")
        if self.connection.in_transaction:
            yield self.connection
            return
        changes = self.connection.total_changes
        with database_failures(self._path):
            try:
                self.connection.execute("BEGIN IMMEDIATE")
                with self.connection:
                    yield self.connection
            except BaseException:
                self._forget()
                raise
        if self.connection.total_changes != changes:
            self._note_commit(journal_only)

    def _note_commit(self, journal_only: bool = False) -> None:
        self._commits += 1
        self.revision += 1
        if not journal_only:
            self._commits_to_texts = self._commits

    @property
    def saved(self) -> bool:
        return self._durable == self._commits

    async def flush(self, *, with_journal: bool = True) -> None:
        """Wait until all that is committed is durable. Callers share flushes."""
        wanted = self._commits if with_journal else self._commits_to_texts
        self._awaited = max(self._awaited, wanted)
        while self._durable < wanted:
            await asyncio.shield(self._flushing or self._start_flush())

    def _start_flush(self) -> asyncio.Task[None]:
        self._flushing = asyncio.create_task(self._flush_once())
        # A failure that nobody awaited is met again by the next caller.
        self._flushing.add_done_callback(lambda done: done.cancelled() or done.exception())
        return self._flushing

    async def _flush_once(self) -> None:
        covered = self._commits
        try:
            await self._storage.flush()
        finally:
            self._flushing = None
        self._durable = covered
        if self._awaited > covered:
            self._start_flush()  # Ahead of all the work that waited for this one.
        self._announce()

    def setting(self, name: str) -> Any:
        query = "SELECT value FROM settings WHERE name = ?"
        row = self.connection.execute(query, (name,)).fetchone()
        return json.loads(row[0]) if row else None

    def set_setting(self, name: str, value: object) -> None:
        encoded = json.dumps(value)
        if encoded != json.dumps(self.setting(name)):
            with self.transaction() as connection:
                connection.execute("REPLACE INTO settings VALUES (?, ?)", (name, encoded))


def _add_functions(connection: sqlite3.Connection) -> None:
    """What the grid's queries need to ask of Python."""
    connection.create_function("is_foreign_figure", 3, _is_foreign_figure)


def _is_foreign_figure(stored: str, source_locale: str, locale: str) -> bool:
    return bool(offers(load_runs(stored), source_locale, locale))
