"""Storing and removing imported memories, a page of units at a time.

An import counts from the transaction that gives it its `counts`, so an interrupted one is never
seen. What it left is swept away by the next. Callers take turns, by `Collection.importing`.
"""

import json
from collections import Counter
from typing import TYPE_CHECKING

from tabloc.memory.entries import UNFINISHED, ImportedMemory, imports_of
from tabloc.pace import breathe, pages
from tabloc.store.database import Database

if TYPE_CHECKING:
    from tabloc.memory.tmx_reading import TmxContents


def replaced_by(database: Database, tmx: "TmxContents") -> list[ImportedMemory]:
    locales = {locale for _, targets in tmx.units for locale in targets}
    alike = (old for old in imports_of(database) if old.name == tmx.name)
    return [old for old in alike if old.counts.keys() <= locales]


def removed_by(database: Database, tmx: "TmxContents") -> list[str]:
    """The stored source of each translation that would leave the memory."""
    new = {(s[0], code, text) for s, targets in tmx.units for code, text in targets.items()}
    query = (
        "SELECT u.source, t.locale, t.text FROM memory_units u"
        " CROSS JOIN memory_targets t ON t.unit = u.id WHERE u.file = ? ORDER BY u.id"
    )
    return [
        source
        for old in replaced_by(database, tmx)
        for source, label, text in database.connection.execute(query, (old.id,))
        if (source, database.labels.names[label], text) not in new
    ]


async def store_tmx(database: Database, tmx: "TmxContents") -> None:
    """Store an import, in place of any earlier one of the same name and languages."""
    await _sweep(database)
    counts: Counter[str] = Counter()
    with database.transaction() as connection:
        file = connection.execute(
            "INSERT INTO memory_files VALUES (NULL, ?, ?, ?)",
            (tmx.name, tmx.source_locale, UNFINISHED),
        ).lastrowid
    for page in pages(tmx.units):
        counts.update(locale for _, targets in page for locale in targets)
        with database.transaction() as connection:
            (last,) = connection.execute("SELECT coalesce(max(id), 0) FROM memory_units").fetchone()
            labels = {locale: database.labels.intern(locale) for locale in counts}
            connection.executemany(
                "INSERT INTO memory_units VALUES (?, ?, ?, ?, ?)",
                ((unit, file, *source) for unit, (source, _) in enumerate(page, last + 1)),
            )
            connection.executemany(
                "INSERT INTO memory_targets VALUES (?, ?, ?)",
                (
                    (unit, labels[locale], text)
                    for unit, (_, targets) in enumerate(page, last + 1)
                    for locale, text in targets.items()
                ),
            )
        await breathe()
    with database.transaction():
        for old in replaced_by(database, tmx):
            _set_counts(database, old.id, UNFINISHED)
        _set_counts(database, file, json.dumps(counts))
    await _sweep(database)


async def remove_import(database: Database, import_id: int) -> None:
    _set_counts(database, import_id, UNFINISHED)
    await _sweep(database)


def _set_counts(database: Database, import_id: int | None, counts: str) -> None:
    with database.transaction() as connection:
        connection.execute("UPDATE memory_files SET counts = ? WHERE id = ?", (counts, import_id))
        database.cache.pop(ImportedMemory, None)


async def _sweep(database: Database) -> None:
    execute = database.connection.execute
    for (file,) in execute(
        "SELECT id FROM memory_files WHERE counts = ?", (UNFINISHED,)
    ).fetchall():
        for page in pages(
            execute("SELECT id FROM memory_units WHERE file = ?", (file,)).fetchall()
        ):
            with database.transaction() as connection:
                connection.executemany("DELETE FROM memory_targets WHERE unit = ?", page)
                connection.executemany("DELETE FROM memory_units WHERE id = ?", page)
            await breathe()
        with database.transaction() as connection:
            connection.execute("DELETE FROM memory_files WHERE id = ?", (file,))
