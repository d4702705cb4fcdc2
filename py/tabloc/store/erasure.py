"""The queries with which `project.erasing` finds texts and deletes them for good."""

import json
from collections import defaultdict
from collections.abc import Sequence

from tabloc.store.database import Database
from tabloc.store.journal import Ask, channel_at

ERASED = "[erased]"

TEXT_COLUMNS = {
    "blocks": ("text",),
    "targets": ("text", "alternative"),
    "history": ("text",),
    "past_sources": ("text",),
    "requests": ("text", "context"),
    "results": ("text",),
    "newest_results": ("text", "context"),
}
"""All that refer to `texts`."""

_LISTED = "(SELECT value FROM json_each(:numbers))"


def requests_by_ask(database: Database) -> dict[Ask, list[int]]:
    numbers = defaultdict(list)
    for number, text, context in database.connection.execute(
        "SELECT q.number, t.text, c.text FROM requests q JOIN texts t ON t.id = q.text"
        " JOIN texts c ON c.id = q.context"
    ):
        numbers[Ask(text, context)].append(number)
    return numbers


def requested_locales(database: Database) -> list[str]:
    labels = database.connection.execute("SELECT DISTINCT channel FROM requests")
    return sorted({channel_at(database, label).target_locale for (label,) in labels})


def blank_requests(database: Database, numbers: Sequence[int]) -> None:
    """With their results, and their calls' causes, which may quote either."""
    if not numbers:
        return
    erased, empty = database.texts.intern([ERASED, ""])
    values = {"numbers": json.dumps(numbers), "erased": erased, "empty": empty, "cause": ERASED}
    with database.transaction() as connection:
        for statement in (
            "DELETE FROM newest_results WHERE result IN"
            f" (SELECT number FROM results WHERE request IN {_LISTED})",
            f"UPDATE results SET text = :erased WHERE request IN {_LISTED}",
            "UPDATE requests SET text = :erased, context = :empty, metadata = NULL"
            f" WHERE number IN {_LISTED}",
            "UPDATE outcomes SET cause = :cause WHERE cause != '' AND EXISTS (SELECT 1 FROM"
            " requests q WHERE q.number BETWEEN first AND first + count - 1 AND q.text = :erased)",
        ):
            connection.execute(statement, values)


def rows_with_peoples_history(database: Database, file_id: int, locale: str) -> list[int]:
    rows = database.connection.execute(
        "SELECT DISTINCT h.block FROM blocks b CROSS JOIN history h"
        " WHERE b.file = ? AND h.locale = ? AND h.block = b.id AND h.maker = 'person'",
        (file_id, database.labels.find(locale)),
    )
    return [row for (row,) in rows]


def drop_edits(database: Database, locale: str, edits: Sequence[tuple[int, int]]) -> None:
    """Each (row, number), with the overlays that may quote it."""
    find = database.labels.find
    with database.transaction() as connection:
        connection.executemany(
            "DELETE FROM history WHERE locale = ? AND block = ? AND number = ?",
            [(find(locale), *edit) for edit in edits],
        )
        connection.executemany(
            "DELETE FROM overlays WHERE kind = ? AND block = ?",
            [(find(f"opinions/{locale}"), row) for row, _ in edits],
        )
        connection.executemany(
            "DELETE FROM overlays WHERE kind = ? AND block = ? AND NOT EXISTS"
            " (SELECT 1 FROM targets t WHERE t.locale = ? AND t.block = overlays.block)",
            [(find(f"sentences/{locale}"), row, find(locale)) for row, _ in edits],
        )


def drop_alignment(database: Database, file_id: int, locale: str) -> None:
    with database.transaction() as connection:
        connection.executemany(
            "DELETE FROM overlays WHERE kind = ? AND block IN"
            " (SELECT id FROM blocks WHERE file = ?)",
            [
                (database.labels.find(f"alignment.{kind}/{locale}"), file_id)
                for kind in ("original", "unpaired", "corrected")
            ],
        )


def drop_unused_texts(database: Database) -> None:
    """Follow it with `Database.compact`, which forgets their ids."""
    used = " UNION ".join(
        f"SELECT {column} FROM {table} WHERE {column} NOT NULL"
        for table, columns in TEXT_COLUMNS.items()
        for column in columns
    )
    with database.transaction() as connection:
        connection.execute(f"DELETE FROM texts WHERE id NOT IN ({used})")
