"""What the benchmarks share: a site, browsers, the CLI, and clocks."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import sync_playwright

from e2e.app.tab import Tab
from e2e.harness.chromium import Chromium, wait_until_cached
from testkit.sites import SiteServer
from tooling.node import ROOT
from tooling.site.assemble import build_site

ROUNDS = int(os.environ.get("TABLOC_BENCH_ROUNDS", "5"))
PATIENCE_MS = 120_000

# Notes how long the engine takes to answer each of the page's calls.
TIME_CALLS = """
window.answered = [];
const post = MessagePort.prototype.postMessage;
MessagePort.prototype.postMessage = function (message, ...rest) {
  if (message?.action) {
    const sent = performance.now();
    this.addEventListener("message", function heard({ data }) {
      if (data.id !== message.id) return;
      answered.push([message.action, performance.now() - sent]);
      this.removeEventListener("message", heard);
    });
  }
  return post.call(this, message, ...rest);
};
"""


class Figure(NamedTuple):
    work: str
    measured: str
    target: str
    holds: bool


def seconds(work, *arguments):
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


class Rig:
    def __init__(self, stack):
        self._stack = stack
        self._root = Path(stack.enter_context(tempfile.TemporaryDirectory()))

    def folder(self):
        return Path(tempfile.mkdtemp(dir=self._root))

    def python(self, *arguments, cwd=ROOT):
        """With bytecode cached, as it is for an installed package."""
        environment = {**os.environ, "PYTHONPYCACHEPREFIX": str(self._root / "bytecode")}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        command = [sys.executable, *map(str, arguments)]
        done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    @cached_property
    def site(self):
        if named := os.environ.get("TABLOC_SITE"):
            return Path(named).resolve()
        build_site(self._root / "site")
        return self._root / "site"

    @cached_property
    def url(self):
        return self.serve(self.site)

    def serve(self, folder):
        server = SiteServer(folder)
        self._stack.callback(server.stop)
        return server.url

    @cached_property
    def _playwright(self):
        return self._stack.enter_context(sync_playwright())

    @contextmanager
    def chromium(self):
        profile = self.folder()
        browser = Chromium(self._playwright, profile)
        try:
            yield browser
        finally:
            browser.close()
            shutil.rmtree(profile, ignore_errors=True)

    @contextmanager
    def tab(self):
        """In a new profile, once the service worker has finished caching."""
        with self.chromium() as browser:
            page = browser.open(self.url)
            wait_until_cached(page)
            page.evaluate(f"() => {{ {TIME_CALLS} }}")
            page.set_default_timeout(PATIENCE_MS)
            yield Tab(page)


def wait_for(tab, condition):
    """Polled at each frame. Playwright's own assertions back off to once a second."""
    tab.page.wait_for_function(f"() => {condition}")


def add_file(tab, path):
    tab.field("Add files").set_input_files(path)
    wait_for(tab, "!('reading' in document.documentElement.dataset)")
    wait_for(tab, "document.querySelector('tl-grid .row')")


def wait_until_finished(tab):
    wait_for(tab, "document.querySelector('.notices').textContent.includes('Finished.')")
    wait_for(tab, "document.querySelector('tl-saved').textContent.trim() === 'Saved'")


def answer_time(tab, action, gesture):
    """Milliseconds until the engine answers the call that a gesture leads to."""
    tab.page.evaluate("answered.length = 0")
    gesture()
    found = f"answered.find(([action]) => action === '{action}')"
    wait_for(tab, found)
    return tab.page.evaluate(found)[1]
