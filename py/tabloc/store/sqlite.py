"""The persistent store: targets, their history and other overlays, in the project's database."""

import json
import time
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import chain
from typing import Any, NamedTuple

from tabloc.model.blocks import KEY_SEPARATOR, Block, Edit
from tabloc.model.runs import dump_runs, load_runs
from tabloc.model.targets import Maker, Origin, Review, Status, Target
from tabloc.store.blocks import Blocks
from tabloc.store.bulk import insert
from tabloc.store.database import Database
from tabloc.store.findings import edited_by_people, note_last_edit
from tabloc.store.session import Capabilities, Session, Writes, edited_target

_KEY = f"CASE f.path WHEN '' THEN b.name ELSE f.path || '{KEY_SEPARATOR}' || b.name END"
_TARGET_COLUMNS = """
    (SELECT text FROM texts WHERE id = o.text), o.source, o.maker, o.status, o.author, o.context,
    o.config, o.review, (SELECT text FROM texts WHERE id = o.alternative)
"""
_EDIT_COLUMNS = "locale, block, number, time, text, source, maker, status, author, context"
_STATUSES = {status.value: status for status in Status}
_MOST_REMEMBERED = 100_000


class HistoryEntry(NamedTuple):
    """A saved `content.edit`."""

    number: int
    time: int
    producer: str
    origin: Origin
    target: Target | None
    """None where the edit removed it."""


@cache
def _author_label(producer: str, name: str, provider: str) -> str:
    return json.dumps([producer, name, provider])


@lru_cache(maxsize=1024)
def _origin(author_label: str, maker: str, context: str) -> tuple[Origin, str]:
    """The origin, and the provider's id."""
    _, name, provider = json.loads(author_label)
    return Origin(Maker(maker), name, context), provider


class SqliteStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._blocks = Blocks(database)
        self._capabilities = {
            active: Capabilities(
                random_access=True, concurrent=True, writable=active, persistent=True
            )
            for active in (False, True)
        }

    def begin(self) -> Session:
        return Session(self)

    @property
    def capabilities(self) -> Capabilities:
        return self._capabilities[self._database.active]

    def blocks(self, source_hash: str | None) -> Iterator[Block]:
        return self._blocks.with_hash(source_hash)

    def targets(self, locale: str, keys: Sequence[str] | None) -> dict[str, Target]:
        if keys is None:
            everything = self._select("targets", "locale", _TARGET_COLUMNS, locale, None)
            return {key: self._target(*columns) for key, columns in everything}
        if not self._database.labels.find(locale):
            return {}
        rows = self._blocks.rows(keys)
        found = self.targets_at(locale, list(rows.values()))
        return {key: found[row] for key, row in rows.items() if row in found} if found else {}

    def targets_at(self, locale: str, rows: Sequence[int]) -> dict[int, Target]:
        if not (label := self._database.labels.find(locale)):
            return {}
        known = self._remembered().setdefault(label, {})
        targets = {row: known[row] for row in rows if row in known}
        if len(targets) < len(rows):
            rest = [row for row in rows if row not in targets] if targets else rows
            for found in self._select_rows("targets", "locale", _TARGET_COLUMNS, locale, rest):
                targets[found[0]] = self._target(*found[1:])
            if self._count_remembered() + len(rest) <= _MOST_REMEMBERED:
                known.update(targets)
        return targets

    def _remembered(self) -> dict[int, dict[int, Target]]:
        """Those just read or written, by locale and row: a run, checks and an export all ask."""
        remembered: dict[int, dict[int, Target]] = self._database.cache.setdefault(Target, {})
        return remembered

    def _count_remembered(self) -> int:
        return sum(map(len, self._remembered().values()))

    def overlays(self, kind: str, keys: Sequence[str] | None) -> dict[str, str | bytes]:
        rows = self._select("overlays", "kind", "o.payload", kind, keys)
        return {key: columns[0] for key, columns in rows}

    def _select(
        self, table: str, group: str, columns: str, label: str, keys: Sequence[str] | None
    ) -> list[tuple[str, tuple[Any, ...]]]:
        if not self._database.labels.find(label):
            return []
        if keys is None:
            everything = self._database.connection.execute(
                f"SELECT {_KEY}, {columns} FROM {table} o JOIN blocks b ON b.id = o.block"
                f" JOIN files f ON f.id = b.file WHERE o.{group} = ?",
                (self._database.labels.find(label),),
            )
            return [(row[0], row[1:]) for row in everything]
        key_of = {row: key for key, row in self._blocks.rows(keys).items()}
        found = self._select_rows(table, group, columns, label, list(key_of))
        return [(key_of[row[0]], row[1:]) for row in found]

    def _select_rows(
        self, table: str, group: str, columns: str, label: str, rows: Sequence[int]
    ) -> list[tuple[Any, ...]]:
        connection, number = self._database.connection, self._database.labels.find(label)
        # A first run asks only about rows beyond the last that has anything.
        query = f"SELECT max(block) FROM {table} WHERE {group} = ?"
        last = connection.execute(query, (number,)).fetchone()[0] or 0
        return connection.execute(
            f"SELECT o.block, {columns} FROM json_each(?) j CROSS JOIN {table} o"
            f" WHERE o.{group} = ? AND o.block = j.value",
            (json.dumps([row for row in rows if row <= last]), number),
        ).fetchall()

    def _target(
        self,
        text: str,
        source: str,
        maker: str,
        status: str,
        author: int,
        context: str,
        config: str = "",
        review: str | None = None,
        alternative: str | None = None,
    ) -> Target:
        origin, provider = _origin(self._database.labels.names[author], maker, context)
        return Target(
            load_runs(text),
            origin,
            source,
            _STATUSES[status],
            provider,
            config,
            Review(review) if review else None,
            load_runs(alternative) if alternative else (),
        )

    def history(self, row: int, locale: str) -> list[HistoryEntry]:
        """Newest first."""
        entries = []
        for number, when, text, *columns in self._database.connection.execute(
            "SELECT number, time, (SELECT text FROM texts WHERE id = h.text), source, maker,"
            f" status, author, context FROM (SELECT {_EDIT_COLUMNS} FROM targets"
            f" UNION ALL SELECT {_EDIT_COLUMNS} FROM history) h"
            " WHERE locale = ? AND block = ? ORDER BY number DESC",
            (self._database.labels.find(locale), row),
        ):
            target = self._target(text or "", *columns)
            producer = json.loads(self._database.labels.names[columns[3]])[0]
            entries.append(
                HistoryEntry(number, when, producer, target.origin, target if text else None)
            )
        return entries

    def catch_up(self) -> None:
        pass

    def apply(self, writes: Writes) -> None:
        with self._database.transaction() as connection:
            for locale, edits in writes.edits.items():
                if edits:
                    self._apply_edits(self._database.labels.intern(locale), edits)
                makers = {edit.origin.maker for _, edit in edits}
                if makers - {Maker.PSEUDO}:
                    note_last_edit(self._database, locale)
                if Maker.PERSON in makers:
                    keys = [key for key, edit in edits if edit.origin.maker is Maker.PERSON]
                    unchecked = edited_by_people(self._database).setdefault(locale, set())
                    unchecked.update(self._blocks.rows(keys).values())
            for kind, overlays in writes.overlays.items():
                label = self._database.labels.intern(kind)
                rows = self._blocks.make_rows(list(overlays))
                connection.executemany(
                    "REPLACE INTO overlays VALUES (?, ?, ?)",
                    [(label, rows[k], value) for k, value in overlays.items() if value is not None],
                )
                connection.executemany(
                    "DELETE FROM overlays WHERE kind = ? AND block = ?",
                    [(label, rows[key]) for key, value in overlays.items() if value is None],
                )

    def _apply_edits(self, locale: int, edits: Sequence[tuple[str, Edit]]) -> None:
        database, connection = self._database, self._database.connection
        rows = self._blocks.make_rows([key for key, _ in edits])
        targets = [edited_target(edit) for _, edit in edits]
        texts = iter(database.texts.add([dump_runs(target.runs) for target in targets if target]))
        number = database.setting("edits") or 0
        now = int(time.time())
        if self._count_remembered() > _MOST_REMEMBERED:
            self._remembered().clear()
        written = self._remembered().setdefault(locale, {})
        newest: dict[int, tuple[object, ...]] = {}
        past: list[object] = []
        for (key, edit), target in zip(edits, targets, strict=True):
            shown = target or Target((), edit.origin)
            _, (maker, name, context), source, status, provider, config, review, other = shown
            row = rows[key]
            number += 1
            author = database.labels.intern(_author_label(edit.producer, name, provider))
            text = next(texts) if target else None
            offered = database.texts.add([dump_runs(other)])[0] if other else 0
            # Plain strings and no None: sqlite3 binds anything else by a much slower path.
            values = (
                locale, row, number, now, text, source, maker._value_, status._value_, author,
                context, config, review or "", offered,
            )  # fmt: skip
            if row in newest:
                past += newest.pop(row)[:10]
            if target:
                newest[row], written[row] = values, target
            else:
                past += values[:10]
                written.pop(row, None)

        touched = "FROM targets WHERE locale = ? AND block IN (SELECT value FROM json_each(?))"
        arguments = (locale, json.dumps(list(rows.values())))
        archive = f"INSERT INTO history SELECT {_EDIT_COLUMNS} {touched}"
        if connection.execute(archive, arguments).rowcount:
            connection.execute(f"DELETE {touched}", arguments)
        insert(connection, "INSERT INTO history", "(?,?,?,?,?,?,?,?,?,?)", past)
        insert(
            connection,
            f"INSERT INTO targets ({_EDIT_COLUMNS}, config, review, alternative)",
            "(?,?,?,?,?,?,?,?,?,?,?, nullif(?, ''), nullif(?, 0))",
            list(chain.from_iterable(newest.values())),
        )
        database.set_setting("edits", number)

    async def flush(self) -> None:
        await self._database.flush()
