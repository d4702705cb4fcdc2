"""Which of a spreadsheet's cells must keep their words, and which were not chosen."""

import re
from collections.abc import Iterator, Mapping
from itertools import product

from tabloc.formats.odf.hidden import CELLS, lines_of, repeats
from tabloc.formats.odf.styles import OdfStyles
from tabloc.formats.spreadsheet.areas import Area, CellPlace
from tabloc.formats.spreadsheet.choice import chosen_columns, chosen_sheets
from tabloc.formats.spreadsheet.dependence import Dependence
from tabloc.formats.xml import Element, XmlFile

_MOST_REPEATS = 200_000
"""A few bytes can repeat a text over billions of cells."""
_ADDRESS = re.compile(r"(?:'(?:[^']|'')*+'|[^\s'])++")
_CONDITION = re.compile(r"(?s)(cell-content-is-in-list|is-true-formula|formula-is)\((.*)\)\s*\Z")
_EQUAL_TO = re.compile(r'(?:cell-content\(\))?!?="([^"]*)"')
_OF_NUMBERS = re.compile(r"(?:[a-z-]*between)?(?:cell-content\(\))?[-<>!=\d.,;() ]*")
_FORMAT = "a conditional format"


class OdfSheets:
    def __init__(
        self, xml: XmlFile, book: Element, styles: OdfStyles, settings: Mapping[str, str]
    ) -> None:
        self._xml, self._book, self._styles = xml, book, styles
        self._tables = {
            table: table.attributes.get("table:name", "") for table in book.find_all("table")
        }
        self._areas = {cell: area for table in self._tables for cell, area in self._cells(table)}
        self._words = {
            cell: text for cell in self._areas if cell.children and (text := self._text(cell))
        }
        self._too_many: set[Element] = set()
        texts = self._placed()
        names = list(self._tables.values())
        self._dependence = Dependence(names, texts, is_open=True)
        self._has_rules = False
        self._add_names()
        self._add_cells()
        self._add_formats()
        self._add_ranges()
        self._sheets = set(chosen_sheets(settings, names) or names)
        self._columns = chosen_columns(settings, self._sheets, texts)
        self.held: list[tuple[CellPlace, str, str]] = []

    @property
    def has_own_words(self) -> bool:
        return self._dependence.has_own_words

    def _cells(self, table: Element) -> Iterator[tuple[Element, Area]]:
        sheet, top = self._tables[table], 0
        for row in lines_of(table, "row"):
            below, left = top + repeats(row, "rows"), 0
            for cell in row.children:
                beyond = left + repeats(cell, "columns")
                attributes = cell.attributes
                has_rule = (
                    "table:formula" in attributes or "table:content-validation-name" in attributes
                )
                if cell.name in CELLS and (cell.children or has_rule):
                    yield cell, Area(sheet, top, left, below - 1, beyond - 1)
                left = beyond
            top = below

    def _text(self, cell: Element) -> str:
        if cell.attributes.get("office:value-type", "string") != "string":
            return ""
        stored = cell.attributes.get("office:string-value")
        return stored or "\n".join(map(self._spelled, cell.find_all("p")))

    def _spelled(self, element: Element) -> str:
        if element.name == "s":
            count = element.attributes.get("text:c", "1")[:3]
            return " " * (int(count) if count.isdecimal() else 1)
        if element.name in ("tab", "line-break"):
            return "\t" if element.name == "tab" else "\n"
        pieces = self._xml.content(element)
        return "".join(
            self._xml.decode(p) if isinstance(p, str) else self._spelled(p) for p in pieces
        )

    def _placed(self) -> dict[CellPlace, str]:
        texts: dict[CellPlace, str] = {}
        room = _MOST_REPEATS
        for cell, text in self._words.items():
            _, top, left, bottom, right = self._areas[cell]
            if (more := (bottom - top + 1) * (right - left + 1) - 1) > room:
                self._too_many.add(cell)
            else:
                room -= more
            texts.update(dict.fromkeys(self._places(cell), text))
        return texts

    def _places(self, cell: Element) -> Iterator[CellPlace]:
        sheet, top, left, bottom, right = self._areas[cell]
        if cell in self._too_many:
            bottom, right = top, left
        for row, column in product(range(top, bottom + 1), range(left, right + 1)):
            yield CellPlace(sheet, row, column)

    def _ranges(self, element: Element, attribute: str) -> Iterator[Area]:
        for address in _ADDRESS.findall(element.attributes.get(attribute, "")):
            self._has_rules = True
            yield from self._dependence.areas_of(f"[{address}]")

    def _add_names(self) -> None:
        self._dependence.add_names(
            (
                name.attributes.get("table:name", ""),
                name.attributes.get("table:expression")
                or f"[{name.attributes.get('table:cell-range-address', '')}]",
                sheet,
            )
            for owner, sheet in {self._book: "", **self._tables}.items()
            for names in owner.find_all("named-expressions")
            for name in names.children
        )

    def _add_cells(self) -> None:
        dependence = self._dependence
        conditions = {
            rule.attributes.get("table:name"): rule.attributes.get("table:condition", "")
            for rules in self._book.find_all("content-validations")
            for rule in rules.children
        }
        # A rule is looked at once for each stretch of a column, since its list may be long.
        stretches: dict[tuple[str, str, int, int], list[Area]] = {}
        for cell, area in self._areas.items():
            attributes = cell.attributes
            if formula := attributes.get("table:formula"):
                self._has_rules = True
                dependence.add_formula(formula, area)
                rows, columns = (
                    attributes.get(f"table:number-matrix-{lines}-spanned", "")[:9]
                    for lines in ("rows", "columns")
                )
                if rows.isdecimal() and columns.isdecimal():
                    filled = area._replace(
                        bottom=area.top + int(rows) - 1, right=area.left + int(columns) - 1
                    )
                    dependence.hold(filled, f"the formula in {area.first}")
            if condition := conditions.get(attributes.get("table:content-validation-name", "")):
                above = stretches.setdefault((condition, area.sheet, area.left, area.right), [])
                joins = above and above[-1].bottom + 1 == area.top
                above.append(area._replace(top=above.pop().top) if joins else area)
        for (condition, *_), areas in stretches.items():
            for area in areas:
                self._add_condition(condition, area, "a rule for valid entries")

    def _add_formats(self) -> None:
        """LibreOffice writes them twice. Other programs write only the styles' maps."""
        for table in self._tables:
            for formats in table.find_all("conditional-formats"):
                for rules in formats.children:
                    for area in self._ranges(rules, "calcext:target-range-address"):
                        for rule in rules.find_all("condition"):
                            condition = rule.attributes.get("calcext:value", "")
                            self._add_condition(condition, area, _FORMAT)
        if any(table.find("conditional-formats") for table in self._tables):
            return
        for cell, area in self._areas.items():
            for style in self._styles.lineage(
                "table-cell", cell.attributes.get("table:style-name")
            ):
                for rule in style.find_all("map"):
                    self._add_condition(rule.attributes.get("style:condition", ""), area, _FORMAT)

    def _add_condition(self, condition: str, area: Area, reason: str) -> None:
        dependence, self._has_rules = self._dependence, True
        if call := _CONDITION.search(condition):
            add = dependence.add_list if call[1].endswith("list") else dependence.add_formula
            add(call[2], area, reason)
        elif equal := _EQUAL_TO.fullmatch(condition):
            dependence.hold(area, reason, equal[1])
        elif not _OF_NUMBERS.fullmatch(condition):
            dependence.hold(area, reason)
            dependence.add_formula(" ".join(re.findall(r"\[[^\]]*\]", condition)), area, reason)

    def _add_ranges(self) -> None:
        hold = self._dependence.hold
        for ranges in self._book.find_all("database-ranges"):
            for each in ranges.children:
                for area in self._ranges(each, "table:target-range-address"):
                    for condition in each.descendants("filter-condition"):
                        field = condition.attributes.get("table:field-number", "")[:9]
                        hold(area.column(int(field)) if field.isdecimal() else area, "a filter")
        for pivots in self._book.find_all("data-pilot-tables"):
            for each in pivots.descendants("data-pilot-table", "source-cell-range"):
                for name in ("table:target-range-address", "table:cell-range-address"):
                    for area in self._ranges(each, name):
                        hold(area, "a pivot table")

    def is_unchosen(self, element: Element) -> bool:
        if element in self._tables:
            return self._tables[element] not in self._sheets
        return (
            self._columns is not None and element in self._areas and not any(self._chosen(element))
        )

    def _chosen(self, cell: Element) -> Iterator[bool]:
        columns = self._columns
        return (columns is None or (p.sheet, p.column) in columns for p in self._places(cell))

    def objection(self, cell: Element, text: str) -> str:
        """What would compute otherwise with or without this text in the cell, or in its repeats."""
        if cell not in self._areas or not self._has_rules:
            return ""
        if cell in self._too_many:
            return "it is repeated too often to follow"
        reasons = (self._dependence.reason(place, text) for place in self._places(cell))
        return next(filter(None, reasons), "")

    def holds(self, cell: Element) -> bool:
        """Notes it, if so."""
        if not (text := self._words.get(cell)):
            return False
        reason = self.objection(cell, text)
        if not reason and self._columns is not None and not all(self._chosen(cell)):
            reason = "it is stored as one with a column that was not chosen"
        if reason and any(map(str.isalpha, text)):
            self.held.append((self._areas[cell].first, text, reason))
        return bool(reason)
