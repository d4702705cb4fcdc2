import shutil

import pytest
from playwright.sync_api import expect

from e2e.harness.chromium import wait_until_cached, wait_until_ready
from tooling.site.release import seal

READ = "async path => { const r = await fetch(path); return r.ok ? r.text() : r.status }"
CHECK = """async () => {
    const registration = await (await navigator.serviceWorker.ready).update();
    const worker = registration.installing;
    await new Promise(resolve => worker.addEventListener("statechange", resolve));
    return worker.state;
}"""


@pytest.fixture
def folder(probe_folder, tmp_path):
    folder = shutil.copytree(probe_folder, tmp_path / "site")
    (folder / "optional").mkdir(exist_ok=True)
    (folder / "optional" / "runtime.txt").write_text("heavy")
    publish(folder, "one")
    return folder


def publish(folder, release):
    (folder / "release.txt").write_text(release)
    seal(folder)


def open_installed(chromium, server):
    page = chromium.open(f"{server.url}probe.html")
    page.evaluate("installOffline()")
    wait_until_cached(page)
    page.wait_for_function("navigator.serviceWorker.controller")
    return page


def test_a_new_release_waits_for_the_user_and_never_mixes(folder, serve_static, chromium):
    server = serve_static(folder)
    page, other = open_installed(chromium, server), open_installed(chromium, server)
    assert not any("optional" in path for _, path, _ in server.requests)
    assert page.evaluate(READ, "optional/runtime.txt") == "heavy"
    expect(page.locator("body")).to_be_empty()

    publish(folder, "two")
    assert page.evaluate(CHECK) == "installed"

    expect(page.locator("body")).to_contain_text("An update is waiting")
    assert page.evaluate(READ, "release.txt") == "one"
    server.stop()
    with page.expect_navigation():
        page.evaluate("() => { applyUpdate() }")
    wait_until_ready(page)
    assert page.evaluate(READ, "release.txt") == "two"
    assert page.evaluate(READ, "optional/runtime.txt") == "heavy"
    assert len(page.evaluate("caches.keys()")) == 2
    expect(other.locator("body")).to_contain_text("An update is waiting")
    assert other.evaluate(READ, "release.txt") == 409


def test_a_half_uploaded_release_is_not_installed(folder, serve_static, chromium):
    page = open_installed(chromium, serve_static(folder))
    publish(folder, "two")
    (folder / "release.txt").write_text("not yet uploaded")

    assert page.evaluate(CHECK) == "redundant"
    assert page.evaluate(READ, "release.txt") == "one"
