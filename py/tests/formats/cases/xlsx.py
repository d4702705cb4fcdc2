import re
from io import BytesIO

import openpyxl

from testkit.workbooks import orders_workbook, saved, workbook_of
from tests.formats import word
from tests.formats.case import FormatCase
from tests.formats.cases.docx import text_of
from tests.formats.independent import without, xml_entity_blow_up, xml_errors

SHEET = "xl/worksheets/sheet1.xml"


def strings_workbook():
    rows = [
        ["key", "en", "Comment", "Max length"],
        ["cafe", "Café déjà vu", "A name", None],
        ["save", "Save the file", "A button", 30],
        ["hello", "Hello, {name}!"],
        ["open", "Open a folder"],
    ]
    return saved(workbook_of(Strings=rows))


class ExcelCase(FormatCase):
    def fixture(self, name=None):
        return strings_workbook() if self.fixtures[0] == "strings.xlsx" else orders_workbook()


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
    return [
        (
            name,
            without(
                content,
                r"(?s)<si>.*</si>|<is>.*?</is>|<text>.*?</text>|<a:r>.*?</a:r>",
                r'(?<=t="s"><v>)\d+|(?<=<oddFooter>)[^<]*',
                r' (?:uniqueCount|promptTitle|prompt)="[^"]*"',
                r'(?<=<tableColumn id=".") name="[^"]*"',
            ),
        )
        for name, content in word.unzipped(data).items()
    ]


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
    ExcelCase(fixtures=("orders.xlsx",), blank=blank, text_of=text_of, **COMMON),
    ExcelCase(fixtures=("strings.xlsx",), blank=without_new_column, **COMMON),
]
