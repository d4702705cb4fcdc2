"""Which column holds what: from the header, or from the user's choice."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from tabloc.errors import FormatError
from tabloc.formats.csv.table import Grid, TableRow
from tabloc.formats.language_codes import locale_named, names_language
from tabloc.model.locales import canonical, is_locale, locale_by_name, nearest

SETTINGS = {role: f"{role}_column" for role in ("key", "source", "target", "note")}

# A heading of several words takes the first role that one of them has: "source string id" is a key.
_WORDS = {
    "length": "length maxlength maxlen limit chars characters",
    "note": "note notes comment comments description context remarks instructions hint",
    "key": "key keys id ids identifier str code stringid resname",
    "target": "target translation translated msgstr",
    "source": "source original default msgid src",
    "text": "text value string message content phrase label",
}
_ROLES = {word: role for role, words in _WORDS.items() for word in words.split()}
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W\d_]+")
_IN_BRACKETS = re.compile(r"[(\[]([\w-]+)[)\]]$")
_MAX_TITLE_ROWS = 20
_MAGENTO_SCOPES = ("", "module", "theme", "lib")


class Heading(NamedTuple):
    role: str = ""
    locale: str = ""


@dataclass(slots=True)
class Columns:
    header: TableRow | None
    rows: list[TableRow]
    """The rows that hold texts."""
    roles: dict[str, int] = field(default_factory=dict)
    locales: dict[str, int] = field(default_factory=dict)

    def of_locale(self, locale: str) -> int | None:
        return self.locales.get(nearest(canonical(locale), self.locales))


def _locale_named(text: str) -> str:
    return locale_named(text) if names_language(text) else locale_by_name(text) or ""


def named_locales(data: bytes) -> list[str]:
    """The languages in the header, as far as they can be told before the encoding is known."""
    for line in data[:4096].decode("ascii", "replace").splitlines()[:10]:
        headings = [heading(cell.strip(' "')) for cell in re.split(r"[,;\t|]", line)]
        if sum(map(any, headings)) > 1:
            return [one.locale for one in headings if one.locale]
    return []


def heading(cell: str) -> Heading:
    text = cell.strip()
    if not text or len(text) > 60:
        return Heading()
    if text.lower() in _ROLES:
        return Heading(_ROLES[text.lower()])
    if locale := _locale_named(text):
        return Heading("", locale)
    words = _WORD.findall(text)
    roles = {_ROLES.get(word.lower()) for word in words} if len(words) <= 3 else set()
    role = next((role for role in _WORDS if role in roles), "")
    if role in ("length", "note", "key"):
        return Heading(role)
    bracketed = _IN_BRACKETS.search(text)
    rest = " ".join(part for part in re.split(r"[\s_:]+", text) if part.lower() not in _ROLES)
    locale = _locale_named(bracketed[1]) if bracketed else ""
    if role and not locale:
        locale = _locale_named(rest) or _locale_named(rest.replace(" ", "-"))
    return Heading(role, locale)


def _headings(row: TableRow) -> list[Heading]:
    headings: list[Heading] = []
    for cell in row.cells:
        # "id" and "no" are Indonesian and Norwegian only among other languages.
        word = cell.text.strip().lower()
        if word in ("id", "no") and any(h.locale for h in headings):
            has_key = word == "no" or any(h.role == "key" for h in headings) or len(headings) > 1
            headings.append(Heading("", word) if has_key else Heading("key"))
        else:
            headings.append(Heading() if word == "no" else heading(cell.text))
    return headings


def _is_header(row: TableRow) -> bool:
    """A row of data may hold a word such as "Name" or "English", but not two different ones."""
    headings = _headings(row)
    known = {h.locale or h.role for h in headings} - {""}
    if len(row.cells) == 1:
        return bool(known)
    first, second = (cell.text.strip() for cell in row.cells[:2])
    if len(row.cells) > 2:
        return len(known) > 1 or (bool(known) and names_language(second))
    if first.lower() == second.lower():
        return False
    if first.lower() in ("name", ""):
        return bool(known)
    if second.islower() and names_language(second) and not is_locale(first):
        return True
    is_exact = first.lower() in _ROLES or second.lower() in _ROLES or bool(headings[1].locale)
    return len(known) > 1 and is_exact


def _header_index(rows: list[TableRow], names: set[str]) -> int | None:
    """Rows above a header are titles, and have fewer cells than it."""
    widest_above = 0
    is_one_column = all(row.filled == 1 for row in rows[: _MAX_TITLE_ROWS + 2])
    for index, row in enumerate(rows[:_MAX_TITLE_ROWS]):
        width = row.filled + (not row.text(0).strip())
        if names and names <= {cell.text.strip().lower() for cell in row.cells}:
            return index
        if width > widest_above and (width > 1 or is_one_column) and _is_header(row):
            return index
        widest_above = max(widest_above, row.filled)
    return None


def find_columns(table: Grid, settings: Mapping[str, str], has_header: bool = True) -> Columns:
    chosen = {role: settings.get(name, "").strip() for role, name in SETTINGS.items()}
    chosen = {role: choice for role, choice in chosen.items() if choice}
    names = {choice.lower() for choice in chosen.values() if not choice.isdecimal()}
    rows = table.rows
    index = _header_index(rows, names) if has_header else None
    if index is None:
        titles = next((n for n, row in enumerate(rows[:_MAX_TITLE_ROWS]) if row.filled > 1), 0)
        columns = Columns(None, rows[titles:])
        if "source" not in chosen:
            _assume_roles(table, columns)
    else:
        columns = Columns(rows[index], rows[index + 1 :])
        _read_header(table, columns, rows[index])
    for role, choice in chosen.items():
        column = _chosen_column(table, columns, role, choice)
        columns.roles = {r: c for r, c in columns.roles.items() if c != column or r in chosen}
        columns.roles[role] = column
    return columns


def _assume_roles(table: Grid, columns: Columns) -> None:
    filled = (row for row in columns.rows if row.filled > 1)
    odd = (row for row in filled if row.text(2).strip() not in _MAGENTO_SCOPES)
    if row := next(odd, None):
        raise ambiguity(table, row, "no header says which column holds the text")
    split = [row for row in table.rows if any(cell.text for cell in row.cells[1:])]
    is_list = not split
    if split and sum(len(row.cells) == 1 for row in table.rows) * 2 > len(table.rows) + 1:
        cause = (
            f"most rows have one cell, and this has more: its {table.separator!r} may need quotes"
        )
        raise ambiguity(table, split[0], cause)
    columns.roles = {"source": 0} if is_list else {"key": 0, "source": 1}


def _read_header(table: Grid, columns: Columns, header: TableRow) -> None:
    for column, (role, locale) in enumerate(_headings(header)):
        if locale:
            columns.locales.setdefault(locale, column)
        if role and (not locale or role == "source"):
            columns.roles.setdefault(role, column)
    taken = {*columns.roles.values(), *columns.locales.values()}
    names = (n for n, cell in enumerate(header.cells) if cell.text.strip().lower() == "name")
    if (key := next(names, 0)) not in taken:
        columns.roles.setdefault("key", key)
    width = len(header.cells)
    for row in columns.rows if table.separator else ():
        if len(row.cells) > width and any(cell.text.strip() for cell in row.cells[width:]):
            advice = f"put quotes round a text that holds {table.separator!r}"
            cause = f"this row has more cells than the header; {advice}"
            raise table.error(cause, row.start)


def _chosen_column(table: Grid, columns: Columns, role: str, choice: str) -> int:
    names = [cell.text.strip().lower() for cell in columns.header.cells] if columns.header else []
    if choice.lower() in names:
        return names.index(choice.lower())
    width = max((len(row.cells) for row in table.rows), default=0)
    # A table may still lack the column that its translations are to go in.
    if choice.isdecimal() and len(choice) < 6 and 1 <= int(choice) <= width + (role == "target"):
        return int(choice) - 1
    cause = f"{SETTINGS[role]} is {choice!r}, but the table has no such column"
    first = columns.header or next(iter(columns.rows), None)
    raise table.error(
        f"{cause}; it has {_listed(first)}" if first else cause, first.start if first else 0
    )


def _listed(row: TableRow) -> str:
    return ", ".join(f"{n} {cell.text.strip()[:30]!r}" for n, cell in enumerate(row.cells[:20], 1))


def ambiguity(table: Grid, row: TableRow, cause: str) -> FormatError:
    advice = "set source_column, and key_column, target_column or note_column where there is one"
    return table.error(f"{cause}; {advice}, to a name or number from: {_listed(row)}", row.start)
