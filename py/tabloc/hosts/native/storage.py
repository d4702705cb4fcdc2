"""A project's database as a file, with a file lock for its one writer."""

import sqlite3
from collections.abc import Awaitable, Callable
from contextlib import closing
from pathlib import Path

from tabloc.errors import StorageError, WriterBusyError
from tabloc.store.schema import check_sound
from tabloc.store.storage import AFTER_DAMAGE, ScratchStorage

STORE_FOLDER = ".tabloc"
_LOCK_WAIT_SECONDS = 1.0


class FileStorage:
    def __init__(self, path: Path) -> None:
        self.path = path
        from filelock import (
            FileLock,  # Slow to import, and a command that stores nothing does without.
        )

        self._lock = FileLock(f"{path.resolve()}.lock", thread_local=False)
        self._is_checked = False

    async def load(self) -> sqlite3.Connection:
        may_open = self._lock.is_locked or self.path.exists()
        if self.path.exists() and not self._is_checked:
            _check(self.path)
        self._is_checked = True
        try:
            return sqlite3.connect(self.path if may_open else ":memory:", isolation_level=None)
        except sqlite3.Error as error:
            raise StorageError(f"{self.path}: {error}") from None

    async def lock(self, give_up: Callable[[], Awaitable[bool]]) -> None:
        from filelock import Timeout  # Slow to import.

        try:
            folder = self.path.parent
            folder.mkdir(parents=True, exist_ok=True)
            if folder.name == STORE_FOLDER and not (folder / ".gitignore").exists():
                (folder / ".gitignore").write_text("*\n")
            self._lock.acquire(timeout=_LOCK_WAIT_SECONDS)
        except Timeout:
            raise WriterBusyError(f"Another Tabloc is using {self.path}. Wait for it.") from None
        except OSError as error:
            raise StorageError(f"{self.path}: {error.strerror}") from None

    async def unlock(self) -> None:
        self._lock.release()

    async def flush(self) -> None:
        """SQLite has synced the file by the time a commit returns."""

    def watch(self, on_change: Callable[[], None]) -> None:
        """A command runs once, so it has no view to keep fresh."""


def scratch_copy(path: Path) -> ScratchStorage:
    """For a dry run: all that the file knows, and no way to change it."""
    if not path.exists():
        return ScratchStorage()
    _check(path)
    with closing(sqlite3.connect(path)) as original:
        return ScratchStorage(original)


def _check(path: Path) -> None:
    """Before any write, so that a damaged file is left as it is."""
    try:
        with closing(sqlite3.connect(path)) as connection:
            check_sound(connection)
    except (sqlite3.Error, StorageError) as error:
        way_on = f" {AFTER_DAMAGE}" if "damaged" in str(error) else ""
        raise StorageError(f"{path}: {error}{way_on}") from None
