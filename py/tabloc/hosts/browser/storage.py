"""A project's database in RAM, saved to IndexedDB in chunks, with one writer across tabs."""

import asyncio
import gc
import itertools
import sqlite3
import weakref
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

import pyodide_js
from pyodide.ffi import create_proxy
from pyscript.js_modules import host

from tabloc.errors import InactiveError, StorageError, WriterBusyError
from tabloc.hosts.browser.failures import storage_failures

_REFUSALS = {
    "busy": "Another tab is running a job in this project. Let it finish, or stop it there.",
    "silent": "Another tab has this project open and does not answer. Switch to it, or close it.",
}
_file_numbers = itertools.count()


class BrowserStorage:
    def __init__(self, project_id: str) -> None:
        if number := next(_file_numbers):
            gc.collect()  # It is seldom run otherwise, and frees the projects that were closed.
        self._path = Path(f"/tmp/project-{number}.db")
        self._watchers: list[Callable[[], None]] = []
        self._give_up: Callable[[], Awaitable[bool]] | None = None
        self._answering: asyncio.Task[None] | None = None
        self._acquiring = asyncio.Lock()
        on_flush, on_asked = _weak_callback(self._announce), _weak_callback(self._on_asked)
        self._file = host.ChunkFile.new(pyodide_js.FS, project_id, on_flush)
        self._lock = host.WriterLock.new(project_id, on_asked)
        # The protocol has no close: a project's RAM and lock go when the last reference does.
        weakref.finalize(self, _dispose, self._path, [self._file, self._lock], [on_flush, on_asked])

    async def load(self) -> sqlite3.Connection:
        self._path.unlink(missing_ok=True)
        with storage_failures("load the project"):
            await self._file.load(str(self._path))
        connection = sqlite3.connect(self._path, isolation_level=None)
        try:
            # The IndexedDB transaction of a flush is what makes a commit atomic and durable.
            connection.executescript("PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF")
        except sqlite3.DatabaseError as error:
            connection.close()
            raise StorageError(f"The project's database is damaged: {error}.") from error
        return connection

    async def lock(self, give_up: Callable[[], Awaitable[bool]]) -> None:
        self._give_up = give_up
        async with self._acquiring:
            with storage_failures("lock the project"):
                answer = await self._lock.acquire()
        if answer in _REFUSALS:
            raise WriterBusyError(_REFUSALS[answer])

    async def unlock(self) -> None:
        await self._lock.release()

    async def flush(self) -> None:
        if not self._lock.held:
            raise InactiveError("This tab is not the project's writer, so it cannot save.")
        with storage_failures("save the project"):
            await self._file.flush()

    def watch(self, on_change: Callable[[], None]) -> None:
        self._watchers.append(on_change)

    def _announce(self) -> None:
        for watcher in self._watchers:
            watcher()

    def _on_asked(self) -> None:
        if self._answering is None or self._answering.done():
            self._answering = asyncio.ensure_future(self._answer())

    async def _answer(self) -> None:
        if self._give_up and not await self._give_up():
            self._lock.refuse()


def _weak_callback(method: Callable[[], None]) -> Any:
    """A function for JavaScript that does not keep the method's object alive."""
    reference = weakref.WeakMethod(method)

    def call() -> None:
        if alive := reference():
            # On the event loop, so that an error is logged there and does not end the worker.
            asyncio.get_event_loop().call_soon(alive)

    return create_proxy(call, roundtrip=True)


def _dispose(path: Path, channels: list[Any], callbacks: list[Any]) -> None:
    for channel in channels:
        channel.close()
    for callback in callbacks:
        callback.destroy()
    path.unlink(missing_ok=True)
