"""The persistent store: targets, their history and other overlays, in the project's database."""

import json
import time
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from tabloc.model.blocks import KEY_SEPARATOR, Block, Edit
from tabloc.model.runs import dump_runs, load_runs
from tabloc.model.targets import Maker, Origin, Review, Status, Target
from tabloc.store.blocks import Blocks
from tabloc.store.database import Database
from tabloc.store.session import Capabilities, Session, Writes, edited_target

_KEY = f"CASE f.path WHEN '' THEN b.name ELSE f.path || '{KEY_SEPARATOR}' || b.name END"
_TARGET_COLUMNS = """
    (SELECT text FROM texts WHERE id = o.text), o.source, o.maker, o.status, o.author, o.context,
    o.config, o.review, (SELECT text FROM texts WHERE id = o.alternative)
"""
_MAKERS = {maker.value: maker for maker in Maker}
_STATUSES = {status.value: status for status in Status}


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


@cache
def _author(label: str) -> list[str]:
    return list(json.loads(label))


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
        rows = self._select("targets", "locale", _TARGET_COLUMNS, locale, keys)
        return {key: self._target(*columns) for key, columns in rows}

    def targets_at(self, locale: str, rows: Sequence[int]) -> dict[int, Target]:
        found = self._select_rows("targets", "locale", _TARGET_COLUMNS, locale, rows)
        return {row[0]: self._target(*row[1:]) for row in found}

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
        return self._database.connection.execute(
            f"SELECT o.block, {columns} FROM json_each(?) j CROSS JOIN {table} o"
            f" WHERE o.{group} = ? AND o.block = j.value",
            (json.dumps(list(rows)), self._database.labels.find(label)),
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
        _, name, provider = _author(self._database.labels.names[author])
        return Target(
            load_runs(text),
            Origin(_MAKERS[maker], name, context),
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
            " status, author, context FROM history h WHERE locale = ? AND block = ?"
            " ORDER BY number DESC",
            (self._database.labels.find(locale), row),
        ):
            target = self._target(text or "", *columns)
            producer = _author(self._database.labels.names[columns[3]])[0]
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
        database = self._database
        rows = self._blocks.make_rows([key for key, _ in edits])
        targets = [edited_target(edit) for _, edit in edits]
        texts = iter(database.texts.add([dump_runs(target.runs) for target in targets if target]))
        number = database.setting("edits") or 0
        now = int(time.time())
        newest: dict[int, tuple[object, ...] | None] = {}
        history = []
        for (key, edit), target in zip(edits, targets, strict=True):
            row, shown = rows[key], target or Target((), edit.origin)
            maker, name, context = shown.origin
            author = database.labels.intern(_author_label(edit.producer, name, shown.provider))
            text = next(texts) if target else None
            # Plain strings: sqlite3 binds an enum by a much slower path.
            shared = (text, shown.source, str(maker), str(shown.status), author, context)
            number += 1
            history.append((locale, row, number, now, *shared))
            other = shown.alternative and database.texts.add([dump_runs(shown.alternative)])[0]
            rest = (shown.config, shown.review, other or None)
            newest[row] = (locale, row, *shared, *rest) if target else None
        connection = database.connection
        connection.executemany("INSERT INTO history VALUES (?,?,?,?,?,?,?,?,?,?)", history)
        connection.executemany(
            "REPLACE INTO targets VALUES (?,?,?,?,?,?,?,?,?,?,?)", filter(None, newest.values())
        )
        connection.executemany(
            "DELETE FROM targets WHERE locale = ? AND block = ?",
            [(locale, row) for row, values in newest.items() if values is None],
        )
        database.set_setting("edits", number)

    async def flush(self) -> None:
        await self._database.flush()
