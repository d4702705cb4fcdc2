import json

from playwright.sync_api import expect

THINGS = {"playlist": "Liste", "album": "Album", "song": "Lied", "folder": "Ordner"}
VERBS = {"Delete": "löschen", "Share": "teilen"}
TEXTS = {
    f"{verb} {{name}}'s {thing}": f"{ding} von {{name}} {tun}"
    for verb, tun in VERBS.items()
    for thing, ding in THINGS.items()
}


def test_two_models_are_compared_with_the_translators(tab, server):
    files = {"en.json": TEXTS.keys(), "de.json": TEXTS.values()}
    tab.add({n: json.dumps({f"k{i}": t for i, t in enumerate(ts)}) for n, ts in files.items()})
    tab.use(server)
    tab.menu("Evaluate models…")
    tab.field("Models").fill("model-a, model-b")
    tab.submit("Show the price")
    expect(tab.page.locator(".screen")).to_contain_text("4 texts will go to")
    tab.button("Start").click()
    expect(tab.page.locator(".concordance")).to_contain_text("model-b")
    expect(tab.button("Stop")).to_have_count(0)
    assert [call.model for call in server.calls] == ["model-a", "model-b"]
    tab.assert_accessible()
