"""The `Storage` protocol, through which hosts load, lock and flush a project's database."""

import sqlite3
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import Protocol

from tabloc.errors import StorageError, StorageFullError

AFTER_DAMAGE = (
    "Restore a backup, or move it away and run again: translations in your files are kept."
)
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)


@contextmanager
def database_failures(path: object = None) -> Iterator[None]:
    """Turns what can befall a database into a message with its file, if any, and the way on."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        # Stored text that is no longer UTF-8 comes with no code.
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
        place = f"{path}: " if path else ""
        is_of_file = type(error) in (sqlite3.DatabaseError, sqlite3.OperationalError)
        if not is_of_file or code == sqlite3.SQLITE_ERROR:
            raise  # A fault in the SQL.
        if code in _DAMAGED:
            way_on = AFTER_DAMAGE if path else "Import a backup, or add its files to a new one."
            raise StorageError(f"{place}This project is damaged. {way_on}") from error
        failed = f"{place}The project could not be saved: {error}."
        if code in _NO_ROOM:
            raise StorageFullError(f"{failed} Free some space, and run again.") from error
        raise StorageError(
            f"{failed} Check that it can be written, and that no other program has it open."
        ) from error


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
