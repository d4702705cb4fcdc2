"""Translating with no key. transformers.js and its runtime are real here. The hub, the model and
the browser's Translator API are stand-ins; `make test-models` runs real models."""

import json
import re

import pytest
from playwright.sync_api import expect

from e2e.app.models_dialog import ModelsDialog
from e2e.app.tab import Tab
from e2e.harness.chromium import wait_until_cached, wait_until_ready
from testkit.providers import tiny_model
from testkit.providers.hub import REVISION, Hub

TEXTS = {
    "two": "Save the file. Then close it.",
    "name": "Hello {name}, welcome back",
    "bold": "Press <b>Start</b> to go on",
}
# Keeps to the API's rules: a download needs a click of its own, and can be aborted.
TRANSLATOR = """
const had = new Set(["de"]);
window.asked = [];
let clicks = 0;
addEventListener("click", () => clicks = 1, true);
window.Translator = {
    availability: async ({targetLanguage: to}) =>
        to === "cy" ? "unavailable" : had.has(to) ? "available" : "downloadable",
    async create({targetLanguage: to, monitor, signal}) {
        if (!had.has(to)) {
            if (!clicks) throw new DOMException("No click", "NotAllowedError");
            clicks = 0;
            const events = new EventTarget();
            monitor(events);
            events.dispatchEvent(Object.assign(new Event("downloadprogress"), {loaded: 0.4}));
            await new Promise((resolve, reject) => {
                window.finishDownload = resolve;
                signal.onabort = () => reject(signal.reason);
            });
            had.add(to);
        }
        const translate = async text => (asked.push(text), `${to}: ${text}`);
        return {translate, destroy() {}};
    },
};"""


@pytest.fixture
def hub(cleanup):
    hub = Hub(
        {
            "Xenova/opus-mt-en-de": tiny_model.marian(padding=3_000_000),
            "Xenova/opus-mt-en-ROMANCE": tiny_model.marian("ROMANCE", [">>pt<<", ">>pt_BR<<"]),
        }
    )
    cleanup(hub.stop)
    return hub


def open_with(script, chromium, site):
    page = chromium.open("about:blank", ready=False)
    page.context.add_init_script(script)
    page.goto(site.url)
    wait_until_ready(page)
    return Tab(page)


def runtime_requests(chromium):
    return [url for url in chromium.requests if "/optional/model-" in url]


def test_the_browsers_translator_is_the_default_where_there_is_one(chromium, site):
    tab = open_with(TRANSLATOR, chromium, site)
    models = ModelsDialog(tab)
    tab.add({"en.json": json.dumps(TEXTS)})
    tab.add_languages("de, fr, it, cy")
    expect(tab.field("Provider")).to_have_value("browser")

    tab.button("Translate").click()
    expect(models.row("German")).to_contain_text("Ready")
    expect(models.row("Welsh")).to_contain_text("does not translate English into Welsh")
    tab.button("Download languages").click()
    expect(models.row("French")).to_contain_text("Downloading… 40%")
    expect(models.row("Italian")).to_contain_text("needs a click for each language")
    tab.assert_accessible()
    tab.page.evaluate("finishDownload()")
    expect(models.row("French")).to_contain_text("Ready")

    tab.page.clock.install()
    tab.button("Get Italian").click()
    expect(models.row("Italian")).to_contain_text("Downloading… 40%")
    tab.page.clock.fast_forward("01:01")
    expect(models.row("Italian")).to_contain_text("nothing came for a minute")
    assert tab.page.evaluate("asked") == []
    tab.submit("Start")

    expect(tab.toasts).to_contain_text("for want of a model: Italian, Welsh")
    expect(tab.notices).to_contain_text("Finished.")
    assert json.loads(tab.download()["fr.json"]) == {
        "two": "fr: Save the file. fr: Then close it.",
        "name": "fr: Hello {name}, welcome back",
        "bold": "fr: Press <b>Start</b> to go on",
    }
    assert chromium.hosts == {f"127.0.0.1:{site.port}"}
    assert runtime_requests(chromium) == []
    assert chromium.errors == []


def test_a_model_is_downloaded_when_asked_and_then_works_offline(chromium, site, hub, tmp_path):
    tab = open_with("delete window.Translator", chromium, site)
    models = ModelsDialog(tab)
    # So that the default hub is not asked before this test's own is set.
    tab.page.get_by_label("Nothing leaves this device").check()
    tab.add({"en.json": json.dumps(TEXTS | {"sign": "All done 🎉", "gap": "Ask the Ärzte now"})})
    tab.add_languages("de, pt-BR, pl")
    expect(tab.field("Provider")).to_have_value("local")
    wait_until_cached(tab.page)

    tab.button("Translate").click()
    models.set("Model hub", hub.url)
    expect(tab.dialog).to_contain_text("downloaded once from 127.0.0.1")
    assert hub.paths == []
    tab.button("Ask the hub for sizes").click()
    expect(models.row("German")).to_contain_text("Not downloaded3 MB")
    expect(models.row("Polish")).to_contain_text("no public model called Xenova/m2m100_418M")
    expect(tab.button("Start")).to_be_hidden()
    assert hub.downloads == runtime_requests(chromium) == []

    hub.flowing.clear()
    tab.button("Get German").click()
    expect(models.row("German")).to_contain_text(re.compile(r"Downloading… (49|50)%"))
    tab.assert_accessible()
    tab.button("Cancel German").click()
    expect(models.row("German")).to_contain_text("Not downloaded")
    hub.breaks_off = True
    hub.flowing.set()
    tab.button("Get German").click()
    expect(models.row("German")).to_contain_text("The download broke off")
    hub.breaks_off = False
    tab.button("Download 3 MB").click()
    expect(models.row("German")).to_contain_text("Ready")
    expect(models.row("Portuguese")).to_contain_text("Ready")
    assert not any(path.endswith("/encoder_model.onnx") for path in hub.downloads)

    address = tab.page.url
    chromium.close()
    hub.stop()
    site.stop()
    tab = Tab(chromium.open(address))
    models = ModelsDialog(tab)
    tab.translate()
    got = tab.download()
    assert json.loads(got["de.json"]) == {
        "two": "SAVÉ THÉ FILÉ. THÉN CLOSÉ IT.",
        "name": "HÉLLO {name}, WÉLCOMÉ BACK",
        "bold": "PRÉSS <b>START</b> TO GO ON",
        "sign": "ALL DONÉ 🎉",
        "gap": "ASK THÉ RZTÉ NOW",
    }
    assert json.loads(got["pt-BR.json"])["two"] == "1SAVÉ THÉ FILÉ. 1THÉN CLOSÉ IT."
    expect(tab.state("Hello")).to_have_text("Machine")
    expect(tab.state("All done")).to_have_text("Machine")
    expect(tab.state("Ask the")).to_have_text("To review")
    expect(tab.state("Press")).to_have_text("To review")

    folder = tmp_path / "many"
    (folder / "onnx").mkdir(parents=True)
    files = tiny_model.m2m100("en", "pl")
    (folder / "config.json").write_bytes(files["config.json"])
    tab.button("Model and key").click()
    models.use_folder(folder)
    expect(tab.dialog).to_contain_text("many is not an ONNX translation model")
    for path, data in files.items():
        (folder / path).write_bytes(data)
    models.use_folder(folder)
    expect(models.row("Polish")).to_contain_text("Ready")
    expect(models.row("German")).to_contain_text("does not translate English into German")
    tab.button("Remove Xenova/opus-mt-en-de").click()
    expect(tab.page.locator("#model-store tbody tr")).to_have_count(2)
    tab.submit("Close")
    tab.start()
    tab.view("pl")
    expect(tab.target("Save the file")).to_have_text("SAVÉ THÉ FILÉ. THÉN CLOSÉ IT.")
    tab.screen("Journal")
    expect(tab.page.locator("body")).to_contain_text(f"Xenova/opus-mt-en-de@{REVISION[:12]}")
    assert chromium.hosts == {f"127.0.0.1:{site.port}", hub.host}
