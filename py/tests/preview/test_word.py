import html5lib

from tabloc.model.runs import joined, spelled
from tabloc.preview.page import preview
from tabloc.project.editing.edits import save_edit
from tests.formats.cases.docx import CASE
from tests.formats.contract import contract
from tests.support import add, rows


async def shown(project):
    (source,) = project.files.sources()
    html = (await preview(project, source.id, "de")).html
    return html5lib.parse(html, namespaceHTMLElements=False)


def texts(page, path):
    return ["".join(element.itertext()) for element in page.iterfind(f".//{path}")]


async def test_a_contract_has_its_headings_numbers_tables_and_notes(project):
    await add(project, {"contract.docx": contract()})
    page = await shown(project)
    assert texts(page, "h1") == ["1.Terms of payment", "2.Other matters"]
    assert texts(page, "main/p")[:2] == [
        "1(a)The Supplier sends an invoice under clause 1 every month.1",
        "1(b)Each party keeps a copy of this agreement.",
    ]
    assert (texts(page, "p/b"), texts(page, "i")) == (["Supplier"], ["this agreement"])
    assert texts(page, "td") == ["Signed for the buyer"]
    assert texts(page, "section/p") == ["1Or as agreed in writing."]
    assert texts(page, "figure/p") == ["Fees by year", "First year"]


async def test_a_translation_is_shown_as_text_with_its_row(project):
    await add(project, {"contract.docx": contract()})
    row = next(r for r in (await rows(project)).values() if "Each" in spelled(r.block.source))
    _, start, _, end, _ = row.block.source
    await save_edit(project, "de", row.id, [joined((start, "Vertrag", end, " <img src=x>"))])
    page = await shown(project)
    assert texts(page, f"tl-text[@data-row='{row.id}']") == ["Vertrag", " <img src=x>"]
    assert texts(page, "i") == ["Vertrag"]


async def test_every_text_can_be_clicked_and_a_text_box_is_shown_once(project):
    await add(project, {"menu.docx": CASE.fixture()})
    page = await shown(project)
    found = {int(text.get("data-row")) for text in page.iter("tl-text")}
    assert found == {row.id for row in (await rows(project)).values()}
    assert texts(page, "figure") == ["Dish of the day"]
