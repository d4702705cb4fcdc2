"""Workbooks for tests and benchmarks, written by openpyxl."""

from functools import cache
from io import BytesIO
from zipfile import ZipFile, ZipInfo

from openpyxl import Workbook
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.formatting.rule import CellIsRule
from openpyxl.styles import Font
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.table import Table


def saved(book: Workbook) -> bytes:
    """The same bytes each time."""
    written, packed = BytesIO(), BytesIO()
    book.save(written)
    with ZipFile(written) as old, ZipFile(packed, "w") as new:
        for member in old.infolist():
            is_dated = member.filename == "docProps/core.xml"
            content = _NO_PROPERTIES if is_dated else old.read(member)
            new.writestr(ZipInfo(member.filename), content, member.compress_type)
    return packed.getvalue()


_NO_PROPERTIES = (
    b'<coreProperties xmlns="http://schemas.openxmlformats.org/package/2006/metadata/'
    b'core-properties"/>'
)


def workbook_of(**sheets: list[list[object]]) -> Workbook:
    book = Workbook()
    book.remove(book.worksheets[0])
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def large_workbook(cells: int) -> bytes:
    """Each row has two texts of its own, a word, a number and a formula."""
    rows: list[list[object]] = [
        [
            f"Spare part number {n}",
            f"Fits the pump of series {n} and its cover.",
            "Sold" if n % 3 else "In stock",
            n,
            f'=IF(C{n}="Sold",D{n}*2,0)',
        ]
        for n in range(1, cells // 5 + 1)
    ]
    return saved(workbook_of(Parts=rows))


@cache
def orders_workbook() -> bytes:
    """Has most kinds of text, and formulas that depend on some."""
    book = workbook_of(
        Orders=[
            ["Product", "State", "Amount", "Remark"],
            ["Café déjà vu", "Paid", 12, "Deliver before noon"],
            ["Green tea", "Open", 30, "Paid"],
            ["Secret blend", "Paid", 5, "Green tea"],
            [],
            ["All orders", None, "=SUM(A1:C4)"],
            ["Orders paid", None, '=SUMIF(B2:B4,"Paid",C2:C4)'],
            ["Mean amount", None, "=AVERAGE(Sales[Amount])"],
            ["Price of a cup", None, '=VLOOKUP("Cup",Prices!A:B,2,FALSE)'],
        ],
        Prices=[["Cup", 3], ["Large pot", 8]],
        Internal=[["We would accept ninety days"]],
    )
    sheet = book["Orders"]
    book["Internal"].sheet_state = "hidden"
    sheet.row_dimensions[4].hidden = True
    for letter in "AD":
        sheet.column_dimensions[letter].width = 28
    sheet["A11"] = CellRichText("Prices are ", TextBlock(InlineFont(b=True), "final"), " today.")
    sheet["A2"].comment = Comment("Ask about the roast", "Sales")
    sheet.add_table(Table(displayName="Sales", ref="A1:D4"))
    assert sheet.oddFooter is not None
    sheet.oddFooter.center.text = "Page &P of &N"
    sheet.oddFooter.left.text, sheet.oddFooter.left.size = "Tea && coffee", 9
    rule = DataValidation("list", '"Paid,Open"', promptTitle="Payment", prompt="Choose a state")
    rule.add("B2:B4")
    sheet.add_data_validation(rule)
    sheet.conditional_formatting.add("B2:B4", CellIsRule("equal", ['"Open"'], font=Font(b=True)))
    chart = BarChart()
    chart.title = "Amounts by product"
    chart.add_data(Reference(sheet, 3, 1, 3, 4), titles_from_data=True)
    chart.set_categories(Reference(sheet, 1, 2, 1, 4))
    chart.width = 12
    sheet.add_chart(chart, "A13")
    return saved(book)
