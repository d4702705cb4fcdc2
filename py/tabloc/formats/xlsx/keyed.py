"""Sheets with a column for each language, as one table that is read and written as a CSV is."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from tabloc.errors import FormatError
from tabloc.formats.base import SHEETS_SETTING, ReadOptions, Written
from tabloc.formats.csv.columns import SETTINGS, Columns, find_columns, heading
from tabloc.formats.csv.document import TableDocument
from tabloc.formats.csv.table import Cell, Grid, TableEdits, TableRow
from tabloc.formats.left_out import LeftOut
from tabloc.formats.spreadsheet.areas import CellPlace
from tabloc.formats.xlsx.contents import SheetContents, WorkbookContents
from tabloc.formats.xlsx.filling import filled_workbook

_SAMPLED_ROWS = 60
_MAX_COLUMNS = 500
_EMPTY = Cell("", 0, 0, False)


class _Layout(NamedTuple):
    sheet: SheetContents
    header: int | None
    columns: dict[int, int]
    """For each of the table's columns, the sheet's."""


class _SheetRows(Grid):
    """A row's `start` is its index in `places`."""

    def __init__(self) -> None:
        self.rows = []
        self.places: list[tuple[SheetContents, int]] = []

    def add(self, sheet: SheetContents, number: int, texts: Mapping[int, str]) -> None:
        start = len(self.places)
        cells = [_EMPTY._replace(start=start)] * (max(texts) + 1)
        for column, text in texts.items():
            cells[column] = Cell(text, start, start, False)
        self.rows.append(TableRow(cells))
        self.places.append((sheet, number))

    def error(self, cause: str, start: int) -> FormatError:
        if not self.places:
            return FormatError(cause)
        sheet, row = self.places[start]
        return FormatError(f"in row {row + 1} of the sheet “{sheet.name}”, {cause}")


class SheetGrid(_SheetRows):
    """The sheets' rows under one header, with each sheet's columns matched by their headings."""

    def __init__(self, contents: WorkbookContents, options: ReadOptions) -> None:
        super().__init__()
        self.contents, self._options = contents, options
        self.left_out = LeftOut(options)
        self.sheets: dict[str, _Layout] = {}
        self.others: list[str] = []
        """The chosen sheets that have text, and are no such table."""
        self.hides_keys = False
        self._headings: dict[object, int] = {}
        self._errors: list[FormatError] = []
        for sheet in contents.chosen if contents.columns is None else ():
            is_hidden = sheet.is_hidden and sheet.name not in contents.named
            if sheet.texts and not (is_hidden and self.left_out.skips_hidden("hidden sheets")):
                self._read(sheet)
        if self._errors and not self.sheets:
            raise self._errors[0]

    def _texts(self, sheet: SheetContents) -> Iterator[tuple[int, dict[int, str]]]:
        text = self.contents.book.text
        for number, cells in sheet.cells.items():
            found = ((n, text(sheet.xml, cell)) for n, cell in cells.items() if n < _MAX_COLUMNS)
            if texts := {column: own for column, own in found if own.strip()}:
                yield number, texts

    def _read(self, sheet: SheetContents) -> None:
        sample, settings = _SheetRows(), self._options.settings
        for _, (number, texts) in zip(range(_SAMPLED_ROWS), self._texts(sheet), strict=False):
            sample.add(sheet, number, texts)
        is_chosen = any(settings.get(name) for name in SETTINGS.values())
        try:
            columns = find_columns(sample, settings)
        except FormatError as error:
            self._errors += [error] * is_chosen
            self.others.append(sheet.name)
            return
        source = self._source(columns)
        if source is None or not (is_chosen or self._has_languages(sample, columns, source)):
            self.others.append(sheet.name)
            return
        header = sample.places[columns.header.start][1] if columns.header else None
        places = self._matched(sheet, header, columns)
        self.sheets[sheet.name] = _Layout(sheet, header, {n: own for own, n in places.items()})
        first = sample.places[columns.rows[0].start][1] if columns.rows else len(sheet.cells) << 20
        unseen = {
            c for r, c in columns.roles.items() if r == "note" and self._skips(sheet, None, c)
        }
        self.hides_keys |= "key" in columns.roles and self._skips(sheet, None, columns.roles["key"])
        for number, texts in self._texts(sheet):
            if number >= first and not self._skips(sheet, number, source):
                known = {places[n]: t for n, t in texts.items() if n in places and n not in unseen}
                if known:
                    self.add(sheet, number, known)

    def _skips(self, sheet: SheetContents, row: int | None, column: int) -> bool:
        hiding = sheet.hiding(row, column)
        return bool(hiding) and self.left_out.skips_hidden(hiding)

    def _source(self, columns: Columns) -> int | None:
        roles = columns.roles
        chosen = roles.get("source") if self._options.settings.get(SETTINGS["source"]) else None
        own = columns.of_locale(self._options.source_locale)
        found = (chosen, own, roles.get("source"), roles.get("text"), roles.get("key"))
        return next((column for column in found if column is not None), None)

    def _has_languages(self, sample: _SheetRows, columns: Columns, source: int) -> bool:
        """Not the sales in "DE" and "FR", marks in "English", or a "Source" and its "Target"."""
        if not columns.header:
            return False
        has_key = any(heading(cell.text).role == "key" for cell in columns.header.cells)
        languages = set(columns.locales.values())
        if ("target" in columns.roles and {"source", "text"} & columns.roles.keys()) or (
            "target" in columns.roles and languages
        ):
            languages |= {source, columns.roles["target"]}
            if not columns.locales and not self._is_to_fill(columns, has_key):
                return False
        if len(languages) < (1 if has_key and source in languages else 2):
            return False
        if source not in languages and source == columns.roles.get("key") and not has_key:
            return False
        texts = [text for row in columns.rows for n in languages if (text := row.text(n))]
        return 2 * sum(map(_is_wording, texts)) > len(texts) or (not texts and has_key)

    @staticmethod
    def _is_to_fill(columns: Columns, has_key: bool) -> bool:
        assert columns.header
        target = columns.roles["target"]
        is_named = "transl" in columns.header.text(target).lower()
        return has_key or is_named or not all(row.text(target) for row in columns.rows)

    def _matched(
        self, sheet: SheetContents, header: int | None, columns: Columns
    ) -> dict[int, int]:
        """For each of the sheet's columns, the table's. The first sheet's keep their numbers."""
        if not columns.header or header is None:
            return {column: column for column in range(_MAX_COLUMNS)}
        if not self.sheets:
            self.add(sheet, header, dict(enumerate(c.text for c in columns.header.cells)))
        top, places = self.rows[0].cells, dict[int, int]()
        meanings = {n: role for role, n in columns.roles.items()}
        meanings |= {n: locale for locale, n in columns.locales.items()}
        for column, cell in enumerate(columns.header.cells):
            name = meanings.get(column) or (cell.text.strip().casefold(), column * (not cell.text))
            if not self.sheets:
                self._headings.setdefault(name, column)
                places[column] = column
            elif self._headings.get(name) not in places.values():
                if name not in self._headings:
                    self._headings[name] = len(top)
                    top.append(cell)
                places[column] = self._headings[name]
        return places

    def edited(self, edits: TableEdits) -> Written:
        texts: dict[CellPlace, str] = {}
        like: dict[tuple[str, int], int] = {}
        headings = {n: cell.text for n, cell in enumerate(self.rows[0].cells)}
        cells = []
        for row, column, text in edits.cells:
            sheet, number = self.places[row.start]
            if number == self.sheets[sheet.name].header:
                headings[column] = text
            elif text or row.text(column):
                cells.append((sheet, number, column, text))
        for row in edits.removed:
            cells += ((*self.places[row.start], n, "") for n, c in enumerate(row.cells) if c.text)
        cells += self._new_cells(edits.order)
        added: defaultdict[str, dict[int, int]] = defaultdict(dict)
        for sheet, number, column, text in cells:
            _, header, columns = self.sheets[sheet.name]
            own = added[sheet.name]
            if column not in columns and column not in own:
                own[column] = max([_width(sheet), *(n + 1 for n in own.values())])
                if header is not None:
                    texts[CellPlace(sheet.name, header, own[column])] = headings.get(column, "")
            place = CellPlace(sheet.name, number, columns.get(column, own.get(column, 0)))
            like[sheet.name, place.column] = columns.get(edits.source, 0)
            texts[place] = text
        return filled_workbook(self.contents, texts, like)

    def _new_cells(
        self, order: Sequence[TableRow | list[str]]
    ) -> Iterator[tuple[SheetContents, int, int, str]]:
        """At the foot of their neighbour's sheet, since a row between would move references."""
        sheet = self.places[0][0]
        ends = {name: max(layout.sheet.rows) for name, layout in self.sheets.items()}
        for row in order:
            if isinstance(row, TableRow):
                sheet = self.places[row.start][0]
            else:
                ends[sheet.name] += 1
                yield from ((sheet, ends[sheet.name], n, t) for n, t in enumerate(row) if t)


class KeyedWorkbook(TableDocument):
    def __init__(self, grid: SheetGrid, options: ReadOptions) -> None:
        self._grid = grid
        super().__init__(grid.contents.data, options)
        for block in self.blocks if grid.hides_keys else ():
            block.name = ""
        self.notices += grid.left_out.notices()
        others = ", ".join(f"“{name}”" for name in grid.others)
        self.notices.append(
            "It is read as a table of languages, so only the languages' columns change"
            + (f", and nothing in {others}. " if others else ". ")
            + "To translate cells where they stand, choose their columns in the file's options "
            "or with --column text=A:Z."
        )

    def open_table(self, data: bytes) -> Grid:
        if data == self.data:
            return self._grid
        # Another file's sheets may have other names.
        options = replace(self.options, settings={**self.options.settings, SHEETS_SETTING: ""})
        grid = SheetGrid(WorkbookContents(data, options), options)
        if not grid.sheets:
            raise FormatError("the source has a column for each language, and this file has none")
        return grid


def _is_wording(text: str) -> bool:
    return sum(map(str.isalpha, text)) > (1 if text.isascii() else 0)


def _width(sheet: SheetContents) -> int:
    """Up to the last cell that holds anything."""
    filled = (n for cells in sheet.cells.values() for n, cell in cells.items() if cell.children)
    return max(filled, default=-1) + 1
