"""Reviewing a job by keyboard alone."""

import json

from playwright.sync_api import expect

from e2e.app.tab import Tab
from e2e.harness.chromium import wait_until_cached

ENGLISH = {
    "save": "Save",
    "hello": "Hello, {{name}}!",
    "terms": "Read <b>the terms</b> first",
    "cart": "Your basket is empty",
    "pay": "Pay for the basket",
    "again": "Save",
    "brand": "Tabloc Cloud",
}
GERMAN = {"hello": "Hallo!", "cart": "Ihr Korb ist leer", "pay": "Korb  bezahlen"}
GUIDE = "The tea is green. It grows on **high** hills. We pick it by hand.\n"


def reopened_offline(tab, site, chromium):
    wait_until_cached(tab.page)
    address = tab.page.url
    chromium.close()
    site.stop()
    tab = Tab(chromium.open(address))
    chromium.context.set_offline(True)
    expect(tab.page.get_by_text("Offline", exact=True)).to_be_visible()
    return tab


def test_a_review_by_keyboard_alone_and_offline_is_in_the_download(tab, site, chromium):
    tab.add({"en.json": json.dumps(ENGLISH), "de.json": json.dumps(GERMAN)})
    tab.add({"guide.md": GUIDE})
    tab.wait_until_saved()
    tab = reopened_offline(tab, site, chromium)
    page, keys = tab.page, tab.page.keyboard
    panel, progress = page.locator("#panel"), page.locator(".grid-progress")
    expect(tab.rows).to_have_count(8)

    keys.press("?")
    expect(tab.dialog).to_contain_text("Confirm, and go to the next")
    tab.assert_accessible()
    keys.press("Escape")

    # A confirmed text fills its repeat.
    keys.press("Control+f")
    keys.press("Enter")
    expect(tab.target("Save").first).to_be_focused()
    keys.type("Speichern")
    keys.press("Control+Enter")
    expect(tab.button("Fill 1 repeat")).to_be_visible()
    tab.assert_accessible()
    keys.press("Alt+r")
    expect(tab.target("again")).to_have_text("Speichern")

    # The file's text lacks its placeholder.
    expect(tab.row("Hello").locator(".marker.danger")).to_be_visible()
    keys.press("Backspace")
    keys.type(", ")
    keys.press("Control+,")
    keys.type("!")
    keys.press("Control+Enter")
    expect(tab.row("Hello").locator(".marker")).to_have_count(0)

    # A pair of tags goes round the selection.
    keys.type("Lesen Sie zuerst die AGB")
    for _ in "die AGB":
        keys.press("Shift+ArrowLeft")
    page.wait_for_function("getSelection().toString() === 'die AGB'")
    keys.press("Control+,")
    keys.press("Control+Enter")

    keys.press("F8")
    expect(tab.target("Pay for")).to_be_focused()
    keys.press("Alt+Enter")
    expect(tab.state("Pay for")).to_have_text("Human")
    expect(tab.row("Pay for").locator(".marker")).to_have_count(0)

    # A saved slip is taken back by undo, and another from the history.
    keys.type(" bitte")
    keys.press("Enter")
    expect(tab.target("again")).to_be_focused()
    tab.wait_until_saved()
    keys.press("Control+z")
    expect(tab.target("Pay for")).to_have_text("Korb bezahlen")
    expect(tab.target("Pay for")).to_be_focused()
    keys.press("ArrowUp")
    keys.press("Control+a")
    keys.type("Leer")
    keys.press("Control+s")
    expect(panel.get_by_text("Leer", exact=True)).to_be_visible()
    keys.press("Alt+p")
    restore = panel.get_by_role("button", name="Restore", exact=True)
    keys.press("ArrowUp")
    expect(restore).to_be_focused()
    tab.assert_accessible()
    keys.press("Enter")
    expect(tab.target("Your basket")).to_have_text("Ihr Korb ist leer")
    expect(tab.target("Your basket")).to_be_focused()

    keys.press("Control+h")
    expect(tab.field("Find")).to_be_focused()
    keys.type("korb")
    keys.press("Tab")
    keys.type("warenkorb")
    expect(tab.dialog.locator("ins")).to_have_text(["Warenkorb", "Warenkorb"])
    tab.assert_accessible()
    keys.press("Enter")
    expect(tab.target("Pay for")).to_have_text("Warenkorb bezahlen")

    # Outside its field, a row takes the keys of a list. Tab leaves the grid after one row.
    keys.press("Escape")
    keys.press("End")
    keys.press("ArrowUp")
    keys.press("Enter")
    keys.press("Alt+x")
    expect(tab.state("Tabloc Cloud")).to_have_text("Excluded")
    for _ in range(2):
        keys.press("Tab")
    expect(tab.button("Next problem")).to_be_focused()
    for _ in range(2):
        keys.press("Shift+Tab")
    keys.press("Alt+ArrowDown")

    keys.type("Der Tee ist grün.")
    keys.press("Control+Enter")
    expect(progress).to_contain_text("1 of 3 sentences")
    expect(tab.state("The tea")).to_have_text("Draft")
    keys.type("Er wächst auf **hohen** Hügeln.")
    keys.press("Control+Enter")
    keys.type("Wir pflücken ihn von Hand.")
    keys.press("Control+Enter")
    expect(tab.state("The tea")).to_have_text("Confirmed")
    expect(tab.target("The tea").nth(1).locator(".chip")).to_have_count(2)

    keys.press("Alt+a")
    keys.press("ArrowDown")
    keys.press("Enter")
    expect(tab.dialog).to_contain_text("2 human")
    tab.assert_accessible()
    keys.press("Enter")
    expect(progress).to_have_text("Confirmed: 7 of 7 texts, 3 of 3 sentences")

    got = tab.download(lambda: keys.press("Control+Shift+s"))
    assert json.loads(got["de.json"]) == {
        "save": "Speichern",
        "hello": "Hallo, {{name}}!",
        "terms": "Lesen Sie zuerst <b>die AGB</b>",
        "cart": "Ihr Warenkorb ist leer",
        "pay": "Warenkorb bezahlen",
        "again": "Speichern",
    }
    assert got["guide.de.md"].decode() == (
        "Der Tee ist grün. Er wächst auf **hohen** Hügeln. Wir pflücken ihn von Hand.\n"
    )
    assert chromium.errors == []
