import json

from playwright.sync_api import expect

FERRY = "The ferry leaves from the northern pier every morning."
FRENCH = "Le ferry part de la jetée nord tous les matins."


def test_a_refused_answer_is_shown_and_can_be_accepted(tab, server):
    server.translate = lambda text, *_: FRENCH if text == FERRY else "Tür  öffnen"
    tab.add({"en.json": json.dumps({"ferry": FERRY, "door": "Open the door"})})
    tab.add_languages("de")
    tab.use(server)
    tab.translate()
    expect(tab.notices).to_contain_text("1 with warnings · 1 failed")
    expect(tab.row("The ferry")).to_contain_text("reads as French, not German")
    expect(tab.row("The ferry")).to_contain_text(FRENCH)
    tab.button("Accept it anyway").click()
    expect(tab.state("The ferry")).to_have_text("Confirmed")
    expect(tab.target("The ferry")).to_have_text(FRENCH)
