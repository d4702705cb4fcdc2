import os
import shutil
from contextlib import ExitStack
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from e2e.harness.chromium import Chromium
from e2e.harness.probe import Probe, add_probe
from testkit.sites import SiteServer, StaticServer
from tooling.site.assemble import build_site

expect.set_options(timeout=20_000)
# These are heavy, so they run only when named, as `make test-models` and `make test-wide` do.
collect_ignore = ["models", "wide", "soak/test_browser_kills.py", "soak/test_cli_kills.py"]


@pytest.fixture(scope="session")
def site_folder(tmp_path_factory):
    """The built site that TABLOC_SITE names, or else a fresh build."""
    if named := os.environ.get("TABLOC_SITE"):
        return Path(named).resolve()
    folder = tmp_path_factory.mktemp("site")
    build_site(folder)
    return folder


@pytest.fixture(scope="session")
def probe_folder(site_folder, tmp_path_factory):
    """A copy of the site with probe.html in it."""
    folder = shutil.copytree(site_folder, tmp_path_factory.mktemp("probe") / "site")
    add_probe(folder)
    return folder


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture
def cleanup():
    with ExitStack() as stack:
        yield stack.callback


@pytest.fixture
def serve_site(site_folder, cleanup):
    def serve(folder=site_folder, upstreams=None):
        server = SiteServer(folder, upstreams)
        cleanup(server.stop)
        return server

    return serve


@pytest.fixture
def serve_static(cleanup):
    def serve(folder):
        server = StaticServer(folder)
        cleanup(server.stop)
        return server

    return serve


@pytest.fixture
def site(serve_site):
    return serve_site()


@pytest.fixture
def new_chromium(playwright, tmp_path_factory, cleanup):
    """Make a browser with a profile of its own. Takes Playwright's context options."""

    def create(**options):
        profile = tmp_path_factory.mktemp("profile")
        browser = Chromium(playwright, profile, sparing=True, **options)
        cleanup(shutil.rmtree, profile, ignore_errors=True)
        cleanup(browser.close)
        return browser

    return create


@pytest.fixture
def chromium(new_chromium):
    return new_chromium()


@pytest.fixture
def page(site, chromium):
    """The app, ready, in a new profile."""
    return chromium.open(site.url)


@pytest.fixture
def open_probe(serve_site, probe_folder, chromium):
    """Open one more tab in which a test can run Python."""
    server = serve_site(probe_folder)
    return lambda url=server.url: Probe(chromium.open(f"{url}probe.html"))
