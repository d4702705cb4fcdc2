"""openpyxl makes the glossaries."""

from io import BytesIO

import pytest
from openpyxl import Workbook
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

from tabloc.errors import FormatError
from tabloc.terms.files import read_terms, with_terms
from tabloc.terms.glossary import Rule, Term


def workbook(**sheets):
    book, saved = Workbook(), BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "Old" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


def terms(data):
    return read_terms(data, "Terms.XLSX", "en", ["de", "fr"])


def test_a_workbook_gives_what_its_csv_does():
    rich = CellRichText("Waren", TextBlock(InlineFont(b=True), "korb"))
    data = workbook(
        About=[["Kept by the legal team", "2024"]],
        Terms=[
            ["Our terms"],
            [],
            [None, "English", "German", None, "French"],
            [None, "cart", rich, None, "panier"],
            [None, "R&D", None, None, "R et D"],
        ],
        Old=[["English", "German"], ["cart", "Karren"]],
    )
    csv = b"English,German,French\ncart,Warenkorb,panier\nR&D,,R et D\n"
    assert terms(data) == read_terms(csv, "terms.csv", "en")
    assert len(terms(data)) == 3


def test_a_sheet_may_be_named_after_its_language():
    data = workbook(German=[["Source", "Target"], ["cart", "Korb"]], fr=[["cart", "panier"]])
    assert [(term.locale, term.target) for term in terms(data)] == [
        ("de", "Korb"),
        ("fr", "panier"),
    ]


def test_an_error_names_the_sheet_and_row():
    data = workbook(Terms=[["Source", "German", "Rule"], [], ["cart", "Korb", "maybe"]])
    with pytest.raises(FormatError, match="row 3 of the sheet “Terms”, “maybe”"):
        terms(data)
    with pytest.raises(FormatError, match="damaged"):
        terms(data[:-200])


def test_a_workbook_is_never_rewritten():
    data, new = workbook(Terms=[["English", "German"]]), [Term(Rule.REQUIRED, "a", "b", "de", "")]
    assert with_terms(data, "terms.xlsx", "en", ["de"], new) == (data, new)
