"""What writing to a repository would change, line by line."""

from collections.abc import Sequence
from difflib import unified_diff

import htpy as h

from tabloc.errors import FormatError
from tabloc.formats.decoding import BEST_GUESS, decoding
from tabloc.formats.text import TextFile
from tabloc.project.naming import marks
from tabloc.repository.folder import LOCK, FileChange
from tabloc.ui.components import badge

_LINES_OF_A_FILE = 300
_LINES_IN_ALL = 5000
_LINE_LENGTH = 500
_FILES_OPEN = 4
_MOST_COMPARED = 3000
"""Aligning more lines than this may take quadratic time."""


def changes_view(changes: Sequence[FileChange]) -> h.Element:
    room = _LINES_IN_ALL
    files = []
    for number, change in enumerate(changes):
        lines = changed_lines(change)
        shown = lines[: min(room, _LINES_OF_A_FILE)]
        room -= len(shown)
        is_open = number < _FILES_OPEN and change.path != LOCK
        files.append(h.details(open=is_open)[_heading(change, lines), _lines(change, shown, lines)])
    return h.div(".folder-diff")[files]


def changed_lines(change: FileChange) -> list[str]:
    """Each starts with "+", "-", or " " for a neighbour; "@" is a gap. Empty for a binary file."""
    try:
        with decoding([mark.locale for mark in marks(change.path)], BEST_GUESS):
            now = TextFile(change.after)
            # A file keeps its code page, and a second guess at that might differ from the first.
            was = TextFile(change.before or b"", None if "utf" in now.encoding else now.encoding)
    except FormatError:
        return []
    old, new = was.text.splitlines(), now.text.splitlines()
    if min(len(old), len(new)) <= _MOST_COMPARED and change.path != LOCK:
        return list(unified_diff(old, new, n=1, lineterm=""))[3:]
    before, after = set(old), set(new)
    return [f"-{n}" for n in old if n not in after] + [f"+{n}" for n in new if n not in before]


def _heading(change: FileChange, lines: Sequence[str]) -> h.Element:
    added, removed = (sum(line.startswith(sign) for line in lines) for sign in "+-")
    return h.summary[
        h.bdi[change.path],
        change.before is None and badge("new"),
        bool(added) and badge(f"+{added:,}", "success"),
        bool(removed) and badge(f"−{removed:,}", "danger"),
    ]


def _lines(change: FileChange, shown: Sequence[str], lines: Sequence[str]) -> h.Node:
    tags = {"+": h.ins, "-": h.del_}
    rows = (
        tags.get(line[0], h.span)["⋯" if line[0] == "@" else f"{line[0]} {_cut(line[1:])}"]
        for line in shown
    )
    more = len(lines) - len(shown)
    return [
        bool(shown) and h.div(".folder-lines", dir="ltr")[rows],
        more > 0 and h.p(".hint")[f"and {more:,} more lines"],
        not lines and h.p(".hint")[f"{len(change.after):,} bytes, with no lines to show"],
    ]


def _cut(line: str) -> str:
    return line if len(line) <= _LINE_LENGTH else line[:_LINE_LENGTH] + "…"
