"""The review table as an Excel workbook, written and read."""

from collections.abc import Iterator, Sequence
from unicodedata import east_asian_width

from tabloc.errors import TablocError
from tabloc.formats.ooxml.package import Package
from tabloc.formats.xlsx.sheets import Workbook
from tabloc.formats.xlsx.strings import escaped
from tabloc.handoff.tables.cells import ADVICE, CellPiece, ReadRow, ReviewTable, TableLine, text_of
from tabloc.handoff.tables.parts import (
    CODE,
    FAINT,
    INK,
    RELATIONSHIPS,
    RULE,
    SHADE,
    NewPart,
    packed,
)
from tabloc.model.locales import is_rtl
from tabloc.pace import breathe

_X = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
_MOST_IN_A_CELL = 32_767
_TALLEST = 409
_WIDTHS = (9, 12, 60, 60, 36)
"""The hidden ids stand between visible columns, so that they are sorted with any selection."""
_HEADER_ROW = 3

_FONTS = (("", 11, INK), ("<b/>", 16, INK), ("", 9, FAINT), ("<b/>", 11, "FFFFFF"))
_WRAPPED = 'vertical="top" wrapText="1" indent="1"'
_FROM_RIGHT = f'horizontal="right" {_WRAPPED} readingOrder="2"'
_FROM_LEFT = f'horizontal="left" {_WRAPPED} readingOrder="1"'
_STYLES = {  # The font, fill and border, and the alignment.
    "title": (1, 0, 0, 'vertical="center"'),
    "advice": (2, 0, 0, 'vertical="top"'),
    "heading": (3, 2, 1, 'horizontal="left" vertical="center" indent="1"'),
    "number": (2, 3, 1, 'horizontal="left" vertical="top" indent="1"'),
    "source": (0, 3, 1, _FROM_LEFT),
    "source rtl": (0, 3, 1, _FROM_RIGHT),
    "target": (0, 0, 1, _FROM_LEFT),
    "target rtl": (0, 0, 1, _FROM_RIGHT),
    "comment": (0, 0, 1, _FROM_LEFT),
}
_STYLE_NUMBERS = {name: number for number, name in enumerate(_STYLES, 1)}


async def written(table: ReviewTable) -> bytes:
    number, *others = table.headings
    rows = [
        _row(1, [("title", _plain(table.title))], 28),
        _row(2, [("advice", _plain(ADVICE))], 22),
        _row(_HEADER_ROW, [("heading", _plain(text)) for text in (number, "Id", *others)], 22),
    ]
    for place, line in enumerate(table.lines, _HEADER_ROW + 1):
        rows.append(_row(place, _cells(line, table.locale), _height(line)))
        await breathe()
    hidden = {2: ' hidden="1"'}
    columns = "".join(
        f'<col min="{n}" max="{n}" width="{width}" customWidth="1"{hidden.get(n, "")}/>'
        for n, width in enumerate(_WIDTHS, 1)
    )
    area = f"A{_HEADER_ROW}:E{len(rows)}"
    sheet = (
        f'<worksheet {_X}><sheetPr><pageSetUpPr fitToPage="1"/></sheetPr><sheetViews>'
        f'<sheetView showGridLines="0" workbookViewId="0"><pane ySplit="{_HEADER_ROW}"'
        f' topLeftCell="A{_HEADER_ROW + 1}" activePane="bottomLeft" state="frozen"/></sheetView>'
        f"</sheetViews><cols>{columns}</cols><sheetData>{''.join(rows)}</sheetData>"
        f'<autoFilter ref="{area}"/><pageSetup paperSize="9" orientation="landscape"'
        f' fitToHeight="0"/><ignoredErrors><ignoredError sqref="{area}" numberStoredAsText="1"/>'
        "</ignoredErrors></worksheet>"
    )
    workbook = (
        f'<workbook {_X} xmlns:r="{RELATIONSHIPS}"><bookViews><workbookView/></bookViews><sheets>'
        '<sheet name="Review" sheetId="1" r:id="rId1"/></sheets><definedNames><definedName'
        f' name="_xlnm.Print_Titles" localSheetId="0">Review!${_HEADER_ROW}:${_HEADER_ROW}'
        "</definedName></definedNames></workbook>"
    )
    parts = [
        NewPart("xl/worksheets/sheet1.xml", "spreadsheetml.worksheet", "worksheet", sheet),
        NewPart("xl/styles.xml", "spreadsheetml.styles", "styles", _style_sheet()),
    ]
    main = NewPart("xl/workbook.xml", "spreadsheetml.sheet.main", "officeDocument", workbook)
    return packed(table.title, main, parts)


def _cells(line: TableLine, locale: str) -> list[tuple[str, str]]:
    context, comments = "\n".join(line.context), "\n".join(line.comments)
    if (
        max(map(len, (text_of(line.source), text_of(line.target), context + comments)))
        >= _MOST_IN_A_CELL
    ):
        raise TablocError(f"Text {line.number} is too long for a cell of Excel. Choose Word.")
    said = _run(context + "\n" * bool(comments), 9, FAINT) if context else ""
    return [
        ("number", _plain(line.number)),
        ("number", _plain(line.id)),
        ("source" + " rtl" * is_rtl(line.source_locale), _rich(line.source)),
        ("target" + " rtl" * is_rtl(locale), _rich(line.target)),
        ("comment", said + (_run(comments, 11, INK) if comments else "")),
    ]


def _height(line: TableLine) -> int:
    """In points. Not every program fits a row to its text when it opens the file."""
    texts = text_of(line.source), text_of(line.target), "\n".join([*line.context, *line.comments])
    lines = max(
        sum(_length(part) // (width - 6) + 1 for part in text.split("\n"))
        for text, width in zip(texts, _WIDTHS[2:], strict=True)
    )
    return min(15 * lines + 7, _TALLEST)


def _length(text: str) -> int:
    return len(text) if text.isascii() else sum(1 + (east_asian_width(c) in "WF") for c in text)


def _row(number: int, cells: Sequence[tuple[str, str]], height: int) -> str:
    spelled = "".join(
        f'<c r="{column}{number}" s="{_STYLE_NUMBERS[style]}"'
        + (f' t="inlineStr"><is>{text}</is></c>' if text else "/>")
        for column, (style, text) in zip("ABCDE", cells, strict=False)
    )
    fixed = ' customHeight="1"' * (number <= _HEADER_ROW)
    return f'<row r="{number}" ht="{height}"{fixed}>{spelled}</row>'


def _plain(text: str) -> str:
    return text and f'<t xml:space="preserve">{escaped(text)}</t>'


def _rich(pieces: Sequence[CellPiece]) -> str:
    if not any(piece.is_code for piece in pieces):
        return _plain(text_of(pieces))
    return "".join(_run(piece.text, 11, CODE if piece.is_code else INK) for piece in pieces)


def _run(text: str, size: int, colour: str) -> str:
    font = f'<sz val="{size}"/><color rgb="FF{colour}"/><rFont val="Calibri"/>'
    return f"<r><rPr>{font}</rPr>{_plain(text)}</r>"


def _style_sheet() -> str:
    """Every cell is formatted as text, so that nothing typed in it becomes a formula or a date."""
    fonts = "".join(
        f'<font>{bold}<sz val="{size}"/><color rgb="FF{colour}"/><name val="Calibri"/></font>'
        for bold, size, colour in _FONTS
    )
    fills = "".join(
        f'<fill><patternFill patternType="solid"><fgColor rgb="FF{colour}"/></patternFill></fill>'
        for colour in (INK, SHADE)
    )
    sides = "".join(
        f'<{side} style="thin"><color rgb="FF{RULE}"/></{side}>'
        for side in ("left", "right", "top", "bottom")
    )
    formats = "".join(
        f'<xf numFmtId="49" fontId="{font}" fillId="{fill}" borderId="{border}" xfId="0"'
        ' applyNumberFormat="1" applyFont="1" applyFill="1" applyBorder="1" applyAlignment="1">'
        f"<alignment {alignment}/></xf>"
        for font, fill, border, alignment in _STYLES.values()
    )
    usual = 'numFmtId="0" fontId="0" fillId="0" borderId="0"'
    return (
        f'<styleSheet {_X}><fonts>{fonts}</fonts><fills><fill><patternFill patternType="none"/>'
        f'</fill><fill><patternFill patternType="gray125"/></fill>{fills}</fills><borders><border/>'
        f"<border>{sides}</border></borders><cellStyleXfs><xf {usual}/></cellStyleXfs>"
        f'<cellXfs><xf {usual} xfId="0"/>{formats}</cellXfs><cellStyles>'
        '<cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>'
    )


def tables(package: Package) -> Iterator[list[ReadRow]]:
    workbook = Workbook(package, struck=False)
    for sheet in workbook.sheets:
        notes: dict[int, list[tuple[str, str]]] = {}
        for row, author, text in workbook.notes(sheet):
            notes.setdefault(row, []).append((author, text))
        yield [
            ReadRow(
                {column: cell.text for column, cell in cells.items()},
                notes.get(number, []),
                frozenset(column for column, cell in cells.items() if cell.is_formula),
            )
            for number, cells in workbook.rows(sheet)
        ]
