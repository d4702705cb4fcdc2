"""A value that is computed in the background, so that a repaint does not wait for it."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any, Generic, TypeVar

from tabloc.ui.core.app import App

_T = TypeVar("_T")
_WAIT_SECONDS = 0.1


class SlowValue(Generic[_T]):
    """Keep a subclass in `workspace.state`."""

    def __init__(self) -> None:
        self._question: object = None
        self._task: asyncio.Task[_T] | None = None

    async def get(
        self, app: App, question: object, work: Callable[[], Coroutine[Any, Any, _T]]
    ) -> _T | None:
        """None if it is not ready. A repaint follows when it is, or when the last one ends."""
        if self._task is None or (self._task.done() and question != self._question):
            self._question, self._task = question, asyncio.create_task(work())
            if not (await asyncio.wait([self._task], timeout=_WAIT_SECONDS))[0]:
                self._task.add_done_callback(lambda _: app.painter.soon())
        return self._task.result() if self._task.done() else None
