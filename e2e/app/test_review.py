"""A second opinion: review, sort, fix and dismiss, then ask for alternatives."""

import json

from playwright.sync_api import expect

TEXTS = {
    "greeting": ("Welcome back, {name}", "Willkommen zurück, {name}"),
    "save": ("Save your changes", "Speichere Ihre Änderungen"),
    "keep": ("Do not delete this file", "Diese Datei löschen"),
}
FIELDS = ("category", "span", "reason", "severity", "fix")
ERRORS = {
    "Save your changes": ("register", "Speichere", "It mixes <b>du</b> and Sie.", "minor", ""),
    "Do not delete this file": (
        "meaning",
        "löschen",
        "The negation is lost, so it says the opposite.",
        "critical",
        "Diese Datei nicht löschen",
    ),
}


def test_a_second_opinion(tab, server):
    server.review = lambda item: [
        dict(zip(FIELDS, error, strict=True))
        for text, error in ERRORS.items()
        if text == item["text"]
    ]
    english, german = ({key: pair[n] for key, pair in TEXTS.items()} for n in (0, 1))
    tab.add({"en.json": json.dumps(english), "de.json": json.dumps(german)})
    tab.use(server)
    tab.button("Review").click()
    expect(tab.dialog).to_contain_text("3 texts to review")
    tab.dialog.get_by_role("combobox", name="Reviewer").select_option("openai")
    tab.field("Model").fill("model-b")
    tab.field("Model").blur()
    expect(tab.dialog).to_contain_text("(model-b)")
    tab.assert_accessible()
    tab.submit("Start")
    expect(tab.notices).to_contain_text("Reviewed 3 texts: 2 findings")
    tab.button("Show worst first").click()
    expect(tab.rows.locator(".key")).to_have_text(["keep", "save"])

    panel = tab.page.locator("#panel")
    tab.target("keep").click()
    expect(panel).to_contain_text("Critical")
    tab.button("Fix: Review: meaning").click()
    expect(tab.target("keep")).to_have_text("Diese Datei nicht löschen")
    tab.target("save").click()
    expect(panel).to_contain_text("<b>du</b>")
    tab.button("Dismiss: Review: register").click()
    expect(panel).to_contain_text("Dismissed")

    server.answer_item = lambda item: ["Speichern", "Sichern", "Ablegen"][item["alternative"] - 1]
    tab.target("save").press("Alt+g")
    tab.field("Wish").fill("shorter")
    tab.page.set_viewport_size({"width": 400, "height": 800})
    tab.submit("Ask")
    offer = panel.locator(".panel-item", has_text="Sichern")
    expect(offer).to_be_in_viewport()
    offer.get_by_role("button", name="Use").click()
    expect(tab.target("save")).to_have_text("Sichern")
    assert [call.model for call in server.calls] == ["model-b", "model-a"]
