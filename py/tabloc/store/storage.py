"""The `Storage` protocol, through which hosts load, lock and flush a project's database."""

import sqlite3
from collections.abc import Awaitable, Callable
from typing import Protocol


class Storage(Protocol):
    """One project's saved database, and the lock that makes its one writer."""

    async def load(self) -> sqlite3.Connection:
        """Connect, in autocommit mode, to the newest saved copy; an empty one if there is none.

        The caller has closed the previous connection. Loading changes nothing in storage.
        """

    async def lock(self, give_up: Callable[[], Awaitable[bool]]) -> None:
        """Become the writer, or raise `WriterBusyError`.

        `give_up` is called when someone else asks for the lock. It calls `unlock` and answers
        True, or answers False because a job is running.
        """

    async def unlock(self) -> None: ...

    async def flush(self) -> None:
        """Make everything committed before this call durable, or raise `StorageError`.

        Never called during an SQL transaction or another flush.
        """

    def watch(self, on_change: Callable[[], None]) -> None:
        """Call `on_change` whenever another writer has flushed."""


class ScratchStorage:
    """Storage that lasts as long as the object: for stateless runs and dry runs."""

    def __init__(self, original: sqlite3.Connection | None = None) -> None:
        self._seed = sqlite3.connect(":memory:")
        if original:
            original.backup(self._seed)

    async def load(self) -> sqlite3.Connection:
        connection = sqlite3.connect(":memory:", isolation_level=None)
        self._seed.backup(connection)
        self._connection = connection
        return connection

    async def lock(self, give_up: Callable[[], Awaitable[bool]]) -> None:
        pass

    async def unlock(self) -> None:
        self._connection.backup(self._seed)

    async def flush(self) -> None:
        pass

    def watch(self, on_change: Callable[[], None]) -> None:
        pass
