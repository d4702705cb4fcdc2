"""The worker's entry point."""

from urllib.parse import urlsplit

import js
from pyscript.js_modules import host

from tabloc.hosts.browser.bridge import Bridge
from tabloc.hosts.browser.shelf import BrowserShelf
from tabloc.hosts.browser.transport import FetchTransport
from tabloc.ui.app import App
from tabloc.ui.host import Host


def main() -> None:
    bridge = Bridge()
    app = App(Host(BrowserShelf(), bridge.push, _has_writer, FetchTransport()))
    bridge.serve(app.handle)


async def _has_writer(project_id: str) -> bool:
    # As static/js/worker/writer-lock.js names it.
    name = f"tabloc {urlsplit(host.siteUrl).path} writer {project_id}"
    return any(lock.name == name for lock in (await js.navigator.locks.query()).held)
