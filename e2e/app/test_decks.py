import re
from io import BytesIO

from playwright.sync_api import expect
from pptx import Presentation

from testkit.decks import deck


def test_a_deck_is_translated_and_a_pdf_gets_advice(tab):
    tab.add({"talk.pptx": deck(2), "talk.pdf": b"%PDF-1.7"})
    refusal = tab.notices.get_by_role("listitem").filter(has_text="talk.pdf")
    expect(refusal).to_contain_text("save it as .docx")
    expect(refusal.get_by_role("button")).to_have_count(0)
    tab.add_languages("de")
    title = "Results of week 1"
    expect(tab.row(title).locator(".key")).to_have_text("Slide 1 · heading")
    long = "Die Ergebnisse der Woche 1 in all unseren Läden im Norden und im Süden des Landes"
    tab.edit(title, long)
    expect(tab.row(title).locator(".marker")).to_have_attribute("title", re.compile("overflow"))
    (data,) = tab.download().values()
    assert Presentation(BytesIO(data)).slides[0].shapes.title.text == long
