"""The `Device` protocol, for downloading on-device models. The browser host implements it."""

import asyncio
import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Protocol

from tabloc.providers.base import Engine, ProviderSettings
from tabloc.providers.local_files import RemoteFile
from tabloc.ui.core.project_list import ProjectList

_WAIT_SECONDS = 2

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
        self, model: str, revision: str, files: Sequence[RemoteFile], on_progress: OnProgress
    ) -> None: ...

    async def names(self) -> list[str]:
        """Of the models that take up room, whole or not."""

    async def remove(self, model: str) -> None: ...


async def default_provider(device: Device | None, projects: ProjectList) -> ProviderSettings | None:
    """For a new project: one that needs no key, and sends no text anywhere."""
    if device is None:
        return None
    if chosen := await projects.preference("provider local"):
        return ProviderSettings("local", **json.loads(chosen))
    # Some browsers have the API and nothing behind it, so ask for a pair that all others serve.
    with suppress(TimeoutError):
        async with asyncio.timeout(_WAIT_SECONDS):
            if await device.availability("en", "es") != "unavailable":
                return ProviderSettings("browser")
    return ProviderSettings("local")
