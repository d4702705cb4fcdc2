"""A real Chromium whose profile outlives it, so that it can be killed and opened again."""

import os
import signal
from contextlib import suppress
from urllib.parse import urlsplit

from playwright.sync_api import Error

from tooling.programs import find_chromium

BOOT_TIMEOUT_MS = 90_000
# No test can reach another machine. An attempt still shows in `requests`.
_LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"
_SPARING = (
    "--disable-gpu",
    "--disable-software-rasterizer",
    # Optimising Pyodide's WebAssembly anew at each start would take a third of a test's time.
    "--js-flags=--wasm-tiering-budget=2000000000",
)


class Chromium:
    def __init__(self, playwright, profile, sparing=False, **options):
        """`sparing` starts it with less work. The benchmarks take it as users have it."""
        self._playwright = playwright
        self._profile = profile
        self._options = {"viewport": {"width": 1280, "height": 800}, **options}
        self._options["args"] = [_LOOPBACK_ONLY, *(_SPARING if sparing else ())]
        self._options["executable_path"] = find_chromium(or_its_shell=sparing)
        self.context = None
        self.requests = []
        """The URL of each request by a page, worker or service worker, over all restarts."""
        self.errors = []
        """Uncaught exceptions and console errors."""

    @property
    def hosts(self):
        """Each `host:port` that was asked for anything."""
        return {urlsplit(url).netloc for url in self.requests if url.startswith(("http", "ws"))}

    def open(self, url, ready=True):
        """Open a tab, starting the browser if need be, and wait for the engine."""
        if self.context is None:
            self._start()
        page = self.context.new_page()
        page.goto(url)
        if ready:
            wait_until_ready(page)
        return page

    def process_group(self):
        session = self.context.browser.new_browser_cdp_session()
        processes = session.send("SystemInfo.getProcessInfo")["processInfo"]
        pid = next(process["id"] for process in processes if process["type"] == "browser")
        group = os.getpgid(pid)
        assert group != os.getpgrp(), "Playwright gives the browser a process group of its own"
        return group

    def kill(self):
        """SIGKILL the browser and its child processes, with no chance to save anything."""
        os.killpg(self.process_group(), signal.SIGKILL)
        self.forget()

    def forget(self):
        """Let go of a browser that has been killed."""
        with suppress(Error):
            self.context.close()
        self.context = None

    def close(self):
        if self.context:
            self.context.close()
        self.context = None

    def _start(self):
        self.context = self._playwright.chromium.launch_persistent_context(
            self._profile, **self._options
        )
        self.context.on("request", lambda request: self.requests.append(request.url))
        self.context.on("weberror", lambda error: self.errors.append(str(error.error)))
        self.context.on("console", self._note_console_error)

    def _note_console_error(self, message):
        if message.type == "error":
            self.errors.append(message.text)


def wait_until_ready(page):
    html = page.wait_for_selector(
        "html[data-ready], html[data-failed]", state="attached", timeout=BOOT_TIMEOUT_MS
    )
    assert html.get_attribute("data-failed") is None, page.inner_text("body")


def wait_until_cached(page):
    """Wait until the service worker holds the whole app."""
    page.wait_for_selector("html[data-offline-ready]", state="attached", timeout=BOOT_TIMEOUT_MS)
