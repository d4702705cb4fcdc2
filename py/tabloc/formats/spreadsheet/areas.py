"""Cells and ranges, with rows and columns counted from 0."""

import re
from collections.abc import Iterable
from typing import NamedTuple

LAST_ROW, LAST_COLUMN = 2**24 - 1, 2**14 - 1

_CORNER = re.compile(r"(?:(\$?)([A-Za-z]{1,3}))?(?:(\$?)([0-9]{1,8}))?")


class CellPlace(NamedTuple):
    sheet: str
    row: int
    column: int

    def __str__(self) -> str:
        return f"{self.sheet}!{self.cell}"

    @property
    def cell(self) -> str:
        return f"{column_letters(self.column)}{self.row + 1}"

    @property
    def area(self) -> "Area":
        return Area(self.sheet, self.row, self.column, self.row, self.column)


class Area(NamedTuple):
    """Its last row and column are part of it."""

    sheet: str
    top: int = 0
    left: int = 0
    bottom: int = LAST_ROW
    right: int = LAST_COLUMN

    @property
    def first(self) -> CellPlace:
        return CellPlace(self.sheet, self.top, self.left)

    def has(self, place: CellPlace) -> bool:
        sheet, row, column = place
        is_inside = self.top <= row <= self.bottom and self.left <= column <= self.right
        return is_inside and sheet == self.sheet

    def row(self, offset: int) -> "Area":
        return self._replace(top=self.top + offset, bottom=self.top + offset)

    def column(self, offset: int) -> "Area":
        return self._replace(left=self.left + offset, right=self.left + offset)


def column_letters(column: int) -> str:
    return (column_letters(column // 26 - 1) if column >= 26 else "") + chr(65 + column % 26)


def column_index(letters: str) -> int:
    number = 0
    for letter in letters.upper():
        number = number * 26 + ord(letter) - 64
    return number - 1


def area_of(sheet: str, cells: str, down: int = 0, across: int = 0) -> Area | None:
    """Of `B2`, `$B$2:C9`, `B:C` or `2:9`, and all that it covers when it is filled so far."""
    rows: list[int] = []
    columns: list[int] = []
    for corner in cells.split(":"):
        if not corner or not (match := _CORNER.fullmatch(corner)):
            return None
        fixed_column, letters, fixed_row, digits = match.groups()
        if not (":" in cells or (letters and digits)):
            return None
        if letters:
            column = column_index(letters)
            columns += (column, column if fixed_column else column + across)
        if digits:
            row = int(digits) - 1
            rows += (row, row if fixed_row else row + down)
    rows, columns = rows or [0, LAST_ROW], columns or [0, LAST_COLUMN]
    return Area(sheet, min(rows), min(columns), max(rows), max(columns))


def bounds(areas: Iterable[Area]) -> Area:
    sheets, tops, lefts, bottoms, rights = zip(*areas, strict=True)
    return Area(sheets[0], min(tops), min(lefts), max(bottoms), max(rights))
