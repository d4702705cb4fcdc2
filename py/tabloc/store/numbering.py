"""The number that a text has in the grid and in a hand-off.

Texts are counted through the project's files in their order, so neither a filter nor the language
changes a number.
"""

import json
from collections.abc import Sequence

from tabloc.store.database import Database


def _counted_before(database: Database) -> dict[int, int]:
    """For each file with texts, how many the files before it have."""
    before, count = {}, 0
    for file, last in database.connection.execute(
        "SELECT id, (SELECT max(position) FROM blocks WHERE file = f.id) FROM files f ORDER BY id"
    ):
        if last is not None:
            before[file], count = count, count + last + 1
    return before


def segment_numbers(database: Database, rows: Sequence[int]) -> dict[int, int]:
    """From 1. A row that has left its file has none."""
    before = _counted_before(database)
    found = database.connection.execute(
        "SELECT b.id, b.file, b.position FROM json_each(?) j CROSS JOIN blocks b"
        " WHERE b.id = j.value AND b.position NOT NULL",
        (json.dumps(list(rows)),),
    )
    return {row: before[file] + position + 1 for row, file, position in found}


def segment_label(number: int, sentence: int | None = None) -> str:
    """The second sentence of text 12, whose index is 1, is "12.2"."""
    return str(number) if sentence is None else f"{number}.{sentence + 1}"


def row_numbered(database: Database, number: int) -> int | None:
    for file, before in reversed(_counted_before(database).items()):
        if before < number < 2**62:
            query = "SELECT id FROM blocks WHERE file = ? AND position = ?"
            found = database.connection.execute(query, (file, number - before - 1)).fetchone()
            return found[0] if found else None
    return None
