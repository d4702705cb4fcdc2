"""Puts plain texts into a workbook's cells, adding those cells and rows that it lacks."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from tabloc.formats.base import Written
from tabloc.formats.spreadsheet.areas import CellPlace, area_of, bounds, column_letters
from tabloc.formats.text import Splice
from tabloc.formats.xlsx.cell_edits import MAX_CELL_LENGTH, inline_splices
from tabloc.formats.xlsx.contents import SheetContents, WorkbookContents
from tabloc.formats.xlsx.rich import plain
from tabloc.formats.xml import Element, escape_attribute


def filled_workbook(
    contents: WorkbookContents, texts: Mapping[CellPlace, str], like: Mapping[tuple[str, int], int]
) -> Written:
    """A new cell takes the style of its row's cell in the column that its own is `like`."""
    replaced: dict[str, bytes] = {}
    notices: list[str] = []
    for sheet in contents.sheets:
        rows: defaultdict[int, dict[int, str]] = defaultdict(dict)
        for place in sorted(place for place in texts if place.sheet == sheet.name):
            cell = sheet.cells.get(place.row, {}).get(place.column)
            if cell and cell.find("f"):
                notices.append(f"{place} was not filled in, because it holds a formula.")
            elif len(texts[place]) > MAX_CELL_LENGTH:
                notices.append(f"{place} was not filled in, because no cell holds so long a text.")
            else:
                rows[place.row][place.column] = texts[place]
        if rows:
            models = {column: model for (name, column), model in like.items() if name == sheet.name}
            splices = [*_cell_splices(sheet, rows, models), *_extent_splices(sheet, rows, models)]
            replaced[sheet.part] = sheet.xml.written(splices).data
    book = contents.book.xml
    settings = book.root.find("calcPr")
    if replaced and settings and any(sheet.formulas for sheet in contents.sheets):
        # Such as those that count a translation's characters.
        recalculating = book.set_attributes(settings, {"fullCalcOnLoad": "1"})
        replaced[contents.book.main] = book.written(recalculating).data
    return Written(contents.package.repacked(replaced) if replaced else contents.data, (*notices,))


def _cell_splices(
    sheet: SheetContents, rows: Mapping[int, Mapping[int, str]], models: Mapping[int, int]
) -> Iterator[Splice]:
    xml, x = sheet.xml, sheet.xml.root.prefix
    foot = max(row.end for row in sheet.rows.values())
    for number, texts in rows.items():
        cells, row, new_row = sheet.cells.get(number, {}), sheet.rows.get(number), ""
        for column, text in texts.items():
            if cell := cells.get(column):
                yield from inline_splices(xml, cell, text and plain(text, x))
                continue
            markup = _new_cell(x, number, column, text, cells.get(models.get(column, 0)))
            if row:
                later = (cell.start for n, cell in cells.items() if n > column)
                start = next(later, row.content_end)
                yield Splice(start, start, markup)
            else:
                new_row += markup
        if not row:
            yield Splice(foot, foot, f'<{x}row r="{number + 1}">{new_row}</{x}row>')
        elif texts.keys() - cells.keys():
            yield from xml.set_attributes(row, {"spans": None})


def _new_cell(x: str, row: int, column: int, text: str, model: Element | None) -> str:
    style = model.attributes.get("s") if model else None
    attributes = f'r="{column_letters(column)}{row + 1}"'
    attributes += f' s="{escape_attribute(style)}"' if style else ""
    return f'<{x}c {attributes} t="inlineStr"><{x}is>{plain(text, x)}</{x}is></{x}c>'


def _extent_splices(
    sheet: SheetContents, rows: Mapping[int, Mapping[int, str]], models: Mapping[int, int]
) -> Iterator[Splice]:
    """Some readers stop at a sheet's stated size. A new column is as wide as its model."""
    xml, spans = sheet.xml, list(sheet.columns())
    columns = sorted({column for texts in rows.values() for column in texts})
    size = xml.root.find("dimension")
    if size and (old := area_of(sheet.name, size.attributes.get("ref", ""))):
        new = bounds([old, CellPlace(sheet.name, max(rows), columns[-1]).area])
        if new != old:
            last = CellPlace(sheet.name, new.bottom, new.right)
            yield from xml.set_attributes(size, {"ref": f"{new.first.cell}:{last.cell}"})
    for column in columns:
        model = next((col for span, col in spans if models.get(column) in span), None)
        if model and "width" in model.attributes and all(span.stop <= column for span, _ in spans):
            width, end = escape_attribute(model.attributes["width"]), spans[-1][1].end
            place = f'min="{column + 1}" max="{column + 1}"'
            yield Splice(end, end, f'<{model.tag} {place} width="{width}" customWidth="1"/>')
