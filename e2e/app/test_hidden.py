"""A Word file's hidden text stays out of the grid until it is asked for."""

from io import BytesIO

import docx
from playwright.sync_api import expect


def contract():
    document, saved = docx.Document(), BytesIO()
    stressed = document.add_paragraph("The client pays ").add_run("within thirty days")
    stressed.bold = stressed.italic = True
    document.add_paragraph().add_run("We would accept ninety.").font.hidden = True
    document.save(saved)
    return saved.getvalue()


def test_hidden_text_is_included_by_a_tick(tab, page):
    tab.add({"terms.docx": contract()})
    tab.add_languages("de")
    expect(tab.rows).to_have_count(1)
    expect(tab.rows.locator(".as-bold.as-italic")).to_have_text("within thirty days")

    tab.screen("Files")
    tab.button("Correct terms.docx").click()
    expect(tab.dialog).to_contain_text("still in every translation: hidden text")
    expect(tab.dialog.get_by_label("Key column")).to_be_hidden()
    tab.dialog.get_by_label("Include hidden content").check()
    tab.submit()
    expect(tab.dialog).to_be_hidden()
    tab.screen("Texts")
    expect(tab.rows).to_have_count(2)
