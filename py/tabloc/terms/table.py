"""Terms from CSV or Excel, and to CSV: a row for each term, or a column for each language."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from tabloc.errors import FormatError, TablocError
from tabloc.formats.csv.columns import heading, named_locales
from tabloc.formats.csv.formulas import guarded, unguarded
from tabloc.formats.csv.table import Cell, Table, TableRow
from tabloc.formats.ooxml.package import Package
from tabloc.formats.xlsx.sheets import Workbook, Worksheet
from tabloc.model.locales import locale_by_name, locale_name, nearest
from tabloc.terms.glossary import Rule, Term, valid_term

_MAX_TITLE_ROWS = 20
_MAX_COLUMNS = 500
_EMPTY = Cell("", 0, 0, False)
_HEADINGS = {
    "source": "term sourceterm",
    "target": "targetterm requiredtranslation",
    "locale": "locale language lang targetlanguage targetlocale",
    "rule": "rule status usage",
    "kind": "type kind",
    "note": "definition explanation",
    "forbidden": "forbidden",
    "keep": "donottranslate dnt",
}
_RULE_WORDS = {
    Rule.REQUIRED: "required preferred approved mandatory admitted",
    Rule.FORBIDDEN: "forbidden deprecated prohibited banned notrecommended donotuse obsolete",
    Rule.KEEP: "donottranslate dnt keep untranslatable nontranslatable",
}
_ROLES = {word: role for role, words in _HEADINGS.items() for word in words.split()}
_RULES = {word: rule for rule, words in _RULE_WORDS.items() for word in words.split()}
_ONLY_IN_GLOSSARIES = {"sourceterm", "targetterm", "forbidden", "donottranslate", "dnt"}
_GLOSSARY_NAME = re.compile(r"(?i)(?:gloss?a(?:ry|r|ire|rio)|term-?base|terminolog)[^/]*\Z")
_GLOSSARY_WORD = re.compile(rb"(?i)term|rule|forbidden|translate|dnt")
_HEAD_BYTES = 1 << 16
_YES = ("yes", "y", "true", "x", "1")
_NO = ("", "no", "n", "false", "0")


@dataclass(slots=True)
class _Columns:
    roles: dict[str, int] = field(default_factory=dict)
    locales: dict[str, int] = field(default_factory=dict)


class _Rows(NamedTuple):
    rows: list[TableRow]
    error: Callable[[str, int], FormatError]
    """Takes the cause, and a row's `start`."""


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower())


def _columns(header: TableRow, source_locale: str) -> _Columns:
    columns = _Columns()
    for index, cell in enumerate(header.cells):
        role, locale = heading(cell.text)
        if _letters(cell.text) in _ROLES:
            role, locale = _ROLES[_letters(cell.text)], ""
        if locale and role != "source":
            columns.locales.setdefault(locale, index)
        elif role and _letters(cell.text) != "sourcelanguage":
            columns.roles.setdefault("source" if role == "text" else role, index)
    if "source" not in columns.roles and (own := nearest(source_locale, columns.locales)):
        columns.roles["source"] = columns.locales.pop(own)
    return columns


def _is_list(table: _Rows) -> bool:
    """Whether it only lists do-not-translate terms, one to a row."""
    return all(row.filled == 1 for row in table.rows)


def _first_wide(rows: Sequence[TableRow]) -> int:
    return next((n for n, row in enumerate(rows[:_MAX_TITLE_ROWS]) if row.filled > 1), 0)


def _headed(table: _Rows, source_locale: str) -> tuple[_Columns, list[TableRow]] | None:
    rows, first = table.rows, _first_wide(table.rows)
    for index, row in enumerate(rows[:_MAX_TITLE_ROWS]):
        columns = _columns(row, source_locale)
        known = len(columns.roles) + len(columns.locales)
        if "source" in columns.roles and (known > 1 or (not index and _is_list(table))):
            return columns, rows[index + 1 :]
        if index == first and len(columns.locales) > 1:
            cause = f"no column is headed {locale_name(source_locale)} or “source”"
            raise table.error(cause, row.start)
    return None


def _layout(table: _Rows, source_locale: str) -> tuple[_Columns, list[TableRow]]:
    if headed := _headed(table, source_locale):
        return headed
    rows = table.rows
    if wide := next((row for row in rows if row.filled > 3), None):
        raise table.error("no header says which column holds the source term", wide.start)
    return _Columns({"source": 0, "target": 1, "note": 2}), rows[_first_wide(rows) :]


def is_plainly_glossary(data: bytes, path: str, source_locale: str) -> bool:
    """By its header, with its name. A table of keys or of plain translations is not one."""
    is_named = bool(_GLOSSARY_NAME.search(path))
    if not data.startswith(b"PK"):
        if not (is_named or _GLOSSARY_WORD.search(data[:_HEAD_BYTES].replace(b"\0", b""))):
            return False
        tables = [Table(data, path, named_locales(data)).rows]
    else:
        package = Package(data)
        texts = (n for n in package.names() if n.startswith(("xl/worksheets/", "xl/sharedstr")))
        if not (
            is_named or any(_GLOSSARY_WORD.search(package.read(n), 0, _HEAD_BYTES) for n in texts)
        ):
            return False
        workbook = Workbook(package)
        tables = [_rows_of(workbook, s).rows for s in workbook.sheets if not s.is_hidden]
    return all(
        _has_glossary_header(rows, source_locale, is_named) for rows in tables if rows
    ) and any(tables)


def _has_glossary_header(rows: Sequence[TableRow], source_locale: str, is_named: bool) -> bool:
    for index, row in enumerate(rows[:_MAX_TITLE_ROWS]):
        columns = _columns(row, source_locale)
        roles, words = columns.roles, {_letters(cell.text) for cell in row.cells}
        if "source" not in roles or len(roles) + len(columns.locales) < 2:
            continue
        # A table with an empty column for its translations is there to be translated.
        places = [
            *columns.locales.values(),
            *(roles[r] for r in roles.keys() & {"target", "keep", "forbidden"}),
        ]
        is_filled = any(
            below.text(place).strip() for below in rows[index + 1 :] for place in places
        )
        if "key" in roles or not is_filled:
            return False
        has_rules = "rule" in words and any(
            _letters(below.text(roles["rule"])) in _RULES for below in rows[index + 1 :]
        )
        # Beside a column in the source language, "term" is what some services call a key.
        has_terms = (
            "term" in words and columns.locales and not nearest(source_locale, columns.locales)
        )
        return is_named or has_rules or bool(has_terms or words & _ONLY_IN_GLOSSARIES)
    return False


def read(data: bytes, path: str, source_locale: str, locales: Sequence[str]) -> list[Term]:
    table = Table(data, path, named_locales(data))
    return _read(_Rows(table.rows, table.file.error), source_locale, locales)


def read_workbook(data: bytes, source_locale: str, locales: Sequence[str]) -> list[Term]:
    """From each visible sheet with a header, or else the first. Its name may say its language."""
    workbook = Workbook(Package(data))
    sheets = {sheet: _rows_of(workbook, sheet) for sheet in workbook.sheets if not sheet.is_hidden}
    filled = [sheet for sheet in sheets if sheets[sheet].rows]
    named = {s: (own := heading(s.name).locale) and nearest(own, locales) for s in filled}
    chosen = [s for s in filled if named[s] or _headed(sheets[s], source_locale)] or filled[:1]
    terms = []
    for sheet in chosen:
        terms += _read(sheets[sheet], source_locale, [only] if (only := named[sheet]) else locales)
    return terms


def _rows_of(workbook: Workbook, sheet: Worksheet) -> _Rows:
    """Without the empty columns. A row starts at its number."""

    def error(cause: str, number: int) -> FormatError:
        return FormatError(f"in row {number} of the sheet “{sheet.name}”, {cause}")

    found = list(workbook.rows(sheet))
    used = sorted({column for row in found for column in row.cells})
    if len(used) > _MAX_COLUMNS:
        raise FormatError(f"the sheet “{sheet.name}” has more than {_MAX_COLUMNS} columns")
    places = {column: place for place, column in enumerate(used)}
    rows = []
    for number, cells in found:
        row = [_EMPTY._replace(start=number)] * (places[max(cells)] + 1)
        for column, cell in cells.items():
            row[places[column]] = Cell(cell.text, number, number, False)
        rows.append(TableRow(row))
    return _Rows(rows, error)


def _read(table: _Rows, source_locale: str, locales: Sequence[str]) -> list[Term]:
    columns, rows = _layout(table, source_locale)
    assumed = Rule.KEEP if _is_list(table) else None
    terms: list[Term] = []
    for row in rows:
        try:
            terms += map(valid_term, _terms(row, columns, locales, assumed))
        except TablocError as error:
            raise table.error(str(error), row.start) from None
    return terms


def _terms(
    row: TableRow, columns: _Columns, locales: Sequence[str], assumed: Rule | None
) -> Iterator[Term]:
    cells = {role: unguarded(row.text(n)).strip() for role, n in columns.roles.items()}
    source, note, named = cells["source"], cells.get("note", ""), cells.get("locale", "")
    locale = locale_by_name(named) or ("" if named.lower() in ("*", "all") else named)
    rule = _rule(cells) or assumed
    if rule is Rule.KEEP:
        yield Term(rule, source, "", locale, note)
        return
    targets = {own: unguarded(row.text(n)).strip() for own, n in columns.locales.items()}
    if cells.get("target"):
        if not locale and "locale" not in cells and len(locales) == 1:
            locale = locales[0]
        if not locale and not rule and cells["target"] == source:
            yield Term(Rule.KEEP, source, "", "", note)
            return
        if not locale and rule is not Rule.FORBIDDEN:
            raise FormatError("nothing says which language this is: add a “language” column")
        targets[locale] = cells["target"]
    for own, target in targets.items():
        if target and target == source and not rule:
            yield Term(Rule.KEEP, source, "", own, note)
        elif target and (source or rule):
            yield Term(rule or Rule.REQUIRED, source, target, own, note)
    if cells.get("forbidden", "").lower() not in _YES + _NO:
        only = next(iter(targets)) if len(targets) == 1 else locale
        yield Term(Rule.FORBIDDEN, source, cells["forbidden"], only, note)


def _rule(cells: dict[str, str]) -> Rule | None:
    for role, rule in (("keep", Rule.KEEP), ("forbidden", Rule.FORBIDDEN)):
        if cells.get(role, "").lower() in _YES:
            return rule
    stated = cells.get("rule", "")
    if stated and _letters(stated) not in _RULES:
        raise FormatError(f"“{stated}” is not one of required, forbidden and do-not-translate")
    # A "type" column as often holds a part of speech.
    return _RULES.get(_letters(stated or cells.get("kind", "")))


def write(terms: Sequence[Term]) -> bytes:
    text = io.StringIO()
    # Quoted throughout, so that a spreadsheet that expects semicolons starts no cell inside one.
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    writer.writerow(("source", "target", "language", "rule", "note"))
    for rule, source, target, locale, note in terms:
        writer.writerow(guarded(cell, "") for cell in (source, target, locale, rule, note))
    return text.getvalue().encode("utf-8-sig")


def extended(
    data: bytes, path: str, source_locale: str, locales: Sequence[str], terms: Sequence[Term]
) -> bytes:
    """With a row at the end for each of the terms that the table's own columns can express."""
    table = Table(data, path, named_locales(data))
    rows = _Rows(table.rows, table.file.error)
    columns, _ = _layout(rows, source_locale)
    assumed = Rule.KEEP if _is_list(rows) else None
    width = max((len(row.cells) for row in table.rows), default=1)
    lines = []
    for term in terms:
        texts = _cells(term, columns, width)
        row = TableRow([Cell(text, 0, 0, False) for text in texts])
        with suppress(TablocError):
            if list(_terms(row, columns, locales, assumed)) == [term]:
                lines.append(table.separator.join(table.spell(t, table.quotes_all) for t in texts))
    text, newline = table.file.text, table.file.newline
    gap = newline if text and not text.endswith(("\n", "\r")) else ""
    return table.file.written(text + gap + newline.join([*lines, ""])).data if lines else data


def _cells(term: Term, columns: _Columns, width: int) -> list[str]:
    roles, own_column = columns.roles, columns.locales.get(term.locale)
    says_kept = term.rule is Rule.KEEP and roles.keys() & {"rule", "keep"}
    target = term.target or ("" if says_kept else term.source)
    by_role = {
        "source": term.source,
        "target": target if own_column is None else "",
        "locale": term.locale,
        "rule": term.rule,
        "note": term.note,
        "keep": "yes" * (term.rule is Rule.KEEP),
        "forbidden": "yes" * (term.rule is Rule.FORBIDDEN),
    }
    texts = {index: by_role.get(role, "") for role, index in roles.items()} | {own_column: target}
    return [guarded(texts.get(index, ""), "") for index in range(width)]
