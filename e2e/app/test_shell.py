"""Dropping files, choosing a folder, moving to a new release, and what the page does by itself."""

import json
import shutil

from playwright.sync_api import expect

from e2e.app.tab import Tab
from e2e.harness.chromium import wait_until_cached, wait_until_ready
from tooling.site.release import seal

_COUNT_REQUESTS_TO_PERSIST = """window.asked = 0;
    StorageManager.prototype.persisted = async () => false;
    StorageManager.prototype.persist = async () => Boolean(++window.asked);"""


def drop(page, *paths):
    session = page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(path) for path in paths], "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": step, "x": 600, "y": 300, "data": data})


def test_a_dropped_folder_survives_an_update(site_folder, serve_static, chromium, tmp_path):
    contents = {
        "shop/locales/en.json": '{"a": "Add to cart"}',
        "shop/locales/fr.json": '{"a": "Ajouter au panier"}',
        "shop/logo.png": "not a text",
        "shop/node_modules/x/README.md": "Not ours",
        "docs/intro.md": "Read this first",
        "docs/.git/notes.md": "Not ours",
    }
    for path, text in contents.items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(text)
    site = shutil.copytree(site_folder, tmp_path / "site")
    tab = Tab(chromium.open(serve_static(site).url))
    expect(tab.button("Try a sample")).to_be_visible()

    drop(tab.page, tmp_path / "shop")
    expect(tab.target("Add to cart")).to_have_text("Ajouter au panier")
    expect(tab.toasts).to_contain_text("Left out 1 file")
    tab.screen("Files")
    tab.field("Add a folder").set_input_files(tmp_path / "docs")
    paths = tab.page.locator("tbody strong")
    expected = ["shop/locales/en.json", "shop/locales/fr.json", "docs/intro.md"]
    expect(paths).to_have_text(expected)

    wait_until_cached(tab.page)
    (site / "news.txt").write_text("a new release")
    seal(site)
    tab.page.evaluate("navigator.serviceWorker.ready.then(found => { found.update() })")
    expect(tab.page.get_by_text("An update is available")).to_be_visible()
    with tab.page.expect_navigation():
        tab.button("Reload").click()
    wait_until_ready(tab.page)
    expect(paths).to_have_text(expected)
    tab.page.go_back()
    expect(tab.rows).to_have_count(2)


def test_the_page_has_a_manifest_asks_to_keep_its_storage_and_keeps_a_button_busy(tab):
    session = tab.page.context.new_cdp_session(tab.page)
    manifest = session.send("Page.getAppManifest")
    assert manifest["errors"] == []
    assert json.loads(manifest["data"])["display"] == "standalone"
    tab.page.evaluate(f"() => {{ {_COUNT_REQUESTS_TO_PERSIST} }}")

    tab.add({"en.json": '{"a": "Add to cart"}'})
    tab.add_languages("de")
    tab.page.wait_for_function("() => asked === 1")

    tab.button("Translate").evaluate("button => { button.ariaBusy = 'true' }")
    tab.field("Provider").select_option("pseudo")
    expect(tab.page.locator(".toolbar option[value=pseudo]")).to_have_attribute("selected", "")
    expect(tab.button("Translate")).to_have_attribute("aria-busy", "true")
