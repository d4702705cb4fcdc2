"""Which text cells cannot be reworded without changing what a workbook computes.

Give `Dependence` the sheets and texts, then the names and tables, then the formulas and rules.
`reason(place, text)` then says why a source must stay. Ask it again of each translation: one
that happens to be the "Total" that a formula looks for must not be written either.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from tabloc.formats.spreadsheet.areas import (
    LAST_COLUMN,
    LAST_ROW,
    Area,
    CellPlace,
    area_of,
    bounds,
)
from tabloc.formats.spreadsheet.formulas import COMPARISONS, Expression, parse_formula
from tabloc.formats.spreadsheet.functions import NOTHING, Reading, compared_with, readings, sought
from tabloc.formats.spreadsheet.holds import Holds, Wording

_SPECIFIER = re.compile(r"\[((?:'.|[^\[\]'])*+)\]")
_UNKNOWN = "\0"
_OF_COLUMNS = re.compile(r"\$?([A-Z]{1,3})\$?[0-9\0]+(?::\$?([A-Z]{1,3})\$?[0-9\0]+)?", re.I)
_NARROWING = {"INDEX": 0, "VLOOKUP": 1, "HLOOKUP": 1}
_LINES = (Area.row, Area.column)
_MAX_NAME_DEPTH = 20
_MAX_LIST = 200
_MAX_LISTED = 5


class NamedTable(NamedTuple):
    area: Area
    columns: Sequence[str]
    header_rows: int = 1


class _Site(NamedTuple):
    """Where a formula applies. It is written as for the first cell."""

    area: Area
    reason: str
    depth: int = 0


class Dependence:
    def __init__(
        self, sheets: Sequence[str], texts: Mapping[CellPlace, str], *, is_open: bool = False
    ) -> None:
        """`texts` are all cells that hold text, hidden ones and formulas' last results too.

        With `is_open`, formulas are in OpenFormula, such as `of:=SUM([.A1:.B2];[$Costs.C3])`.
        """
        self._sheets, self._is_open = list(sheets), is_open
        self._order = {sheet.casefold(): index for index, sheet in enumerate(sheets)}
        self._holds = Holds(texts)
        self._names: dict[tuple[str, str], Expression] = {}
        self._tables: dict[str, NamedTable] = {}
        self._named: dict[tuple[str, str, Wording | bool], list[Area]] = {}
        self._spelled: dict[tuple[Area, str], list[Area]] = {}
        self.has_own_words = False
        """Whether a cell's formula may show words that are written in it."""

    def reason(self, place: CellPlace, text: str) -> str:
        """Such as "the formula in Costs!B2", or "" if nothing minds this text in this cell."""
        return self._holds.reason(place, text)

    def add_names(self, names: Iterable[tuple[str, str, str]]) -> None:
        """Each name, its formula, and its sheet or "". Add tables first."""
        parsed = {(sheet, name): self._parse(formula) for name, formula, sheet in names}
        self._names |= {(sheet, name.casefold()): own for (sheet, name), own in parsed.items()}
        for (sheet, name), expression in parsed.items():
            self._visit(expression, _Site(Area(sheet), f"the name “{name}”"), NOTHING)

    def add_table(self, name: str, table: NamedTable) -> None:
        self._tables[name.casefold()] = table

    def add_formula(self, formula: str, area: Area, reason: str = "") -> None:
        """A cell's, one filled over `area`, or with a `reason` a rule's, such as a format's."""
        expression = self._parse(formula)
        if not reason and not self.has_own_words:
            self.has_own_words = _shows_words(expression)
        self._visit(expression, _Site(area, reason or f"the formula in {area.first}"), None)

    def add_list(self, formula: str, area: Area, reason: str) -> None:
        """The cells of `area` are chosen from a range, or from `"a,b"` (`"a";"b"` if open)."""
        expression, site = self._parse(formula), _Site(area, reason)
        literals = [e.value for e in (expression, *expression.parts) if e.kind == "text"]
        if literals and expression.kind != "call":
            entries = set(literals if self._is_open else literals[0].split(","))
        else:
            sources = self._visit(expression, site, None)
            entries = {text for source in set(sources) for text in self._holds.texts_in(source)}
        for entry in entries if len(entries) <= _MAX_LIST else (None,):
            self.hold(area, reason, entry)

    def areas_of(self, formula: str, sheet: str = "") -> list[Area]:
        """The ranges that a reference or a name stands for."""
        site = _Site(CellPlace(sheet, 0, 0).area, "a range's formula")
        return self._visit(self._parse(formula), site, NOTHING)

    def places_in(self, area: Area) -> Iterator[CellPlace]:
        """Of its texts."""
        return self._holds.places_in(area)

    def hold(self, area: Area, reason: str, wording: Wording = None) -> None:
        """For what depends on cells without a formula, such as a filter or a pivot table."""
        self._holds.add(area, reason, wording)

    def _parse(self, formula: str) -> Expression:
        return parse_formula(formula, is_open=self._is_open)

    def _visit(self, expression: Expression, site: _Site, reading: Reading) -> list[Area]:
        """Hold what it depends on. Gives the ranges that it may stand for."""
        kind, value, parts, scope = expression
        areas: list[Area] = []
        if kind == "cells":
            at = site.area
            for sheet in self._sheets_in(scope, site):
                if area := area_of(sheet, value, at.bottom - at.top, at.right - at.left):
                    areas.append(area)
        elif kind == "name":
            return self._name(expression, site, reading)
        elif kind == "table":
            areas = list(self._table_areas(expression, site))
        elif kind == "label":
            for sheet in self._sheets:
                self.hold(Area(sheet), site.reason, value)
        elif kind == "group":
            return [area for part in parts for area in self._visit(part, site, reading)]
        elif kind == "signs" and value == ":":
            ends = [area for part in parts for area in self._visit(part, site, NOTHING)]
            areas = [bounds(ends)._replace(sheet=sheet) for sheet in {end.sheet for end in ends}]
        elif kind == "signs":
            is_pair = value in COMPARISONS and len(parts) == 2
            for index, part in enumerate(parts):
                self._visit(part, site, compared_with(value, parts[1 - index]) if is_pair else None)
        elif kind == "call":
            areas = self._call(expression, site, reading)
        if reading is not NOTHING:
            for area in areas:
                self.hold(area, site.reason, reading)
        return areas

    def _sheets_in(self, scope: Sequence[str], site: _Site) -> list[str]:
        if not scope:
            return [site.area.sheet] if site.area.sheet else self._sheets
        ends = [self._order[name.casefold()] for name in scope if name.casefold() in self._order]
        return self._sheets[min(ends) : max(ends) + 1] if ends else []

    def _name(self, expression: Expression, site: _Site, reading: Reading) -> list[Area]:
        name = expression.value.casefold()
        if name in self._tables:
            return self._visit(Expression("table", scope=(name,)), site, reading)
        sheet = next(iter(self._sheets_in(expression.scope, site)), "")
        meaning = self._names.get((sheet, name)) or self._names.get(("", name))
        if meaning is None or site.depth > _MAX_NAME_DEPTH:
            return []
        if (key := (sheet, name, reading)) not in self._named:
            self._named[key] = []  # A name may refer to itself.
            # Its relative references move with the cell that uses it, which may be any.
            inner = _Site(Area(sheet), site.reason, site.depth + 1)
            self._named[key] = list(set(self._visit(_unanchored(meaning), inner, reading)))
        return self._named[key]

    def _table_areas(self, expression: Expression, site: _Site) -> Iterator[Area]:
        around = (t for t in self._tables.values() if t.area.has(site.area.first))
        name = expression.scope[0].casefold()
        if not (table := self._tables.get(name) if name else next(around, None)):
            return
        spelled = _SPECIFIER.findall(expression.value) or [expression.value.removeprefix("@")]
        asked = {re.sub("'(.)", r"\1", each).strip().casefold() for each in spelled}
        area = table.area
        named = [
            area.column(n) for n, c in enumerate(table.columns) if c.strip().casefold() in asked
        ]
        for column in named if table.header_rows else ():
            self.hold(column.row(0), site.reason)  # The formula spells its heading.
        area = bounds(named) if named else area
        if "#headers" in asked and "#data" not in asked:
            yield area.row(0)
        elif asked & {"#all", "#headers"}:
            yield area
        else:
            yield area._replace(top=area.top + table.header_rows)

    def _call(self, call: Expression, site: _Site, reading: Reading) -> list[Area]:
        name, parts = call.value, call.parts
        if ("", name.casefold()) in self._names:  # A LAMBDA.
            self._name(Expression("name", name), site, None)
        wanted = readings(name, parts, reading, is_open=self._is_open)
        if name in _NARROWING and parts[(index := _NARROWING[name]) :]:
            line = {"VLOOKUP": [Area.column], "HLOOKUP": [Area.row]}.get(name)
            if not all(_is_fixed(parts[index], site, each) for each in line or _LINES):
                wanted[index] = reading if name == "INDEX" else None
                name = ""  # Which part of the range it reads is not known.
        found = [self._visit(part, site, how) for part, how in zip(parts, wanted, strict=True)]
        if not parts:
            return []
        numbers = [_whole_number(part) for part in parts] + [None] * 4
        if name == "INDIRECT":
            return self._indirect(parts, site)
        if name == "OFFSET":
            return [_offset(area, parts, numbers) for area in found[0]]
        if name == "INDEX":
            areas = [a.row(numbers[1] - 1) if numbers[1] and parts[2:] else a for a in found[0]]
            return [area.column(numbers[2] - 1) if numbers[2] else area for area in areas]
        if name in ("VLOOKUP", "HLOOKUP") and len(parts) > 2:
            return self._lookup(call, found[1], site)
        given = {"IF": found[1:], "CHOOSE": found[1:], "XLOOKUP": found[2:4], "INDEX": found[:1]}
        passed = given.get(call.value, [])
        return [area for areas in passed for area in areas]

    def _lookup(self, call: Expression, areas: list[Area], site: _Site) -> list[Area]:
        """It searches the first line of its range, and gives from one other."""
        value, _, index, *rest = call.parts
        line = Area.column if call.value == "VLOOKUP" else Area.row
        is_exact = bool(rest) and rest[0].value.upper() in ("0", "FALSE")
        for area in areas:
            wording = sought(value.value, self._is_open) if is_exact else None
            self.hold(line(area, 0), site.reason, wording if value.kind == "text" else None)
        number = _whole_number(index)
        return [line(area, number - 1) if number else area for area in areas]

    def _indirect(self, parts: Sequence[Expression], site: _Site) -> list[Area]:
        """All that the address may come to, as far as it is written out."""
        address = parts[0]
        while address.kind == "call" and address.value == "SUBSTITUTE" and address.parts:
            address = address.parts[0]
        if address.kind == "cells":  # As a list that depends on another: any name may be chosen.
            cells = self._visit(address, site, None)
            return [area for each in cells for area in self._spelled_in(each, site)]
        pieces = address.parts if address[:2] == ("signs", "&") else (address,)
        spelled = "".join(piece.value if piece.kind == "text" else _UNKNOWN for piece in pieces)
        is_a1 = not parts[1:] or parts[1].value.upper() in ("1", "TRUE")
        return self._addressed(spelled if is_a1 else re.sub(r"[^!]*\Z", _UNKNOWN, spelled), site)

    def _spelled_in(self, cells: Area, site: _Site) -> list[Area]:
        if (key := (cells, site.area.sheet)) not in self._spelled:
            texts = set(self._holds.texts_in(cells)) - {""}
            names = {name for _, name in self._names if not name.startswith("_xlnm.")}
            spellings = texts | names | set(self._tables)
            self._spelled[key] = list({a for s in spellings for a in self._addressed(s, site)})
        return self._spelled[key]

    def _addressed(self, spelled: str, site: _Site) -> list[Area]:
        if self._is_open and "!" not in spelled:
            spelled = spelled.lstrip("$").replace(".", "!", 1)
        if _UNKNOWN not in spelled:
            fixed = site._replace(area=site.area.first.area)
            return self._visit(parse_formula(spelled), fixed, NOTHING)
        sheet, mark, cells = spelled.rpartition("!")
        columns = _OF_COLUMNS.fullmatch(cells)
        if _UNKNOWN in sheet or not (mark or columns):
            sheets = self._sheets
        else:
            sheets = self._sheets_in([sheet.strip("'").replace("''", "'")] if mark else (), site)
        if columns and _UNKNOWN in cells:
            cells = f"{columns[1]}:{columns[2] or columns[1]}"
        return [area_of(sheet, cells) or Area(sheet) for sheet in sheets]


def _is_fixed(source: Expression, site: _Site, line: Callable[[Area, int], Area]) -> bool:
    """Whether it is one range, whose first row or column is the same wherever it is filled."""
    if source.kind != "cells":
        return source.kind in ("name", "table")
    anchor = r"\$[A-Za-z]" if line is Area.column else r"\$?[A-Za-z]*(?:\$[0-9]|:)"
    return line(site.area, 0) == site.area or bool(re.match(anchor, source.value))


def _whole_number(expression: Expression) -> int | None:
    kind, value = expression[:2]
    return int(value) if kind == "number" and value.isdecimal() and len(value) < 9 else None


def _offset(area: Area, parts: Sequence[Expression], numbers: Sequence[int | None]) -> Area:
    def reach(start: int, end: int, index: int, last: int) -> tuple[int, int]:
        shift, size = numbers[index], numbers[index + 2]
        if shift is None:
            return 0, last
        if size is None and any(part.value or part.parts for part in parts[index + 2 : index + 3]):
            return start + shift, last
        return start + shift, end + shift + (size or 1) - 1

    top, bottom = reach(area.top, area.bottom, 1, LAST_ROW)
    left, right = reach(area.left, area.right, 2, LAST_COLUMN)
    return Area(area.sheet, top, left, bottom, right)


def _unanchored(expression: Expression) -> Expression:
    """With each relative row and column made the first, so that filling it covers all."""
    if expression.kind == "cells":
        cells = re.sub(r"(?<![$A-Za-z])[A-Za-z]+", "A", expression.value)
        return expression._replace(value=re.sub(r"(?<![$0-9])[0-9]+", "1", cells))
    return expression._replace(parts=tuple(map(_unanchored, expression.parts)))


def _shows_words(expression: Expression) -> bool:
    kind, value, parts, _ = expression
    if kind == "text":
        return any(map(str.isalpha, value))
    if value in ("IF", "IFS", "IFERROR", "IFNA", "CHOOSE", "SWITCH", "HYPERLINK"):
        return any(map(_shows_words, parts[1:]))
    is_joined = kind == "group" or value in ("&", "CONCAT", "CONCATENATE", "TEXTJOIN")
    return is_joined and any(map(_shows_words, parts))


def held_notice(held: Sequence[tuple[CellPlace, str, str]]) -> list[str]:
    """For the cells that were left: each one's place, text and reason. None without any."""
    examples: dict[str, str] = {}
    for place, text, reason in held:
        if len(examples) < _MAX_LISTED:
            examples.setdefault(reason, f"“{text[:40]}” in {place} ({reason})")
    if not examples:
        return []
    rest = f"; and {len(held) - len(examples):,} more" if len(held) > len(examples) else ""
    count = "1 cell is" if len(held) == 1 else f"{len(held):,} cells are"
    listed = "; ".join(examples.values())
    return [f"{count} not translated, since the workbook depends on the wording: {listed}{rest}."]
