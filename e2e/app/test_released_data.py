"""A project that the released version left in IndexedDB."""

import json

from playwright.sync_api import expect

from e2e.app.tab import Tab
from e2e.harness.chromium import wait_until_ready
from testkit.released import unpack_released

SEED = """async text => {
    const {name, version, stores} = JSON.parse(text);
    const opening = indexedDB.open(name, version);
    opening.onupgradeneeded = () => {
        for (const [storeName, records] of Object.entries(stores)) {
            const store = opening.result.createObjectStore(storeName);
            for (const [key, value] of records) {
                store.put(storeName === "chunks" ? new Uint8Array(value) : value, key);
            }
        }
    };
    await new Promise((done, fail) => [opening.onsuccess, opening.onerror] = [done, fail]);
    opening.result.close();
}"""
STATES = {
    "Add this to the cart": "Machine",
    "Your data is kept": "Machine",
    "Thank you for your order": "Human",
    "Online shop": "Same as source",
    "Returns cost a little": "To review",
    "Pay for it now": "Human",
}


def test_it_opens_whole_and_costs_nothing(chromium, site, tmp_path):
    stored = unpack_released("browser", tmp_path)
    page = chromium.open(f"{site.url}no-app-here", ready=False)
    # The stored provider's server is long gone.
    page.context.route("**/chat/completions", lambda route: route.abort())
    page.evaluate(SEED, (stored / "indexeddb.json").read_text(encoding="utf-8"))
    page.goto(site.url)
    wait_until_ready(page)

    tab = Tab(page)
    page.locator(".projects li").get_by_role("link").click()
    for source, state in STATES.items():
        expect(tab.state(source)).to_contain_text(state)
    tab.translate("Everything was up to date.")

    downloaded = (stored / "de.json").read_bytes()
    tab.add({"de.json": downloaded})
    expect(tab.state("Add this to the cart")).to_contain_text("Machine")
    expected = json.loads(downloaded) | {"unwritten": "Jetzt bezahlen"}
    assert json.loads(tab.download()["de.json"]) == expected
