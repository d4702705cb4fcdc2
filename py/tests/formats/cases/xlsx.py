import re
from functools import cache
from io import BytesIO

import openpyxl
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

from testkit.workbooks import saved, workbook_of
from tests.formats import word
from tests.formats.case import FormatCase
from tests.formats.cases.docx import text_of
from tests.formats.independent import without, xml_entity_blow_up, xml_errors

SHEET = "xl/worksheets/sheet1.xml"


@cache
def strings_workbook():
    rows = [
        ["key", "en", "Comment", "Max length"],
        ["cafe", "Café déjà vu", "A name", None],
        ["save", "Save the file", "A button", 30],
        ["hello", "Hello, {name}!"],
        ["open", "Open a folder"],
    ]
    return saved(workbook_of(Strings=rows))


@cache
def menu_workbook():
    """Without a table, whose headings could not all take the same text."""
    stressed = CellRichText("Prices are ", TextBlock(InlineFont(b=True), "final"), " today.")
    rows = [["Café déjà vu", 3], ["Green tea", 4], ["Sum", "=SUM(A1:B2)"], [stressed]]
    book = workbook_of(Menu=rows)
    book["Menu"].oddFooter.center.text = "Page &P of &N"
    return saved(book)


class ExcelCase(FormatCase):
    def sample(self, name):
        return word.unzipped(menu_workbook())[SHEET].decode()

    def packed(self, text):
        return word.zipped(word.unzipped(menu_workbook()) | {SHEET: super().packed(text)})

    def fixture(self, name=None):
        return strings_workbook() if self.fixtures[0] == "strings.xlsx" else menu_workbook()


def opened(data):
    return openpyxl.load_workbook(BytesIO(data))


def errors(data):
    members = word.unzipped(data)
    found = [e for name in members if name.endswith(".xml") for e in xml_errors(members[name])]
    try:
        opened(data)
    except (KeyError, ValueError, TypeError, SyntaxError) as error:
        found.append(str(error))
    return found


def texts(data):
    cells = (cell for sheet in opened(data) for row in sheet.iter_rows() for cell in row)
    unescape = openpyxl.utils.escape.unescape
    return [unescape(cell.value) for cell in cells if cell.value and cell.data_type == "s"]


def blank(data):
    text = r"(?s)<si>.*</si>|<is>.*?</is>|(?<=<oddFooter>)[^<]*"
    return [(name, without(part, text)) for name, part in word.unzipped(data).items()]


def without_new_column(data):
    added = r'<c r="E\d+".*?</c>|(?<=<dimension ref="A1:).'
    return [(name, without(part, added)) for name, part in word.unzipped(data).items()]


def with_sheet(content):
    return word.zipped(word.unzipped(strings_workbook()) | {SHEET: content})


COMMON = {
    "format": "xlsx",
    "errors": errors,
    "texts": texts,
    "normalise": lambda text: re.sub(r"\r\n?", "\n", text).strip(),
    "is_text": False,
    "nested": lambda depth: with_sheet(
        f"<worksheet>{'<a>' * depth}{'</a>' * depth}<sheetData><row><c t='inlineStr'>"
        "<is><t>Deep text</t></is></c></row></sheetData></worksheet>".encode()
    ),
    "blow_ups": {
        "entities": lambda: with_sheet(
            xml_entity_blow_up("worksheet", "<worksheet>&big;</worksheet>")
        )
    },
}
CASES = [
    ExcelCase(fixtures=("menu.xlsx",), blank=blank, text_of=text_of, **COMMON),
    ExcelCase(fixtures=("strings.xlsx",), blank=without_new_column, **COMMON),
]
