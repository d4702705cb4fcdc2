"""The sheets and columns that a user chose."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from tabloc.errors import FormatError
from tabloc.formats.base import SHEETS_SETTING, TEXT_COLUMNS_SETTING
from tabloc.formats.spreadsheet.areas import LAST_COLUMN, CellPlace, column_index

_LETTERS = re.compile(r"([a-z]{1,2})(?:\s*[:-]\s*([a-z]{1,3}))?")
_HEADER_ROWS = 20


def _entries(setting: str, known: Collection[str]) -> Iterator[str]:
    """Commas separate them, but for those in a `known` name."""
    pieces = setting.split(",")
    while pieces:
        ends = range(len(pieces), 1, -1)
        end = next((n for n in ends if ",".join(pieces[:n]).strip().casefold() in known), 1)
        if entry := ",".join(pieces[:end]).strip():
            yield entry
        del pieces[:end]


def chosen_sheets(settings: Mapping[str, str], sheets: Sequence[str]) -> list[str]:
    """By name or number. None, if the user made no choice."""
    known = {str(number): sheet for number, sheet in enumerate(sheets, 1)}
    known |= {sheet.strip().casefold(): sheet for sheet in sheets}
    entries = list(_entries(settings.get(SHEETS_SETTING, ""), known))
    for entry in entries:
        if entry.casefold() not in known:
            listed = ", ".join(f"“{sheet}”" for sheet in sheets[:30])
            raise FormatError(f"there is no sheet “{entry}”; the workbook has {listed}")
    return [known[entry.casefold()] for entry in entries]


def chosen_columns(
    settings: Mapping[str, str], sheets: Collection[str], texts: Mapping[CellPlace, str]
) -> set[tuple[str, int]] | None:
    """Each sheet and column, by heading, letters or number. None, if the user made no choice."""
    if not (setting := settings.get(TEXT_COLUMNS_SETTING, "").strip()):
        return None
    headings: dict[str, dict[str, int]] = {}
    tops: dict[str, int] = {}
    for (sheet, row, column), text in texts.items():
        if sheet in sheets and row < tops.setdefault(sheet, row) + _HEADER_ROWS:
            headings.setdefault(text.strip().casefold(), {}).setdefault(sheet, column)
    chosen: set[tuple[str, int]] = set()
    for entry in _entries(setting, headings):
        name, letters = entry.casefold(), _LETTERS.fullmatch(entry.lower())
        # A grade "B" in a cell must not take the place of column B.
        if name in headings and len(name) > 1:
            chosen.update(headings[name].items())
            continue
        if letters:
            first, last = column_index(letters[1]), column_index(letters[2] or letters[1])
        elif name.isdecimal() and len(name) < 6:
            first = last = int(name) - 1
        else:
            first, last = 0, -1
        if not 0 <= first <= last <= LAST_COLUMN:
            advice = "give its heading, its letter or its number"
            raise FormatError(f"no chosen sheet has a column “{entry}”; {advice}")
        chosen.update((sheet, n) for sheet in sheets for n in range(first, last + 1))
    return chosen
