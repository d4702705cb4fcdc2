"""On-device models, which the page runs for this worker. Its end is static/js/device/calls.js."""

import asyncio
from collections.abc import Callable, Sequence
from itertools import count
from typing import Any

from tabloc.providers.base import BUILT_IN, Fault, ModelAnswer, ModelFacts, ProviderError
from tabloc.providers.local_files import RemoteFile
from tabloc.ui.core.device import OnProgress

NEWS = "device-news"
"""The action by which the page reports on a call."""


class PageDevice:
    def __init__(self, push: Callable[[str, object], None]) -> None:
        self._push = push
        self._ids = count()
        self._calls: dict[int, tuple[asyncio.Future[Any], OnProgress | None]] = {}

    async def translate(
        self, model: str, source_code: str, target_code: str, text: str
    ) -> ModelAnswer:
        if model == BUILT_IN:
            return ModelAnswer(
                await self._call("built-in-translate", source_code, target_code, text)
            )
        return ModelAnswer(*await self._call("translate", model, source_code, target_code, text))

    async def facts(self, model: str) -> ModelFacts | None:
        facts = await self._call("facts", model)
        return ModelFacts(**facts) if facts else None

    async def has_translator(self) -> bool:
        return bool(await self._call("built-in-exists"))

    async def availability(self, source_code: str, target_code: str) -> str:
        return str(await self._call("built-in-availability", source_code, target_code))

    async def download_pair(
        self, source_code: str, target_code: str, on_progress: OnProgress
    ) -> None:
        await self._call("built-in-download", source_code, target_code, on_progress=on_progress)

    async def download(
        self, model: str, revision: str, files: Sequence[RemoteFile], on_progress: OnProgress
    ) -> None:
        await self._call("download", model, revision, files, on_progress=on_progress)

    async def names(self) -> list[str]:
        return list(await self._call("names"))

    async def remove(self, model: str) -> None:
        await self._call("remove", model)

    def hear(self, news: dict[str, Any]) -> None:
        answer, on_progress = self._calls.get(news["id"], (None, None))
        if answer is None or answer.done():
            return
        if "error" in news:
            answer.set_exception(ProviderError(Fault(news.get("fault", "language")), news["error"]))
        elif "share" not in news:
            answer.set_result(news.get("value"))
        elif on_progress:
            on_progress(news["share"])

    async def _call(self, name: str, *args: object, on_progress: OnProgress | None = None) -> Any:
        call_id, answer = next(self._ids), asyncio.get_running_loop().create_future()
        self._calls[call_id] = answer, on_progress
        try:
            self._push("device-call", {"id": call_id, "name": name, "args": args})
            return await answer
        except asyncio.CancelledError:
            self._push("device-cancel", call_id)
            raise
        finally:
            del self._calls[call_id]
