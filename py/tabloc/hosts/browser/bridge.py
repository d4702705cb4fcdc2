"""The message bridge between Python and the page. The other end is static/js/bridge.js."""

import asyncio
import json
import logging
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

import pyodide_js
from pyodide.ffi import create_proxy, to_js
from pyscript.js_modules import host

from tabloc.errors import TablocError, safe_message
from tabloc.ui.core.unforeseen import LOG, report_unforeseen

Handler = Callable[[str, dict[str, Any], Sequence[bytes]], Awaitable[object]]
"""Takes an action's name, its JSON arguments and its blobs. Returns a JSON value, or bytes."""


class Bridge:
    def __init__(self) -> None:
        self._post: Callable[[Any], None] | None = None
        self._calls: set[asyncio.Task[None]] = set()

    def serve(self, handle: Handler) -> None:
        """Tell the page that the engine is ready. Calls start in order and run concurrently."""

        def on_call(call_id: int, action: str, args: str, blobs: Any) -> None:
            contents = [blob.to_bytes() for blob in blobs]
            call = asyncio.ensure_future(self._answer(handle, call_id, action, args, contents))
            self._calls.add(call)
            call.add_done_callback(self._calls.discard)

        self._post = host.connectToPage(pyodide_js, create_proxy(on_call))
        LOG.addHandler(_FailurePusher(self))

    def push(self, topic: str, value: object) -> None:
        """Send a JSON value, or bytes, to this tab's page alone."""
        self._send(topic=topic, **_encode(value))

    async def _answer(
        self, handle: Handler, call_id: int, action: str, args: str, blobs: Sequence[bytes]
    ) -> None:
        try:
            self._send(id=call_id, **_encode(await handle(action, json.loads(args), blobs)))
        except TablocError as error:
            self._send(id=call_id, kind=type(error).__name__, error=str(error))
        except (Exception, asyncio.CancelledError) as error:
            report_unforeseen(error)
            self._send(id=call_id, kind="InternalError", error=safe_message(error))

    def _send(self, **message: object) -> None:
        if self._post is None:
            raise RuntimeError("The bridge is not serving yet.")
        self._post(to_js(message))


class _FailurePusher(logging.Handler):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge

    def emit(self, record: logging.LogRecord) -> None:
        details = record.getMessage()
        print(details)
        self._bridge.push("failure", {"text": vars(record)["summary"], "details": details})


def _encode(value: object) -> dict[str, object]:
    if isinstance(value, bytes):
        return {"bytes": value}
    return {"json": json.dumps(value, allow_nan=False)}
