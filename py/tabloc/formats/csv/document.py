"""A table as a source of blocks, and as the template of its translations."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from tabloc.formats.base import (
    UNDECLARED,
    Document,
    Found,
    Output,
    ReadOptions,
    Shape,
    Written,
    name_by_content,
)
from tabloc.formats.csv.columns import (
    SETTINGS,
    Columns,
    ambiguity,
    find_columns,
    heading,
    named_locales,
)
from tabloc.formats.csv.table import Grid, Table, TableEdits, TableRow
from tabloc.formats.language_codes import code_for, names_language
from tabloc.inline.strings import GENERAL, Grammar, Tokens, parse, render
from tabloc.model.blocks import Block
from tabloc.model.locales import canonical, locale_name
from tabloc.model.runs import Runs

# As a spreadsheet may spell 20, or a person: "20.0", "2.00E+01", "max. 20 characters".
_LIMIT = re.compile(r"\D*+(\d{1,9}(?:[.,]\d{1,9}[eE]\+?0?\d|(?:[.,]0{1,2})?))\D*")
_has_first_argument = re.compile(r"%1(?![0-9$])").search


class Sheet(NamedTuple):
    """One file, source or translation."""

    table: Grid
    columns: Columns
    source: int
    rows: dict[str, TableRow]
    """By block id."""

    @property
    def width(self) -> int:
        header = self.columns.header
        return len(header.cells) if header else max(len(row.cells) for row in self.table.rows)


class TableDocument(Document):
    def __init__(self, data: bytes, options: ReadOptions) -> None:
        super().__init__(data, options)
        table = self.open_table(data)
        columns = find_columns(table, options.settings)
        self._sheet = _sheet(table, columns, self._source_column(table, columns))
        self.shape = _shape(self._sheet)
        self.falls_back = self.shape in (Shape.BILINGUAL, Shape.MULTILINGUAL)
        self.settle_syntax(())
        self._syntaxes: dict[str, Grammar] = {}
        self._read_blocks()
        source = self._sheet.source
        for locale, column in columns.locales.items():
            if column == source:
                self.source_locale = locale
            elif found := self._found_in(self._sheet, column):
                self.found[locale] = found
        if self.shape is Shape.BILINGUAL and (
            found := self._found_in(self._sheet, columns.roles["target"])
        ):
            self.found[UNDECLARED] = found

    def open_table(self, data: bytes) -> Grid:
        return Table(data, self.options.path, named_locales(data))

    def _source_column(self, table: Grid, columns: Columns) -> int:
        roles, header = columns.roles, columns.header
        if header is None or self.options.settings.get(SETTINGS["source"]):
            return roles.get("source", 0)
        own = columns.of_locale(self.options.source_locale)
        for column in (own, roles.get("source"), roles.get("text")):
            if column is not None:
                return column
        if "key" in roles and (columns.locales or "target" in roles):
            name = locale_name(self.options.source_locale)
            self.notices.append(f"No column is in {name}, so the keys are taken as the source.")
            return roles["key"]
        raise ambiguity(table, header, "the header does not say which column holds the source")

    def _read_blocks(self) -> None:
        sheet, roles = self._sheet, self._sheet.columns.roles
        read: list[tuple[TableRow, Grammar]] = []
        for key, row in sheet.rows.items():
            text = self._sheet.table.unguarded(row.text(sheet.source))
            if not text.strip():
                continue
            name = row.text(roles.get("key")).strip()
            syntax = self.syntax.grammar(text, _usual_tokens(text))
            block = Block(key, parse(text, syntax), "" if name == text.strip() else name)
            block.note = row.text(roles.get("note")).strip()
            if limit := _LIMIT.fullmatch(row.text(roles.get("length"))):
                block.max_length = int(float(limit[1].replace(",", "."))) or None
            self.blocks.append(block)
            read.append((row, syntax))
        if self.shape is Shape.KEYLESS:
            name_by_content(self.blocks)
            sheet.rows.clear()
        for block, (row, syntax) in zip(self.blocks, read, strict=True):
            sheet.rows[block.id] = row
            self._syntaxes[block.id] = syntax

    def _held(self, key: str, row: TableRow, column: int) -> Runs:
        text = row.text(column)
        return parse(self._sheet.table.unguarded(text), self._syntaxes[key]) if text.strip() else ()

    def _found_in(self, sheet: Sheet, column: int) -> dict[str, Found]:
        found = {}
        for key, row in sheet.rows.items():
            if key in self._syntaxes and (runs := self._held(key, row, column)):
                source = None
                if self.falls_back and sheet is not self._sheet and column != sheet.source:
                    source = self._changed_source(key, sheet)
                found[key] = Found(runs, source=source)
        return found

    def _changed_source(self, key: str, sheet: Sheet) -> Runs | None:
        own = self._sheet
        if sheet.source == sheet.columns.roles.get("key"):
            return None
        beside = self._held(key, sheet.rows[key], sheet.source)
        return beside if beside and beside != self._held(key, own.rows[key], own.source) else None

    def _open(self, data: bytes) -> Sheet:
        if data == self.data:
            return self._sheet
        table = self.open_table(data)
        has_header = self._sheet.columns.header is not None
        columns = find_columns(table, self.options.settings, has_header)
        roles = columns.roles
        is_unnamed = has_header and not columns.header and "target" not in roles
        if self.falls_back and table.rows and is_unnamed:
            cause = "the source has a header that names its languages, and this file has none"
            raise table.error(cause, table.rows[0].start)
        chosen = roles.get("source") if self.options.settings.get(SETTINGS["source"]) else None
        own = columns.of_locale(self.source_locale or self.options.source_locale)
        candidates = (chosen, own, roles.get("source"), roles.get("text"), roles.get("key"), 0)
        return _sheet(table, columns, next(c for c in candidates if c is not None))

    def _target_column(self, sheet: Sheet, locale: str) -> int | None:
        columns = sheet.columns
        column = columns.locales.get(canonical(locale))
        if column is None:
            others = {own: c for own, c in columns.locales.items() if c != sheet.source}
            column = Columns(None, [], locales=others).of_locale(locale)
        target = columns.roles.get("target")
        if column is None and target is not None and target not in columns.locales.values():
            return target
        if column is None and not self.falls_back and sheet.source != columns.roles.get("key"):
            return None if columns.locales else sheet.source
        return column

    def read_translation(self, data: bytes, locale: str) -> dict[str, Found]:
        sheet = self._open(data)
        column = self._target_column(sheet, locale)
        return {} if column is None else self._found_in(sheet, column)

    def write(
        self,
        locale: str,
        outputs: Mapping[str, Output],
        existing: bytes | None = None,
        *,
        prune: bool = False,
    ) -> Written:
        sheet = self._open(existing) if existing else self._sheet
        if not sheet.table.rows:
            sheet, existing = self._sheet, None
        table, header = sheet.table, sheet.columns.header
        if not table.rows:
            return Written(self.data)
        edits = TableEdits([], [], [], sheet.source)
        column = self._target_column(sheet, locale)
        if column is None:
            column = sheet.width
        is_new = column >= sheet.width
        if is_new and header:
            edits.cells.append((header, column, self._heading(locale)))
        clears = not existing and self.shape is Shape.BILINGUAL
        for key, row in sheet.rows.items():
            output = outputs.get(key) if key in self._syntaxes else None
            if prune and key not in self._sheet.rows:
                edits.removed.append(row)
            elif output and output.runs != self._held(key, row, column):
                edits.cells.append((row, column, self._cell(key, output)))
            elif is_new or (clears and not output and key in self._syntaxes and row.text(column)):
                edits.cells.append((row, column, ""))
        if sheet is not self._sheet:
            edits.order.extend(self._in_order(sheet, column, outputs))
        return table.edited(edits)

    def _cell(self, key: str, output: Output) -> str:
        source = self._sheet.rows[key].text(self._sheet.source)
        return self._sheet.table.guarded(render(output.runs, self._syntaxes[key]), source)

    def _heading(self, locale: str) -> str:
        """In the manner of the other languages' headings."""
        if (own := code_for(locale)) != locale:
            return own
        columns = self._sheet.columns
        others = [
            columns.header.text(c).strip() for c in columns.locales.values() if columns.header
        ]
        name, code = locale_name(locale), canonical(locale)
        if others and not names_language(others[0]):
            is_bare = not others[0].endswith(")") and heading(name).locale == code
            return name if is_bare else f"{name} ({code})"
        return code.replace("-", "_") if any("_" in other for other in others) else code

    def _in_order(
        self, sheet: Sheet, column: int, outputs: Mapping[str, Output]
    ) -> Iterator[TableRow | list[str]]:
        """The rows that a translation has, and the texts of those that it lacks."""
        own = self._sheet
        copied = _matching_columns(sheet, own)
        width = max(sheet.width, column + 1)
        for key, row in own.rows.items():
            if neighbour := sheet.rows.get(key):
                yield neighbour
            elif key in self._syntaxes and (key in outputs or not self.falls_back):
                texts = [row.text(copied.get(index)) for index in range(width)]
                output = outputs.get(key)
                texts[column] = self._cell(key, output) if output else row.text(own.source)
                yield texts


def _sheet(table: Grid, columns: Columns, source: int) -> Sheet:
    rows: dict[str, TableRow] = {}
    seen: Counter[str] = Counter()
    key_column = columns.roles.get("key")
    for row in columns.rows:
        key = row.text(key_column) or row.text(source)
        seen[key] += 1
        rows[key if seen[key] == 1 and key else f"{key}\x04{seen[key]}"] = row
    return Sheet(table, columns, source, rows)


def _usual_tokens(text: str) -> Tokens:
    """Magento numbers its arguments as Qt does. Turkish "%50" is no such thing."""
    return GENERAL | Tokens.QT if _has_first_argument(text) else GENERAL


def _shape(sheet: Sheet) -> Shape:
    roles, locales = sheet.columns.roles, sheet.columns.locales
    if "target" in roles and roles["target"] not in locales.values():
        return Shape.BILINGUAL
    if locales:
        return Shape.MULTILINGUAL
    return Shape.KEYLESS if roles.get("key", sheet.source) == sheet.source else Shape.MONOLINGUAL


def _matching_columns(sheet: Sheet, own: Sheet) -> dict[int, int]:
    """For each column of a translation, the source file's column that fills it in a new row."""
    if not (sheet.columns.header and own.columns.header):
        return {column: column for column in range(own.width)}
    names = {cell.text.strip(): n for n, cell in enumerate(own.columns.header.cells)}
    headings = enumerate(cell.text.strip() for cell in sheet.columns.header.cells)
    matching = {n: names[name] for n, name in headings if name in names}
    matching[sheet.source] = own.source
    if "key" in sheet.columns.roles:
        matching[sheet.columns.roles["key"]] = own.columns.roles.get("key", own.source)
    return matching
