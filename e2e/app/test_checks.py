"""Fixing, dismissing and overriding what the checks find."""

import json

from playwright.sync_api import expect

ENGLISH = {
    "hello": "Hello, {name}!",
    "left": "Only {count} seats are left",
    "saved": "Your order was saved.",
    "more": "Learn more.",
}
GERMAN = {
    "hello": "Hallo, {Name}!",
    "left": "Nur noch {count} Plätze",
    "saved": "Ihre  Bestellung wurde gespeichert",
    "more": "Mehr erfahren",
}


def test_findings_are_fixed_dismissed_and_overridden(tab):
    panel, markers = tab.page.locator("#panel"), tab.rows.locator(".marker")

    def german():
        return json.loads(tab.download()["de.json"])

    tab.add({"en.json": json.dumps(ENGLISH), "de.json": json.dumps(GERMAN)})
    expect(markers).to_have_count(3)
    assert german() == GERMAN

    tab.target("Hello").click()
    expect(panel).to_contain_text("{Name} is not in the source.")
    tab.assert_accessible()
    tab.button("Fix: Placeholders").click()
    expect(markers).to_have_count(2)

    tab.target("Your order").click()
    tab.button("Fix: Double space").click()
    expect(tab.button("Fix: Double space")).to_have_count(0)
    tab.button("Fix: End punctuation").click()
    expect(tab.target("Your order")).to_have_text("Ihre Bestellung wurde gespeichert.")

    tab.target("Learn more").click()
    tab.button("Dismiss: End punctuation").click()
    expect(panel).to_contain_text("Dismissed")
    expect(markers).to_have_count(0)

    tab.edit("seats", "Fast ausverkauft")
    expect(tab.row("seats").locator(".marker.danger")).to_be_visible()
    fixed = GERMAN | {"hello": "Hallo, {name}!", "saved": "Ihre Bestellung wurde gespeichert."}
    assert german() == fixed
    tab.target("seats").click()
    tab.button("Override: Placeholders").click()
    expect(panel).to_contain_text("Overridden")
    tab.assert_accessible()
    tab.wait_until_saved()

    tab.page.reload()
    expect(tab.rows).to_have_count(4, timeout=60_000)
    expect(markers).to_have_count(0)
    assert german() == fixed | {"left": "Fast ausverkauft"}
    tab.edit("Learn more", "Mehr dazu")
    expect(markers).to_have_count(1)
