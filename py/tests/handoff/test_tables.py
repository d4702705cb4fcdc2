"""python-docx and openpyxl play the reviewer's programs."""

from io import BytesIO

import docx
import openpyxl
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from openpyxl.comments import Comment

from tabloc.errors import FormatError
from tabloc.handoff.detection import looks_handed_off
from tabloc.handoff.sending import HandoffKind, hand_off
from tabloc.project.configuring import configure
from tests.handoff.desk import Desk
from tests.support import add, downloads, edit

SOURCE, TARGET, COMMENT = 1, 2, 3


class Word:
    kind = HandoffKind.WORD
    text = "text"

    def __init__(self, data):
        self.file = docx.Document(BytesIO(data))
        self.table = self.file.tables[0]

    def cell(self, start, column):
        return next(r for r in self.table.rows[1:] if r.cells[1].text.startswith(start)).cells[
            column
        ]

    def write(self, start, text, column=TARGET):
        cell = self.cell(start, column)
        cell.text = text.replace("…", cell.text)

    def note(self, start, text, author):
        self.file.add_comment(self.cell(start, TARGET).paragraphs[0].runs, text, author)

    def shuffle(self, without):
        self.table._tbl.remove(self.cell(without, 0)._tc.getparent())
        self.table._tbl.extend([row._tr for row in self.table.rows][:0:-1])
        self.file.paragraphs[0].insert_paragraph_before("Checked by legal")

    def saved(self):
        data = BytesIO()
        self.file.save(data)
        return data.getvalue()


class Excel(Word):
    kind = HandoffKind.EXCEL
    text = "value"

    def __init__(self, data):
        self.file = openpyxl.load_workbook(BytesIO(data))
        self.sheet = self.file.active

    def cell(self, start, column):
        return next(r for r in self.sheet if (r[2].value or "").startswith(start))[column + 1]

    def write(self, start, text, column=TARGET):
        cell = self.cell(start, column)
        cell.value = text.replace("…", cell.value or "")

    def note(self, start, text, author):
        self.cell(start, TARGET).comment = Comment(f"{author}:\n{text}", author)

    def shuffle(self, without):
        self.sheet.delete_rows(self.cell(without, 0).row)
        lines = list(self.sheet.iter_rows(min_row=4, values_only=True))
        self.sheet.delete_rows(4, len(lines))
        for line in reversed(lines):
            self.sheet.append(line)
        self.sheet.insert_rows(1, 2)
        self.sheet["A1"] = "Checked by legal"


programs = pytest.mark.parametrize("program", [Word, Excel])


@programs
async def test_corrections_and_comments_come_back_over_two_rounds(ours, program):
    await ours.say("Returns", "Still true?", "Ana")
    table = program(await ours.send(program.kind))
    assert looks_handed_off(table.saved())
    assert (await ours.take(table.saved()), ours.report.comments) == ({}, 0)

    table.shuffle(without="The buyer")
    table.write("Goods", "Wir liefern „< 1 >binnen einer Woche</1>“.")
    table.write("Terms", "Bedingungen")
    table.write("Returns", "… Yes.\nBut ask sales.", COMMENT)
    table.note("Offers", "Which year?", "Ben")
    assert await ours.take(table.saved()) == {"applied": 2}
    assert "Wir liefern „**binnen einer Woche**“." in (await downloads(ours.project))["terms.de.md"]
    assert (await ours.standing())["The"] == "machine"

    table.write("Terms", "Verkaufsbedingungen")
    table.write("Prices", "Ihre Preise sind brutto.")
    await ours.write("Prices", "Meine Preise sind brutto.")
    assert await ours.take(table.saved()) == {"applied": 1, "conflict": 1}
    assert await ours.take(table.saved()) == {}
    assert await ours.comments() == [
        ("Offers", "Ben", "Which year?"),
        ("Returns", "", "But ask sales."),
        ("Returns", "", "Yes."),
        ("Returns", "Ana", "Still true?"),
    ]


@programs
@pytest.mark.parametrize("text", ["Es kommt <1>bald.", "Es kommt <1bald/1>.", "Es <7/> kommt."])
async def test_a_damaged_tag_or_an_edited_source_costs_only_its_row(ours, program, text):
    table = program(await ours.send(program.kind))
    table.write("Goods", text)
    table.write("Returns", "Retouren sind frei.")
    table.write("Offers", "Offers end in June.", SOURCE)
    assert await ours.take(table.saved()) == {"applied": 1, "broken": 2}
    tag, source = ours.report.refusals
    assert (tag.label[:10], tag.text, "tag" in tag.cause) == ("2.2: Goods", text, True)
    assert source.cause.startswith("Its source was edited")


async def test_tracked_changes_are_accepted(ours):
    await ours.write("Prices", "Preise sind netto.")
    table = Word(await ours.send(Word.kind))
    runs = (
        "<w:r><w:t>Preise</w:t></w:r><w:moveFrom><w:r><w:t>alle</w:t></w:r></w:moveFrom>"
        '<w:r><w:t xml:space="preserve"> sind </w:t></w:r>'
        "<w:del><w:r><w:delText>netto</w:delText></w:r></w:del>"
        "<w:r><w:rPr><w:strike/></w:rPr><w:t>nie</w:t></w:r>"
        "<w:ins><w:r><w:t>brutto.</w:t></w:r></w:ins>"
    )
    cell = table.cell("Prices", TARGET)._tc
    cell.replace(cell[-1], parse_xml(f"<w:p {nsdecls('w')}>{runs}</w:p>"))
    assert await ours.take(table.saved()) == {"applied": 1}
    assert (await ours.texts())["Prices"] == "Preise sind brutto."


@programs
async def test_placeholders_are_spelled_out_and_forms_have_a_row_each(project, program):
    texts = {"hi": "Hello {name}", "n": "{n, plural, one {One file} other {Many: # files}}"}
    await add(project, {"en.json": texts})
    desk = Desk(project)
    table = program(await desk.send(program.kind))
    table.write("Hello {name}", "Hallo {name}")
    table.write("One", "Eine Datei")
    table.write("Many: #", "# Dateien")
    assert await desk.take(table.saved()) == {"applied": 2}
    assert (
        "{n, plural, one {Eine Datei} other {# Dateien}}" in (await downloads(project))["de.json"]
    )


async def test_a_text_is_never_a_formula(ours):
    await ours.write("Terms", "=SUM(A1) _x000A_")
    table = Excel(await ours.send(Excel.kind))
    cell = table.cell("Terms", TARGET)
    assert (cell.value[:8], cell.data_type, cell.number_format) == ("=SUM(A1)", "s", "@")
    table.write("Prices", "=1+1")
    await ours.take(table.saved())
    assert "Its cell holds a formula." in [refusal.cause for refusal in ours.report.refusals]


async def test_a_table_without_its_ids_says_so(ours):
    table = Excel(await ours.send(Excel.kind))
    table.sheet.delete_cols(2)
    assert looks_handed_off(table.saved())
    with pytest.raises(FormatError, match="hidden ids"):
        await ours.take(table.saved())


@programs
async def test_a_placeholder_reads_rightly_in_arabic(project, program):
    await add(project, {"en.json": {"hi": "Hello %s"}})
    await configure(project, locales=("ar",))
    await edit(project, "hi", "مرحبا %s", "ar")
    table = program((await hand_off(project, "ar", kind=program.kind)).data)
    assert await Desk(project).take(table.saved()) == {}
    table.write("Hello", "…!")
    assert "\u200e%s" in getattr(table.cell("Hello", TARGET), program.text)
    await Desk(project).take(table.saved())
    assert '"مرحبا %s!"' in (await downloads(project))["ar.json"]


async def test_columns_in_another_order_are_known_by_their_headings(ours):
    table = Excel(await ours.send(Excel.kind))
    table.write("Terms", "Bedingungen")
    table.sheet.move_range(f"A1:A{table.sheet.max_row}", cols=6)
    assert await ours.take(table.saved()) == {"applied": 1}
    assert await ours.comments() == []
