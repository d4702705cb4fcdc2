"""A workbook's cells with their places, and which of them the user chose or cannot see."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from tabloc.formats.base import ReadOptions
from tabloc.formats.ooxml.package import Package
from tabloc.formats.spreadsheet.areas import LAST_COLUMN, CellPlace
from tabloc.formats.spreadsheet.choice import chosen_columns, chosen_sheets
from tabloc.formats.xlsx.sheets import Workbook, Worksheet, index_of, is_on
from tabloc.formats.xml import Element, XmlFile

_OF_TEXT = ("s", "inlineStr", "str")


class TextCell(NamedTuple):
    place: CellPlace
    element: Element
    text: str


class SheetContents:
    def __init__(self, book: Workbook, tab: Worksheet) -> None:
        self.name, self.part, self.is_hidden = tab
        self.xml = book.package.xml(tab.part)
        self.related = book.package.related(tab.part)
        self.rows: dict[int, Element] = {}
        self.cells: dict[int, dict[int, Element]] = {}
        """By row and column, from 0."""
        self.texts: list[TextCell] = []
        """Without formulas' results."""
        self.formulas: list[TextCell] = []
        """With their last result, if that is a text."""
        for number, row, cells in book.elements(self.xml):
            self.rows[number - 1], self.cells[number - 1] = row, cells
            for column, cell in cells.items():
                is_text = cell.attributes.get("t") in _OF_TEXT
                text = book.text(self.xml, cell) if is_text else ""
                if (is_formula := cell.find("f") is not None) or text:
                    found = TextCell(CellPlace(self.name, number - 1, column), cell, text)
                    (self.formulas if is_formula else self.texts).append(found)
        self._hidden_rows = {n for n, row in self.rows.items() if _is_hidden(row, "ht")}
        self._hidden_columns = [span for span, col in self.columns() if _is_hidden(col, "width")]

    def columns(self) -> Iterator[tuple[range, Element]]:
        """Each `<col>`, with the columns that it is for."""
        for column in (col for cols in self.xml.root.find_all("cols") for col in cols.children):
            first, last = (index_of(column.attributes.get(end, "")) or 1 for end in ("min", "max"))
            yield range(first - 1, min(last, LAST_COLUMN + 1)), column

    def outside_cells(self, *names: str) -> Iterator[Element]:
        for child in self.xml.root.children:
            if child.name != "sheetData":
                yield from [child] * (child.name in names)
                yield from child.descendants(*names)

    @cached_property
    def _hidden_column_set(self) -> set[int]:
        return {column for span in set(self._hidden_columns) for column in span}

    def hiding(self, row: int | None, column: int | None) -> str:
        """What hides a cell, as `LeftOut` names it, or ""."""
        if row in self._hidden_rows:
            return "hidden rows"
        return "hidden columns" if column in self._hidden_column_set else ""


class WorkbookContents:
    def __init__(self, data: bytes, options: ReadOptions) -> None:
        self.data = data
        self.book = Workbook(Package(data))
        self.package = self.book.package
        self.sheets = [SheetContents(self.book, tab) for tab in self.book.tabs]
        self.named = chosen_sheets(options.settings, [sheet.name for sheet in self.sheets])
        """The sheets that the user asked for, hidden or not."""
        self.chosen = [sheet for sheet in self.sheets if not self.named or sheet.name in self.named]
        self.texts = {
            cell.place: cell.text
            for sheet in self.sheets
            for cell in (*sheet.texts, *sheet.formulas)
            if cell.text
        }
        names = {sheet.name for sheet in self.chosen}
        self.columns = chosen_columns(options.settings, names, self.texts)

    def related(self, name: str, kind: str) -> Iterator[tuple[str, XmlFile]]:
        for part, its in self.package.related(name).items():
            if its == kind:
                yield part, self.package.xml(part)

    @cached_property
    def _fonts(self) -> list[Element | None]:
        for _, xml in self.related(self.book.main, "styles"):
            fonts, styles = xml.root.find("fonts"), xml.root.find("cellXfs")
            by_id = {str(n): font for n, font in enumerate(fonts.children if fonts else ())}
            ids = (xf.attributes.get("fontId", "0") for xf in (styles.children if styles else ()))
            return [by_id.get(font_id) for font_id in ids]
        return []

    def font_of(self, cell: Element) -> Element | None:
        index = index_of(cell.attributes.get("s", "")) or 0
        return self._fonts[index] if index < len(self._fonts) else None


def _is_hidden(line: Element, size: str) -> bool:
    return is_on(line, "hidden") or line.attributes.get(size) in ("0", "0.0")
