"""The rows and cells of a table, and where each lies in its text.

The standard library's reader gives no offsets, and its sniffer is misled by prose and title rows.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from tabloc.errors import FormatError
from tabloc.formats.base import Written
from tabloc.formats.csv.formulas import guarded, unguarded
from tabloc.formats.placing import Placer, removals
from tabloc.formats.text import Splice, TextFile, spliced

_SEPARATORS = ",;\t|"
_DECLARATION = re.compile(r'"?sep=([^\r\n])"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)
_SAMPLED_ROWS = 100
_SPLIT_SHARE = 0.25
_QUOTED = r' *"((?:[^"]++|"")*+)" *'
# A spreadsheet that splits on another separator would start a cell there.
_HIDDEN_FORMULA = re.compile(r"[,;\t] *[=+@-]")


class Cell(NamedTuple):
    text: str
    start: int
    end: int
    is_quoted: bool


class TableRow(NamedTuple):
    cells: list[Cell]

    @property
    def start(self) -> int:
        return self.cells[0].start

    @property
    def end(self) -> int:
        return self.cells[-1].end

    @property
    def filled(self) -> int:
        return sum(1 for cell in self.cells if cell.text.strip())

    def text(self, column: int | None) -> str:
        return self.cells[column].text if column is not None and column < len(self.cells) else ""


class TableEdits(NamedTuple):
    cells: list[tuple[TableRow, int, str]]
    """Each with its column and its new text."""
    removed: list[TableRow]
    order: list[TableRow | list[str]]
    """The texts of new rows, among the rows that are there."""
    source: int
    """The column of the source."""


class Grid:
    """Rows of cells, in a text file or in a workbook."""

    rows: list[TableRow]
    """Without the empty ones."""
    separator = ""

    def error(self, cause: str, start: int) -> FormatError:
        """`start` is a row's."""
        raise NotImplementedError

    def edited(self, edits: TableEdits) -> Written:
        raise NotImplementedError

    def guarded(self, text: str, source_cell: str) -> str:
        """As a cell must hold a translation, so that it does not run as a formula."""
        return text

    def unguarded(self, cell: str) -> str:
        return cell


class Table(Grid):
    def __init__(self, data: bytes, path: str, locales: Collection[str] = ()) -> None:
        self.file = TextFile(data, locales=locales)
        declaration = _DECLARATION.match(self.file.text)
        self._start = declaration.end() if declaration else 0
        self.separator = declaration[1] if declaration else self._likely_separator(path)
        self.rows = _without_padding(list(self._scan(self.separator)))

    def error(self, cause: str, start: int) -> FormatError:
        return self.file.error(cause, start)

    def guarded(self, text: str, source_cell: str) -> str:
        return guarded(text, source_cell)

    def unguarded(self, cell: str) -> str:
        return unguarded(cell)

    def edited(self, edits: TableEdits) -> Written:
        splices = [self._set(*cell) for cell in edits.cells]
        splices += removals(self.file.text, [(row.start, row.end) for row in edits.removed])
        placer = Placer(self.file, "\n")
        for row in edits.order:
            if isinstance(row, TableRow):
                placer.pass_by(row.start, row.end)
            else:
                placer.add(self.separator.join(self.spell(text, self.quotes_all) for text in row))
        return self.file.written(spliced(self.file.text, [*splices, *placer.splices()]))

    def _set(self, row: TableRow, column: int, text: str) -> Splice:
        if column < len(row.cells):
            cell = row.cells[column]
            return Splice(cell.start, cell.end, self.spell(text, cell.is_quoted or self.quotes_all))
        padding = self.separator * (column + 1 - len(row.cells))
        return Splice(row.end, row.end, padding + self.spell(text, self.quotes_all))

    def _likely_separator(self, path: str) -> str:
        """The one that splits the most rows, the most evenly, with the fewest stray quotes."""

        def evidence(separator: str) -> tuple[float, float, int]:
            rows: list[TableRow] = []
            try:
                rows.extend(islice(self._scan(separator), _SAMPLED_ROWS))
            except FormatError:
                rows.append(TableRow([]))
            widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
            # A comma in a sentence has a space after it, and a separator seldom does.
            doubts = sum(
                not cell.is_quoted and (cell.text.startswith(" ") or '"' in cell.text)
                for row in rows
                for cell in row.cells
            )
            count = len(rows) or 1
            return widths.total() / count, max(widths.values(), default=0) / count, -doubts

        usual = "\t" if path.lower().endswith(".tsv") else ","
        scores = {separator: evidence(separator) for separator in usual + _SEPARATORS}
        found = [separator for separator in scores if scores[separator][0] >= _SPLIT_SHARE]
        return max(found, key=scores.__getitem__, default=usual)

    def _scan(self, separator: str) -> Iterator[TableRow]:
        sign = re.escape(separator)
        # Files written by hand hold pairs of quotes that are not doubled, as in a link's tag.
        inner = rf'[^"\r\n]*+"(?![{sign}\r\n])'
        careless = "((?!))" if separator == "\t" else rf'"((?:{inner}{inner})++[^"\r\n]*+)"'
        pattern = re.compile(rf"(?:{_QUOTED}|{careless}|([^{sign}\r\n]*+))({sign}|\r\n?|\n|\Z)")
        cells: list[Cell] = []
        is_crlf = self.file.newline == "\r\n"
        for match in pattern.finditer(self.file.text, self._start):
            quoted, undoubled, bare, ending = match.groups()
            quoted = undoubled or quoted
            if quoted is not None:
                text = quoted.replace('""', '"')
                text = text.replace("\r\n", "\n") if is_crlf else text
            elif bare.startswith('"') and separator != "\t":
                cause = (
                    "a cell's opening quote has no closing one, or a quote inside is not doubled"
                )
                raise self.file.error(cause, match.start())
            else:
                text = bare
            cells.append(Cell(text, match.start(), match.start(4), quoted is not None))
            if ending != separator:
                if any(cell.text.strip() for cell in cells):
                    yield TableRow(cells)
                cells = []

    @cached_property
    def _newline_in_cells(self) -> str:
        """Excel ends rows with CRLF, and lines within a cell with LF."""
        text = self.file.text
        return "\r\n" if text.count("\r\n") == text.count("\n") > 0 else "\n"

    @cached_property
    def quotes_all(self) -> bool:
        cells = (cell for row in self.rows for cell in row.cells)
        return all(cell.is_quoted for cell in cells if cell.text)

    def spell(self, text: str, quoted: bool = False) -> str:
        # Many readers of TSV know no quoting, so it is used only where it must be.
        has_quote = text.lstrip(" ").startswith('"') if self.separator == "\t" else '"' in text
        is_special = self.separator in text or "\n" in text or "\r" in text
        if quoted or has_quote or is_special or _HIDDEN_FORMULA.search(text):
            return '"' + text.replace('"', '""').replace("\n", self._newline_in_cells) + '"'
        return text


def _without_padding(rows: list[TableRow]) -> list[TableRow]:
    """A space after every separator is the file's style, and not part of its texts."""
    bare = (cell for row in rows for cell in row.cells[1:] if cell.text and not cell.is_quoted)
    if all(cell.text.startswith(" ") for cell in bare):
        for row in rows:
            for column, cell in enumerate(row.cells):
                if column and cell.text and not cell.is_quoted:
                    row.cells[column] = cell._replace(text=cell.text[1:], start=cell.start + 1)
    return rows
