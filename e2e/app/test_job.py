"""The main job, from dropping files in to getting them back."""

import json
from importlib.resources import files

import polib
from markdown_it import MarkdownIt
from playwright.sync_api import expect

from e2e.harness.chromium import wait_until_ready
from testkit.providers import translated

SAMPLE = {path.name: path.read_bytes() for path in (files("tabloc.ui") / "sample").iterdir()}
KEY = "sk-test-0123456789abcdef"
STORED = """async () => {
    const done = request => new Promise(ok => request.onsuccess = () => ok(request.result));
    const database = await done(indexedDB.open("tabloc /"));
    const found = {};
    for (const name of database.objectStoreNames) {
        const values = await done(database.transaction(name).objectStore(name).getAll());
        found[name] = values.map(v => v.buffer ? new TextDecoder().decode(v) : String(v)).join("");
    }
    database.close();
    return found;
}"""


def structure(markdown):
    tokens = MarkdownIt().parse(markdown.decode())
    return [
        (token.type, token.tag, token.attrs, token.content if token.type == "code_inline" else "")
        for outer in tokens
        for token in (outer, *(outer.children or ()))
        if token.type != "text"
    ]


def test_files_come_back_translated_and_reach_only_the_provider(tab, server, site, chromium):
    server.key = KEY
    tab.add(SAMPLE)
    expect(tab.page.locator(".side-files")).to_contain_text("de.jsonTranslation · German")
    expect(tab.target("Plan the trip")).to_have_text("Plant die Reise gemeinsam")
    expect(tab.state("Plan the trip")).to_have_text("Human")
    tab.add_languages("Polish")
    tab.use(server, key=KEY)

    tab.button("Translate").click()
    expect(tab.dialog).to_contain_text(f"will go to 127.0.0.1:{server.port}")
    assert server.calls == []
    tab.submit("Start")
    expect(tab.state("Your first trip")).to_have_text("Machine")
    expect(tab.notices).to_contain_text("Finished.")
    tab.edit("Start a new trip", "Neue Reise")
    tab.page.reload()
    wait_until_ready(tab.page)
    expect(tab.target("Start a new trip")).to_have_text("Neue Reise")
    got = tab.download()

    assert set(got) == {
        "de.json",
        "pl.json",
        "emails.po",
        "emails.pl.po",
        "guide.de.md",
        "guide.pl.md",
    }
    german, polish = json.loads(got["de.json"]), json.loads(got["pl.json"])
    assert german["trip"]["create"] == "Neue Reise"
    assert german["nav"] == json.loads(SAMPLE["de.json"])["nav"]
    assert polish["budget"]["settled"] == translated("Everyone is settled up.", "pl", "model-a")
    assert "{{count}}" in polish["trip"]["nights_few"]
    catalog = polib.pofile(got["emails.pl.po"].decode())
    assert (catalog.metadata["Language"], catalog.percent_translated()) == ("pl", 100)
    assert [len(entry.msgstr_plural) for entry in catalog if entry.msgid_plural] == [3]
    assert structure(got["guide.pl.md"]) == structure(SAMPLE["guide.md"])
    assert b"SHARING COSTS" in got["guide.pl.md"]

    # The key outlived the reload, in the tab alone.
    tab.add_languages("fr")
    tab.translate()
    stored = tab.page.evaluate(STORED)
    assert "Neue Reise" in stored["chunks"]
    assert KEY not in json.dumps(stored) + tab.page.content() + repr(got)
    assert chromium.hosts == {f"127.0.0.1:{site.port}", f"127.0.0.1:{server.port}"}
    assert chromium.errors == []


def test_only_what_changed_is_sent_and_a_hand_edit_survives(tab, server):
    source = {"a": "Open the door", "b": "Close the window", "c": "Water the plants"}
    tab.add({"en.json": json.dumps(source)})
    tab.add_languages("de")
    tab.use(server)

    def sent():
        server.reset()
        tab.translate()
        expect(tab.target("Water the plants")).to_have_text("Blumen gießen")
        return sorted(server.texts)

    tab.translate()
    tab.edit("Water the plants", "Blumen gießen")
    assert sent() == []

    source["a"] = "Open the garden door"
    tab.add({"en.json": json.dumps(source)})
    expect(tab.state("garden door")).to_have_text("Outdated")
    assert sent() == ["Open the garden door"]

    tab.button("Model and key").click()
    tab.field("Model").fill("model-b")
    tab.submit()
    assert sent() == ["Close the window", "Open the garden door"]
    assert json.loads(tab.download()["de.json"]) == {
        "a": translated(source["a"], "de", "model-b"),
        "b": translated(source["b"], "de", "model-b"),
        "c": "Blumen gießen",
    }

    tab.add_languages("fr")
    assert sent() == sorted(source.values())


def test_every_view_is_accessible_and_a_project_can_be_deleted(tab, server):
    tab.page.get_by_role("switch", name="Nothing leaves this device").check()
    tab.button("Try a sample").click()
    tab.target("Welcome back").click()
    tab.assert_accessible()

    tab.field("Provider").select_option("anthropic")
    tab.field("API key").fill(KEY)
    tab.button("Test connection").click()
    expect(tab.dialog.get_by_role("alert")).to_contain_text("Nothing leaves this device")
    tab.assert_accessible()
    tab.field("Base URL").fill(server.base_url("anthropic"))
    tab.button("Fetch list").click()
    expect(tab.dialog.locator("#models option")).to_have_count(2)
    tab.button("Test connection").click()
    expect(tab.dialog).to_contain_text("GOOD MORNING")
    tab.submit()

    tab.screen("Files")
    tab.translate()
    tab.assert_accessible()
    tab.page.get_by_role("link", name="all projects").click()
    expect(tab.page.locator(".projects")).to_contain_text("4 files · de · on this device only")
    tab.assert_accessible()

    tab.button("Delete Sample").click()
    tab.submit("Delete")
    expect(tab.page.locator(".projects")).to_have_count(0)
    assert tab.page.evaluate(STORED)["chunks"] == ""
