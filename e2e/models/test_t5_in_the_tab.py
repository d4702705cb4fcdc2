"""The real google-t5/t5-small in Chromium. A stand-in hub serves this machine's export of it."""

import json
import re

import pytest
from playwright.sync_api import expect

from e2e.app.models_dialog import ModelsDialog
from e2e.app.tab import Tab
from e2e.harness.chromium import wait_until_cached
from testkit.providers.hub import Hub
from tooling.models import T5

MODEL = "google-t5/t5-small"
PATIENCE_MS = 3_600_000
ENDED = re.compile("Finished|Stopped")


@pytest.fixture
def hub(cleanup):
    files = (path for path in T5.rglob("*") if path.is_file())
    hub = Hub({MODEL: {path.relative_to(T5).as_posix(): path.read_bytes() for path in files}})
    cleanup(hub.stop)
    return hub


@pytest.fixture
def tab(page, hub):
    """A project whose model is downloaded."""
    tab = Tab(page)
    page.set_default_timeout(PATIENCE_MS)
    page.get_by_label("Nothing leaves this device").check()
    tab.add({"en.json": json.dumps({"error": "The file could not be opened."})})
    tab.add_languages("de")
    tab.field("Provider").select_option("local")
    tab.button("Model and key").click()
    models = ModelsDialog(tab)
    models.set("Model hub", hub.url)
    expect(tab.dialog).to_contain_text("downloaded once from 127.0.0.1")
    models.set("Model", MODEL)
    expect(models.row("German")).to_contain_text(MODEL)
    tab.button("Ask the hub for sizes").click()
    tab.button("Get German").click()
    expect(models.row("German")).to_contain_text("Ready", timeout=PATIENCE_MS)
    tab.submit("Close")
    wait_until_cached(page)
    return tab


def translate(tab):
    tab.button("Translate").click()
    expect(tab.notices).to_contain_text(ENDED, timeout=PATIENCE_MS)
    print("\n" + tab.notices.inner_text())
    return tab.download()


def test_it_translates_online_and_offline_after_a_restart(tab, chromium, site, hub):
    german = json.loads(translate(tab)["de.json"])
    assert german == {"error": "Die Datei konnte nicht geöffnet werden."}

    address = tab.page.url
    chromium.close()
    hub.stop()
    site.stop()
    tab = Tab(chromium.open(address))
    tab.page.context.set_offline(True)
    tab.add({"en.json": json.dumps({"two": "The house is small. We thank {name} for the book."})})
    german = json.loads(translate(tab)["de.json"])
    assert german == {"two": "Das Haus ist klein. Wir danken {name} für das Buch."}
    assert chromium.hosts == {f"127.0.0.1:{site.port}", hub.host}


def test_wireguard(tab, wireguard):
    tab.add({"strings.xml": wireguard.english})
    (written,) = (data for path, data in translate(tab).items() if path.endswith(".xml"))
    score = wireguard.score(written)
    print("t5-small:", score, tab.page.locator("#language-de").inner_text())
    assert score.valid >= 0.95 * score.strings
    assert score.chrf_of_all > score.chrf_of_english + 10
