"""Keeps a translation from running as a formula when the table is opened in a spreadsheet."""

import re

# Apostrophes before the sign are counted in, so that a text which starts with one comes back whole.
_NEEDS_GUARD = re.compile(r"'*\s*[=+@＝＋－＠-]|'*[\t\r]")
_CALLS = re.compile(r"[(|!]")


def guarded(text: str, source_cell: str) -> str:
    if not _NEEDS_GUARD.match(text):
        return text
    if not text.startswith("'"):
        # A list item or a "+ Add" label stays as its source is, since the program shows the cell.
        is_label = text[0] in "+-@" and source_cell.startswith(text[0]) and not _CALLS.search(text)
        if is_label or text == source_cell:
            return text
    return "'" + text


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _NEEDS_GUARD.match(cell, 1) else cell
