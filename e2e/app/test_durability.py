"""A crash, being offline, and a second tab."""

import json

from playwright.sync_api import expect

from e2e.app.tab import Tab
from e2e.harness.chromium import wait_until_cached, wait_until_ready
from e2e.harness.probe import Probe
from testkit.providers import translated


def sentences(count):
    return {f"k{n}": f"This is sentence number {n} of the file." for n in range(count)}


def test_a_killed_browser_pays_again_only_for_calls_in_flight(tab, server, chromium):
    source = sentences(120)
    tab.add({"en.json": json.dumps(source)})
    tab.add_languages("de")
    tab.use(server, "ollama")
    server.hold(after=4)
    tab.start()
    server.wait_for(calls=6, held=2)
    sent = set(server.texts)
    in_flight = 2 * len(server.calls[0].texts)
    expect(tab.page.locator(".run")).to_contain_text(f"{len(sent) - in_flight} translated")
    expect(tab.state("number 0 ")).to_have_text("Machine")
    shown = [text for text in tab.rows.get_by_role("textbox").all_inner_texts() if text.strip()]
    url = tab.page.url

    chromium.kill()
    server.release()
    server.reset()
    tab = Tab(chromium.open(url))

    expect(tab.state("number 0 ")).to_have_text("Machine")
    # Not read from the grid, which may render fewer rows than it did before.
    kept = json.loads(tab.download()["de.json"])
    assert shown and set(shown) <= set(kept.values())
    tab.translate()
    assert len(sent & set(server.texts)) == in_flight
    assert len(server.texts) == len(set(server.texts))
    german = json.loads(tab.download()["de.json"])
    assert german == {key: translated(text, "de", "model-a") for key, text in source.items()}


def test_offline_after_a_restart(tab, server, site, chromium):
    tab.add({"en.json": json.dumps(sentences(3))})
    tab.add_languages("de")
    tab.use(server, key="sk-forgotten-with-the-tab")
    tab.translate()
    wait_until_cached(tab.page)
    chromium.close()
    site.stop()
    server.stop()

    tab = Tab(chromium.open(site.url))
    chromium.context.set_offline(True)
    expect(tab.page.get_by_text("Offline", exact=True)).to_be_visible()
    tab.page.get_by_role("link", name="en.json").click()
    tab.edit("number 0 ", "Der erste Satz.")
    tab.add({"notes.md": "This is sentence number 2 of the file.\n"})
    tab.translate()

    expect(tab.notices).to_contain_text("1 reused at no cost")
    got = tab.download()
    assert json.loads(got["de.json"])["k0"] == "Der erste Satz."
    assert got["notes.de.md"].decode().strip() == translated(sentences(3)["k2"], "de", "model-a")


def test_two_tabs_take_turns(server, chromium, serve_site, probe_folder):
    site = serve_site(probe_folder)
    tab = Tab(chromium.open(site.url))
    tab.add({"en.json": json.dumps(sentences(6))})
    tab.add_languages("de")
    tab.use(server)
    first, second = tab, Tab(chromium.open(tab.page.url))
    expect(second.notices).to_contain_text("Read-only")

    for n in range(4):
        writer, reader = (second, first) if n % 2 == 0 else (first, second)
        writer.edit(f"number {n} ", f"Satz {n}")
        expect(reader.target(f"number {n} ")).to_have_text(f"Satz {n}")
        expect(reader.notices).to_contain_text("Read-only")

    # A tab that is running a job keeps the project, and the other keeps what was typed.
    server.hold()
    first.start()
    server.wait_for(held=1)
    second.target("number 4 ").fill("Satz 4")
    second.target("number 4 ").blur()
    expect(second.toasts).to_contain_text("Another tab is running a job")
    expect(second.saved).not_to_have_text("Saved")
    server.release()
    expect(first.notices).to_contain_text("Finished.")
    second.button("Take over").click()
    second.wait_until_saved()

    german = json.loads(first.download()["de.json"])
    assert list(german.values())[:5] == [f"Satz {n}" for n in range(5)]
    assert german["k5"] == translated(sentences(6)["k5"], "de", "model-a")
    verdict = Probe(chromium.open(f"{site.url}probe.html")).run(
        """
        (entry,) = await projects.entries()
        storage = projects.storage(entry.id)
        (await storage.load()).execute("PRAGMA integrity_check").fetchall()
        """
    )
    assert verdict == [["ok"]]


def test_a_dead_engine_is_reported_and_the_edit_in_progress_recovered(tab):
    tab.add({"en.json": json.dumps(sentences(1))})
    tab.add_languages("de")
    tab.target("number 0 ").fill("Halb getippt")
    expect(tab.saved).to_have_text("Editing…")

    tab.page.workers[0].evaluate("setTimeout(() => close())")

    expect(tab.page.get_by_role("alertdialog")).to_contain_text("Tabloc stopped")
    with tab.page.expect_navigation():
        tab.page.get_by_role("alertdialog").get_by_role("button", name="Reload").click()
    wait_until_ready(tab.page)
    expect(tab.state("number 0 ")).to_have_text("Human")
    expect(tab.target("number 0 ")).to_have_text("Halb getippt")
