"""Queries over the stored findings, and the record of what is still to be checked."""

import json
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from tabloc.store.database import Database
from tabloc.store.overlays import FINDINGS

_CHANGED_SOURCES = "changed sources"
_LAST_EDITS = "last edits"
_BY_PEOPLE = "edited by people"

_OPEN = """
    SELECT o.block, json_extract(f.value, '$.check'), json_extract(f.value, '$.severity'),
        json_extract(f.value, '$.message'), coalesce(json_extract(f.value, '$.grade'), '')
    FROM overlays o CROSS JOIN blocks b ON b.id = o.block
    CROSS JOIN targets t ON t.locale = :locale AND t.block = b.id
    CROSS JOIN json_each(o.payload, '$.findings') f
    WHERE o.kind = :kind AND b.position NOT NULL AND (b.skip = '' OR t.maker = 'person')
        AND b.skip != 'locked'
        AND (:file IS NULL OR b.file = :file) AND json_extract(f.value, '$.locale') = :code
        AND json_extract(f.value, '$.waived') IS NULL
"""


class OpenFinding(NamedTuple):
    """A finding that nobody has dismissed or overridden."""

    check: str
    severity: str
    """Either "error" or "warning"."""
    message: str
    grade: str = ""
    """A reviewing model's own severity."""


def weight(severity: str, grade: str) -> int:
    """MQM's penalties. An error, which holds its text back, outweighs them all."""
    return 100 if severity == "error" else {"critical": 25, "major": 5}.get(grade, 1)


def open_findings(
    database: Database, locale: str, rows: Sequence[int] | None = None, file: int | None = None
) -> dict[int, list[OpenFinding]]:
    """By row, errors first. A row without any is left out."""
    among = "" if rows is None else "AND o.block IN (SELECT value FROM json_each(:rows))"
    arguments = {
        "kind": database.labels.find(FINDINGS),
        "locale": database.labels.find(locale),
        "code": locale,
        "file": file,
        "rows": json.dumps(list(rows or ())),
    }
    found: dict[int, list[OpenFinding]] = {}
    for row, *values in database.connection.execute(f"{_OPEN} {among} ORDER BY 3", arguments):
        found.setdefault(row, []).append(OpenFinding(*values))
    return found


def rows_with_findings(database: Database, locale: str, wanted: str = "") -> set[int]:
    """`wanted` is a severity, a grade or a check's id, or "" for any finding."""
    return {
        row
        for row, findings in open_findings(database, locale).items()
        if not wanted or any(wanted in (each.check, each.severity, each.grade) for each in findings)
    }


def worst_first(database: Database, locale: str, rows: Sequence[int]) -> list[int]:
    """Those of the rows that have findings: by the worst one, then by the next."""
    weights = {
        row: sorted((weight(each.severity, each.grade) for each in findings), reverse=True)
        for row, findings in open_findings(database, locale).items()
    }
    return sorted((row for row in rows if row in weights), key=weights.__getitem__, reverse=True)


def count_findings(
    database: Database, locale: str, file: int | None = None
) -> Counter[tuple[str, str]]:
    """How many texts each (check, severity) flags."""
    by_row = open_findings(database, locale, file=file)
    return Counter((each.check, each.severity) for found in by_row.values() for each in found)


def rows_flagged_by(
    database: Database, locale: str, checks: Collection[str], among: Sequence[int] | None = None
) -> set[int]:
    """The rows that these checks flag, even where the finding is dismissed."""
    only = "" if among is None else " AND o.block IN (SELECT value FROM json_each(:among))"
    rows = database.connection.execute(
        "SELECT o.block, json_extract(f.value, '$.check')"
        " FROM overlays o CROSS JOIN json_each(o.payload, '$.findings') f"
        f" WHERE o.kind = :kind AND json_extract(f.value, '$.locale') = :locale{only}",
        {"kind": database.labels.find(FINDINGS), "locale": locale, "among": json.dumps(among)},
    )
    return {row for row, check in rows if check in checks}


def last_edits(database: Database) -> dict[str, int]:
    """By locale, the number of the last edit that was not pseudo text."""
    return database.setting(_LAST_EDITS) or {}


def note_last_edit(database: Database, locale: str) -> None:
    database.set_setting(_LAST_EDITS, {**last_edits(database), locale: database.setting("edits")})


def edited_by_people(database: Database) -> dict[str, set[int]]:
    """By locale, the rows not yet checked. A short cut: `edited_since` has them too."""
    rows: dict[str, set[int]] = database.cache.setdefault(_BY_PEOPLE, {})
    return rows


@contextmanager
def editing_only(database: Database, locale: str, rows: Sequence[int]) -> Iterator[None]:
    """Says which rows the edits inside it are to, which spares `edited_since` reading them all."""
    before = last_edits(database).get(locale, 0)
    yield
    database.cache[_LAST_EDITS] = locale, before, last_edits(database).get(locale, 0), rows


def edited_since(database: Database, locale: str, number: int) -> dict[int, bool]:
    """The rows whose real target a later edit set or removed, and whether a person made it."""
    since = "locale = :locale AND number > :number AND maker != 'pseudo'"
    known, before, after, among = database.cache.get(_LAST_EDITS, ("", 0, 0, ()))
    if known == locale and before <= number and after == last_edits(database).get(locale):
        since += " AND block IN (SELECT value FROM json_each(:among))"
    rows = database.connection.execute(
        f"SELECT block, maker = 'person' FROM history WHERE {since} AND text IS NULL"
        f" UNION ALL SELECT block, maker = 'person' FROM targets WHERE {since}",
        {
            "locale": database.labels.find(locale),
            "number": number,
            "among": json.dumps(list(among)),
        },
    )
    return dict(rows)


def changed_sources(database: Database) -> list[int]:
    return database.setting(_CHANGED_SOURCES) or []


def note_changed_sources(database: Database, rows: Collection[int]) -> None:
    """These rows' sources, notes or limits have changed, so their findings may have too."""
    if rows and last_edits(database):
        database.set_setting(_CHANGED_SOURCES, sorted({*changed_sources(database), *rows}))


def forget_changed_sources(database: Database) -> None:
    if changed_sources(database):
        database.set_setting(_CHANGED_SOURCES, [])
