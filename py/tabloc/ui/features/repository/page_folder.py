"""A folder that the page holds, as a handle or as uploaded files. See static/js/folder/."""

import asyncio
from collections.abc import Callable, Iterable, Sequence
from itertools import count
from typing import Any

from tabloc.errors import FormatError
from tabloc.formats.sizes import check_size
from tabloc.repository.folder import FolderEntry, inside, is_inside, size_limit


class FolderCalls:
    """The questions put to the page, until it answers them."""

    def __init__(self) -> None:
        self._numbers = count(1)
        self._waiting: dict[int, asyncio.Future[tuple[dict[str, Any], Sequence[bytes]]]] = {}

    async def ask(
        self, push: Callable[[str, object], None], **call: object
    ) -> tuple[Any, Sequence[bytes]]:
        number = next(self._numbers)
        waiting = self._waiting[number] = asyncio.get_running_loop().create_future()
        try:
            push("folder-call", {"id": number, **call})
            answer, blobs = await waiting
        finally:
            del self._waiting[number]
        if answer.get("error"):
            raise FormatError(answer["error"], path=str(call.get("path", "")))
        return answer.get("value"), blobs

    def answer(self, answer: dict[str, Any], blobs: Sequence[bytes]) -> None:
        if (waiting := self._waiting.get(answer["id"])) and not waiting.done():
            waiting.set_result((answer, blobs))


class PageFolder:
    def __init__(self, push: Callable[[str, object], None], calls: FolderCalls, token: int) -> None:
        self._push = push
        self._calls = calls
        self.token = token
        self._ahead: dict[str, bytes] = {}

    async def _ask(self, operation: str, **arguments: object) -> tuple[Any, Sequence[bytes]]:
        return await self._calls.ask(self._push, operation=operation, token=self.token, **arguments)

    async def entries(self, path: str) -> list[FolderEntry]:
        listed, _ = await self._ask("entries", path=path and inside(path))
        return [FolderEntry(*entry) for entry in listed]

    async def with_files_read(self, paths: Iterable[str]) -> "PageFolder":
        """A copy for use at once, which has fetched these in one call. It asks for any other."""
        limits = {path: size_limit(path) for path in paths if is_inside(path)}
        found, blobs = await self._ask("readAll", limits=limits)
        copy = PageFolder(self._push, self._calls, self.token)
        copy._ahead = dict(zip(found, blobs, strict=True))
        return copy

    async def read(self, path: str) -> bytes | None:
        if path in self._ahead:
            return self._ahead.pop(path)
        size, blobs = await self._ask("read", path=inside(path), most=size_limit(path))
        check_size(path, size or 0, size_limit(path))
        return blobs[0] if blobs else None

    async def write(self, path: str, data: bytes) -> None:
        self._push("folder-bytes", data)
        await self._ask("write", path=inside(path))
