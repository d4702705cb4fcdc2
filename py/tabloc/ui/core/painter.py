"""Renders the regions that are on screen, and sends the page those that have changed."""

import asyncio
import re
import time
from collections.abc import Collection
from typing import TYPE_CHECKING

from htpy import fragment

from tabloc.pace import stand_aside, urgent
from tabloc.ui.components import notice
from tabloc.ui.core.handlers import HandlerKind, explain, find

if TYPE_CHECKING:
    from tabloc.ui.core.app import App

_ROOTS = ("frame.header", "frame.body")
# Users' text cannot match: its quotation marks are escaped.
_SLOT = re.compile(r' data-region="([\w.]+)"')
# The rest after a paint: at least so many seconds, and so many times as long as the paint took.
_REST = (0.1, 4)
_REST_IN_A_JOB = (0.3, 9)
_LONGEST_REST = 2.0


class Painter:
    def __init__(self, app: "App") -> None:
        self._app = app
        self.lock = asyncio.Lock()
        """Held while painting, so that the route does not change halfway."""
        self.postponed: Collection[str] = ()
        """Regions that stay empty for now. The next action ends that."""
        self.has_sent_rows = asyncio.Event()
        self._shown: dict[str, str] = {}
        self._wanted = False
        self._painting: asyncio.Task[None] | None = None

    def soon(self) -> None:
        """Repaint in the background, at a pace that leaves most of the time to other work."""
        self._wanted = True
        if self._painting is None or self._painting.done():
            self._painting = self._app.spawn(self._keep_up())

    async def _keep_up(self) -> None:
        while self._wanted:
            started = time.monotonic()
            if workspace := self._app.workspaces.get(self._app.route.project):
                await workspace.recount_during_job()
            await stand_aside()
            await self.paint()
            shortest, times = _REST_IN_A_JOB if workspace and workspace.busy else _REST
            # A paint that waited for other work must not hold up the next for many times as long.
            rest = min(times * (time.monotonic() - started), _LONGEST_REST)
            await asyncio.sleep(max(rest, shortest))

    async def paint(self) -> None:
        async with self.lock:
            with urgent(0):  # It must not wait for an action that waits for the lock.
                await self._paint()

    async def _paint(self) -> None:
        self._wanted = False
        if self._app.route.project:
            await self._app.workspace.sync()
        shown: dict[str, str] = {}
        names = list(_ROOTS)
        for name in names:
            shown[name] = await self._render(name)
            names += (one for one in _SLOT.findall(shown[name]) if one not in self.postponed)
        changed = {name: html for name, html in shown.items() if self._shown.get(name) != html}
        self._shown = shown
        if changed:
            self._app.host.push("regions", changed)

    async def _render(self, name: str) -> str:
        """One region's failure leaves the rest, and so Download, usable."""
        try:
            _, render = find(name, HandlerKind.REGION)
            return str(fragment[await render(self._app)])
        except Exception as error:
            return str(notice(explain(error), tone="danger"))
