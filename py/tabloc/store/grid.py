"""Queries over a whole project: the state of each text, and the texts that match a filter."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tabloc.model.blocks import OPEN_IN, PLACE
from tabloc.model.runs import load_runs, spelled
from tabloc.model.states import TABLE, Fact, State
from tabloc.model.targets import UNREAD, Maker, Review, Status
from tabloc.store.blocks import Blocks, Skip
from tabloc.store.database import Database
from tabloc.store.findings import rows_with_findings, worst_first
from tabloc.store.overlays import FAILURES

ANY_FINDING = "any"
WORST_FIRST = "worst"
"""Like `ANY_FINDING`, in the order of how bad they are."""

SENTENCES = "sentences/"
"""With a locale after it, the overlay of `memory.paragraphs`."""

COMMENTS = "comments/"
"""With a locale after it, the overlay of `project.editing.comments`."""

NOTE = "annotations/note"
"""A plug-in's note on a text, or one typed in the first release. It is shown as a comment."""

COMMENTED = "commented"
"""In place of a finding: the texts with a comment that is not resolved."""

NOT_PROSE = ("", "cue")
"""The kinds of block that are not cut into sentences: a program's messages, and subtitles."""

_FACTS = {
    Fact.ABSENT: "t.maker IS NULL",
    **{Fact[maker.name]: f"t.maker = '{maker}'" for maker in Maker},
    **{Fact[s.name]: f"t.status = '{s}'" for s in Status if s is not Status.TRANSLATED},
    Fact.UNREAD: f"t.config = '{UNREAD}'",
    Fact.CURRENT: "t.source = b.hash",
    Fact.STALE: "t.source != b.hash",
    Fact.FLAGGED: "t.review NOT NULL",
    # Only a plan works out recipes.
    Fact.OUTDATED: f"t.review = '{Review.UNVERIFIED}'",
    Fact.SKIPPED: "b.skip != ''",
    Fact.FIGURE: f"b.skip = '{Skip.FIGURE}'",
    Fact.FOREIGN: "is_foreign_figure((SELECT text FROM texts WHERE id = b.text),"
    " (SELECT locale FROM files WHERE id = b.file), :code)",
    Fact.LOCKED: f"""instr(b.details, '"{OPEN_IN}"') AND NOT instr("""
    f"""' ' || json_extract(b.details, '$[4]."{OPEN_IN}"') || ' ', ' ' || :code || ' ')""",
    Fact.INHERITS: "b.file IN (SELECT id FROM files WHERE role = 'source'"
    " AND :code IN (SELECT key FROM json_each(details, '$.inherits')))",
    Fact.FAILED: ":failures AND b.hash = (SELECT json_extract(payload, '$.source') FROM overlays"
    " WHERE kind = :failures AND block = b.id)",
}
_STATE = "CASE {} END".format(
    " ".join(
        f"WHEN {' AND '.join(_FACTS[fact] for fact in facts)} THEN '{verdict.state}'"
        for facts, verdict in TABLE
    )
)

_TEXTS = """
    FROM files f CROSS JOIN blocks b ON b.file = f.id AND b.position NOT NULL
    LEFT JOIN targets t ON t.locale = :locale AND t.block = b.id
    WHERE f.locale != :code AND (:file IS NULL OR f.id = :file)
    AND f.id NOT IN (SELECT id FROM files WHERE role = 'source'
        AND json_type(details, '$.only_locales') = 'array'
        AND :code NOT IN (SELECT value FROM json_each(details, '$.only_locales')))
"""
_CHOSEN = """
    FROM json_each(:rows) j CROSS JOIN blocks b ON b.id = j.value
    LEFT JOIN targets t ON t.locale = :locale AND t.block = b.id
"""


@dataclass(frozen=True, slots=True)
class RowFilter:
    locale: str
    file: int | None = None
    states: frozenset[State] = frozenset()
    """Empty for any."""
    query: str = ""
    """Found in the key, source or target, whatever its case."""
    finding: str = ""
    """`ANY_FINDING`, `WORST_FIRST`, `COMMENTED`, a severity, a grade, or a check's id."""


def _arguments(database: Database, locale: str, file: int | None) -> dict[str, object]:
    find = database.labels.find
    return {
        "locale": find(locale),
        "code": locale,
        "failures": find(FAILURES + locale),
        "file": file,
    }


def find_rows(database: Database, wanted: RowFilter) -> list[int]:
    """The rows of the matching blocks, in file order unless the worst are to come first."""
    arguments = _arguments(database, wanted.locale, wanted.file)
    columns, condition = "b.id", ""
    if wanted.states:
        condition = f"AND {_STATE} IN (SELECT value FROM json_each(:states))"
        arguments["states"] = json.dumps(sorted(wanted.states))
    if wanted.query:
        columns += (
            ", iif(b.details = '', '', b.name), (SELECT text FROM texts WHERE id = b.text),"
            " coalesce((SELECT text FROM texts WHERE id = t.text), '')"
        )
    rows = database.connection.execute(
        f"SELECT {columns} {_TEXTS} {condition} ORDER BY f.id, b.position", arguments
    )
    if query := wanted.query.casefold():
        found = [
            row
            for row, name, source, target in rows
            if query in f"{name}\0{_readable(source)}\0{_readable(target)}".casefold()
        ]
    else:
        found = [row for (row,) in rows]
    if not wanted.finding:
        return found
    if wanted.finding == WORST_FIRST:
        return worst_first(database, wanted.locale, found)
    if wanted.finding == COMMENTED:
        flagged = commented_rows(database, wanted.locale, wanted.file)
    else:
        which = "" if wanted.finding == ANY_FINDING else wanted.finding
        flagged = set(rows_with_findings(database, wanted.locale, which))
    return [row for row in found if row in flagged]


def commented_rows(database: Database, locale: str, file: int | None) -> set[int]:
    """Resolving a note copies it among the comments, under the id "note"."""
    find = database.labels.find
    comments = (
        "SELECT o.block FROM overlays o, json_each(o.payload, '$.comments') c"
        " WHERE o.kind = :comments AND "
    )
    rows = database.connection.execute(
        "SELECT id FROM blocks WHERE id IN (SELECT block FROM overlays WHERE kind = :note"
        f" EXCEPT {comments} json_extract(c.value, '$.id') = 'note'"
        f" UNION {comments} NOT json_extract(c.value, '$.resolved'))"
        " AND position NOT NULL AND (:file IS NULL OR file = :file)",
        {"comments": find(COMMENTS + locale), "note": find(NOTE), "file": file},
    )
    return {row for (row,) in rows}


def _readable(stored: str) -> str:
    """Most texts are stored as themselves."""
    return stored if stored >= " " else spelled(load_runs(stored))


def key_kinds(database: Database, file: int | None) -> set[str]:
    """What names the texts: "Key", "Time" for subtitles, both or neither."""
    edition = Blocks(database).edition
    known = database.cache.get(RowFilter)
    if known is None or known[0] is not edition:
        found = database.connection.execute(
            "SELECT DISTINCT file, CASE WHEN details = '=' THEN 'Key'"
            " WHEN json_extract(details, '$[3]') = 'cue' THEN 'Time'"
            f" WHEN json_extract(details, '$[3]') = '' AND instr(details, '\"{PLACE}\":')"
            " THEN 'Key'"
            " WHEN json_extract(details, '$[0]') IS NOT '' THEN 'Key' END"
            " FROM blocks WHERE position NOT NULL AND details != ''"
        )
        known = database.cache[RowFilter] = edition, found.fetchall()
    return {kind for number, kind in known[1] if kind and file in (None, number)}


def repeats_of(database: Database, row: int) -> list[int]:
    """The rows with the same source, in the same language, as this one."""
    rows = database.connection.execute(
        "SELECT b.id FROM blocks m JOIN files mf ON mf.id = m.file"
        " CROSS JOIN blocks b ON b.hash = m.hash AND b.position NOT NULL"
        " JOIN files f ON f.id = b.file AND f.locale = mf.locale WHERE m.id = ?",
        (row,),
    )
    return [found for (found,) in rows]


def prose_holding(database: Database, row: int, phrases: Sequence[str]) -> list[int]:
    """The rows of prose, in the same language as this one, whose stored source has a phrase."""
    rows = database.connection.execute(
        "SELECT b.id FROM blocks b CROSS JOIN files f ON f.id = b.file"
        " CROSS JOIN texts t ON t.id = b.text WHERE b.position NOT NULL AND length(b.details) > 1"
        " AND f.locale = (SELECT locale FROM files JOIN blocks m ON m.file = files.id AND m.id = ?)"
        " AND EXISTS (SELECT 1 FROM json_each(?) WHERE instr(t.text, value))",
        (row, json.dumps(list(phrases))),
    )
    return [found for (found,) in rows]


def prose_rows(
    database: Database, locale: str, file: int | None
) -> list[tuple[int, str, str, int | None]]:
    """Each row of prose that is to be translated: its stored source, its state, and, if it has
    been worked on by sentence, how many it was cut into (0 if that was not noted)."""
    arguments = _arguments(database, locale, file) | {
        "sentences": database.labels.find(SENTENCES + locale),
        "others": json.dumps(NOT_PROSE),
    }
    return database.connection.execute(
        f"SELECT b.id, (SELECT text FROM texts WHERE id = b.text), {_STATE},"
        " (SELECT coalesce(json_array_length(payload, '$.cuts'), 0)"
        f" FROM overlays WHERE kind = :sentences AND block = b.id) {_TEXTS}"
        " AND b.skip = '' AND length(b.details) > 1"
        " AND json_extract(b.details, '$[3]') NOT IN (SELECT value FROM json_each(:others))",
        arguments,
    ).fetchall()


def cut_by_hand(database: Database) -> list[tuple[int, str, str]]:
    """The row, stored source and overlay of each paragraph with cuts of its own, in any language.

    Those of version 1 may have them, and do not say.
    """
    kinds = [label for label, name in database.labels.names.items() if name.startswith(SENTENCES)]
    return database.connection.execute(
        "SELECT b.id, (SELECT text FROM texts WHERE id = b.text), o.payload"
        " FROM overlays o CROSS JOIN blocks b ON b.id = o.block"
        " WHERE o.kind IN (SELECT value FROM json_each(?)) AND b.text"
        """ AND (instr(o.payload, '"own"') OR NOT instr(o.payload, '"cuts"'))""",
        (json.dumps(kinds),),
    ).fetchall()


def states_at(database: Database, locale: str, rows: Sequence[int]) -> dict[int, State]:
    found = database.connection.execute(
        f"SELECT b.id, {_STATE} {_CHOSEN}",
        _arguments(database, locale, None) | {"rows": json.dumps(list(rows))},
    )
    return {row: State(state) for row, state in found}


def count_states(database: Database, locale: str, file: int | None = None) -> Counter[State]:
    return _counted(database, _TEXTS, _arguments(database, locale, file))


def count_states_at(database: Database, locale: str, rows: Sequence[int]) -> Counter[State]:
    arguments = _arguments(database, locale, None) | {"rows": json.dumps(list(rows))}
    return _counted(database, _CHOSEN, arguments)


def _counted(database: Database, texts: str, arguments: dict[str, object]) -> Counter[State]:
    query = f"SELECT {_STATE} AS state, count(*) {texts} GROUP BY state"
    return Counter({State(state): n for state, n in database.connection.execute(query, arguments)})


class Held(NamedTuple):
    by_people: int
    texts: int


def count_held(database: Database, locales: Sequence[str]) -> dict[int, dict[str, Held]]:
    """How many texts have a target, by file and locale."""
    counts: dict[int, dict[str, Held]] = defaultdict(dict)
    for locale in locales:
        for file, *held in database.connection.execute(
            f"SELECT b.file, sum(t.maker = '{Maker.PERSON}'), count(*) FROM targets t"
            " CROSS JOIN blocks b ON b.id = t.block WHERE t.locale = ? AND t.maker NOT NULL"
            " AND b.position NOT NULL AND b.skip = '' GROUP BY b.file",
            (database.labels.find(locale),),
        ):
            counts[file][locale] = Held(*held)
    return counts


def made_by_machine(database: Database, locale: str, rows: Sequence[int]) -> list[int]:
    found = database.connection.execute(
        "SELECT t.block FROM json_each(?) j CROSS JOIN targets t"
        " WHERE t.locale = ? AND t.block = j.value AND t.maker IN ('machine', 'memory')",
        (json.dumps(list(rows)), database.labels.find(locale)),
    )
    return [row for (row,) in found]
