"""Getting models onto this device. The browser host implements this."""

from collections.abc import Callable, Sequence
from typing import Protocol

from tabloc.providers.base import Engine
from tabloc.providers.local_files import RemoteFile

OnProgress = Callable[[float], None]
"""Told the share that is done, from 0 to 1."""


class Device(Engine, Protocol):
    """A download stops when its task is cancelled. Failures are `TablocError`s."""

    async def has_translator(self) -> bool:
        """Whether the browser has one built in."""

    async def availability(self, source_code: str, target_code: str) -> str:
        """Of the built-in translator: unavailable, downloadable, downloading or available."""

    async def download_pair(
        self, source_code: str, target_code: str, on_progress: OnProgress
    ) -> None:
        """For the built-in translator. It works only soon after a click."""

    async def download(
        self, model: str, files: Sequence[RemoteFile], on_progress: OnProgress
    ) -> None: ...

    async def names(self) -> list[str]:
        """Of the models that take up room, whole or not."""

    async def remove(self, model: str) -> None: ...
