"""The worker's entry point."""

from collections.abc import Sequence
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import js
from pyscript.js_modules import host

from tabloc.hosts.browser.bridge import Bridge
from tabloc.hosts.browser.device import NEWS, PageDevice
from tabloc.hosts.browser.installer import MicropipInstaller
from tabloc.hosts.browser.project_list import BrowserProjectList
from tabloc.hosts.browser.substrate import TabSubstrate
from tabloc.hosts.browser.transport import FetchTransport
from tabloc.ui.core.app import App
from tabloc.ui.core.host import Host


def main() -> None:
    bridge = Bridge()
    device = PageDevice(bridge.push)
    app = App(
        Host(
            BrowserProjectList(),
            bridge.push,
            _has_writer,
            FetchTransport(),
            device,
            substrate=TabSubstrate(),
            installer=MicropipInstaller(),
            language=js.navigator.language,
            build=_build,
        )
    )

    async def handle(action: str, args: dict[str, Any], blobs: Sequence[bytes]) -> object:
        if action == NEWS:
            device.hear(args)
            return None
        return await app.handle(action, args, blobs)

    bridge.serve(handle)


@cache
def _build() -> str:
    # As static/public/worker.py names them.
    code = (Path("/lib", name).read_bytes() for name in ("app.zip", "libraries.zip"))
    return sha256(b"".join(code)).hexdigest()


async def _has_writer(project_id: str) -> bool:
    # As static/js/worker/writer-lock.js names it.
    name = f"tabloc {urlsplit(host.siteUrl).path} writer {project_id}"
    return any(lock.name == name for lock in (await js.navigator.locks.query()).held)
