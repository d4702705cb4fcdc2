"""A project as a file: between browsers, to the CLI and back, and out of a full browser."""

import json
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import expect

from e2e.app.tab import Tab
from e2e.harness.chromium import wait_until_cached, wait_until_ready
from testkit.providers import translated

TEXTS = {f"k{n}": f"This is sentence number {n} of the file." for n in range(3)}


def export(tab):
    tab.menu("Export project…")
    with tab.page.expect_download() as pending:
        tab.submit("Export")
    return Path(pending.value.path()).read_bytes()


def test_a_project_goes_to_the_cli_and_back(tab, server, site, new_chromium, tmp_path):
    tab.add({"en.json": json.dumps(TEXTS)})
    tab.add_languages("de")
    tab.use(server, "ollama", key="sk-never-exported")
    tab.translate()
    tab.edit("number 0 ", "Von Hand.")
    tab.button("Back up").click()
    expect(tab.dialog).to_contain_text("may erase it")
    tab.assert_accessible()
    tab.dialog.get_by_role("button", name="Cancel").click()
    store = tmp_path / "shop.tabloc"
    store.write_bytes(export(tab))
    expect(tab.button("Back up")).to_be_hidden()
    assert b"sk-never-exported" not in store.read_bytes()

    server.reset()
    (tmp_path / "en.json").write_text(json.dumps({**TEXTS, "new": "Only this one is new."}))
    command = "translate en.json --to de --provider ollama --model model-a --store shop.tabloc"
    command += f" --base-url {server.base_url('ollama')}"
    subprocess.run([sys.executable, "-m", "tabloc", *command.split()], cwd=tmp_path, check=True)
    assert server.texts == ["Only this one is new."]
    assert json.loads((tmp_path / "de.json").read_text(encoding="utf-8"))["k0"] == "Von Hand."

    other = Tab(new_chromium().open(site.url))
    other.add({"broken.tabloc": store.read_bytes()[:20_000]})
    expect(other.toasts).to_contain_text("damaged")
    other.field("Import a project").set_input_files(store)
    expect(other.target("Only this")).to_have_text(
        translated("Only this one is new.", "de", "model-a")
    )
    other.wait_until_saved()
    other.page.reload()
    wait_until_ready(other.page)
    expect(other.target("number 0 ")).to_have_text("Von Hand.")
    other.page.get_by_role("link", name="all projects").click()
    expect(other.page.get_by_text("Tabloc uses")).to_be_visible()
    expect(other.page.locator(".projects li")).to_have_count(1)
    other.assert_accessible()


def test_a_full_browser_pays_for_nothing_and_still_exports(tab, server, chromium):
    devtools = chromium.context.new_cdp_session(tab.page)
    origin = tab.page.evaluate("location.origin")

    def set_quota(**size):
        devtools.send("Storage.overrideQuotaForOrigin", {"origin": origin, **size})

    # Chromium looks at the quota again only when the room that it last saw has been used up.
    wait_until_cached(tab.page)
    set_quota(quotaSize=tab.page.evaluate("navigator.storage.estimate()")["usage"] + 1_500_000)
    many = {f"k{n}": f"This is sentence number {n} of the file." for n in range(1500)}
    tab.add({"en.json": json.dumps(many), "de.json": '{"k0": "Von Hand."}'})
    tab.use(server, "ollama")
    server.hold(after=2)
    tab.start()
    server.wait_for(held=2)

    set_quota(quotaSize=1)
    server.release()

    expect(tab.notices).to_contain_text("no room left")
    expect(tab.notices).to_contain_text("Stopped.")
    assert len(server.texts) < len(many) * 0.8
    assert json.loads(tab.download()["de.json"])["k0"] == "Von Hand."
    assert export(tab).startswith(b"SQLite")

    set_quota()
    tab.button("Try again").click()
    tab.translate()
    assert sorted(server.texts) == sorted(list(many.values())[1:])
