"""One tab's interface: it answers the page's calls, and pushes the HTML that has changed.

To add a feature, write a module in `features/` and give it a line in `registry.FEATURES`. Its
functions are then found as "feature.function":

- `@region async def f(app)` returns htpy, and shows wherever a view has `slot("feature.f")`.
  Visible regions are rendered after each action and each save, and morphed in if they differ.
- `@action async def f(app, form)` is run by `button("Go", "feature.f", {"id": 1})`, a form or a
  `data-change` attribute. A `TablocError` shows in the open dialog, or else as a toast.
- `@query` is an action that returns a value to a script, and is not followed by a repaint.

A screen is a region called `screen`, with a line in `registry.SCREENS`; panels, notices and menu
items have lists there too. A dialog is an action that calls `app.show(dialog(...))`. A feature
keeps its state in `app.workspace.state(ItsClass)`, and HTML that outgrows its module in `views/`.
Its styles go in `static/css/features/`, with a line in `app.css`; a script, if it needs one, is a
custom element with a line in `js/features.js`.
"""

import asyncio
from collections.abc import Coroutine, Sequence
from typing import TYPE_CHECKING, Any

from htpy import Renderable

from tabloc.errors import TablocError
from tabloc.pace import urgent
from tabloc.ui.core.feature_state import FeatureState
from tabloc.ui.core.handlers import FormData, HandlerKind, explain, find
from tabloc.ui.core.host import Host, TabStorage
from tabloc.ui.core.keys import ApiKeys
from tabloc.ui.core.painter import Painter
from tabloc.ui.core.route import Route

if TYPE_CHECKING:
    from tabloc.ui.core.workspace import Workspace


class App(FeatureState):
    def __init__(self, host: Host) -> None:
        super().__init__()
        self.host = host
        self.route = Route()
        self.tab = TabStorage(host)
        self.keys = ApiKeys(host.projects, self.tab)
        self.painter = Painter(self)
        self.workspaces: dict[str, Workspace] = {}
        """The project on screen, and any that is still finishing a job."""
        self.unlocked: set[str] = set()
        """The preferences that screens need, and that this device has."""
        self._tasks: set[asyncio.Task[None]] = set()

    @property
    def workspace(self) -> "Workspace":
        if self.route.project not in self.workspaces:
            raise TablocError("Open a project first.")
        return self.workspaces[self.route.project]

    @property
    def is_reading(self) -> bool:
        """Whether the project on screen is a conversation, or is about to become one."""
        if not self.route.project:
            return False
        return self.route.screen == "reader" or bool(self.workspace.settings.conversation)

    async def handle(self, name: str, args: dict[str, Any], blobs: Sequence[bytes] = ()) -> object:
        kind, function = find(name, HandlerKind.ACTION, HandlerKind.QUERY)
        if kind is HandlerKind.ACTION:
            self.painter.postponed = ()
        with urgent():
            try:
                return await function(self, FormData(args, blobs))
            except TablocError:
                self.painter.soon()
                raise
            finally:
                if kind is HandlerKind.ACTION:
                    await self.painter.paint()

    async def go(self, route: Route, *, create: bool = False) -> None:
        async with self.painter.lock:
            if route.project and route.project not in self.workspaces:
                from tabloc.ui.core.workspace import Workspace  # The first screen needs no engine.

                opened = await Workspace.open(self.host, self.tab, route.project, create=create)
                opened.project.database.on_change.append(self.painter.soon)
                self.workspaces[route.project] = opened
            if route.project and not create:
                settings = self.workspaces[route.project].settings
                route = route.fitted(is_conversation=bool(settings.conversation))
            left, self.route = self.workspaces.get(self.route.project), route
        self.host.push("route", route.hash)
        if left and left.id != route.project:
            left.leave()
            self.spawn(self._close_when_idle(left))

    async def _close_when_idle(self, workspace: "Workspace") -> None:
        await workspace.idle()
        async with self.painter.lock:
            if workspace.id != self.route.project and workspace.id in self.workspaces:
                await workspace.sync()
                await workspace.project.close()
                del self.workspaces[workspace.id]
        self.painter.soon()

    def show(self, dialog: Renderable) -> None:
        """Open a dialog, or replace the open one. Repaints leave it, and what is typed, alone."""
        self.host.push("dialog", str(dialog))

    def close_dialog(self) -> None:
        self.host.push("dialog", "")

    def patch(self, element: Renderable) -> None:
        """Morph the element that has the same id, such as one part of a dialog."""
        self.host.push("patch", str(element))

    def toast(self, text: str, tone: str = "") -> None:
        self.host.push("toast", {"text": text, "tone": tone})

    def download(self, name: str, data: bytes) -> None:
        self.host.push("download-name", name)
        self.host.push("download", data)

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Work that outlives its action. A failure shows as a toast."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._finish)
        return task

    def start_job(self, workspace: "Workspace", work: Coroutine[Any, Any, None]) -> None:
        """Its end is painted at once, not at the slow pace of its progress."""
        workspace.job = self.spawn(work)
        workspace.job.add_done_callback(lambda _: self.spawn(self.painter.paint()))

    def _finish(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            self.toast(explain(error), "danger")
