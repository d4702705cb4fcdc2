"""The blocks of a project's source files, and the row that each overlay key stands for.

A block that leaves its file keeps its row, without a position, so that its targets and history
are there if it comes back.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from functools import cache
from typing import NamedTuple

from tabloc.model.blocks import KEY_SEPARATOR, NO_PROPERTIES, NO_SYNTAX, Block, FileSyntax
from tabloc.model.runs import Runs, dump_runs, fingerprint, load_runs
from tabloc.store.bulk import insert
from tabloc.store.database import Database
from tabloc.store.files import Files

_to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode

_NAMED_BY_ID = "="

_SELECT_BLOCKS = """
    SELECT b.id, b.skip, f.path, b.name, t.text, b.hash, b.details
    FROM files f JOIN blocks b ON b.file = f.id JOIN texts t ON t.id = b.text
"""


class Skip(StrEnum):
    """Why a block is not translated."""

    NO = ""
    NOT_PROSE = "not-prose"
    FIGURE = "figure"
    PATTERN = "pattern"
    USER = "user"
    LOCKED = "locked"
    """By its file, in every language."""


_SKIPS = {skip.value: skip for skip in Skip}


class StoredBlock(NamedTuple):
    row: int
    skip: Skip
    block: Block


class _Newest(NamedTuple):
    """The blocks that were stored last, which a run and an export are about to ask for."""

    file_id: int
    path: str
    syntax: FileSyntax
    blocks: dict[int, StoredBlock]

    def at_rows(self, rows: Iterable[int], syntax: FileSyntax) -> list[StoredBlock]:
        """Copies, because tools write on blocks."""
        return [
            StoredBlock(row, skip, block.fresh_copy(self.path, syntax))
            for row in rows
            for _, skip, block in (self.blocks[row],)
        ]


class Blocks:
    def __init__(self, database: Database) -> None:
        self._database = database

    @property
    def edition(self) -> object:
        """The same object until a file's blocks are replaced, or the database is reloaded."""
        return self._database.cache.setdefault(Blocks, {})

    @property
    def _newest(self) -> _Newest | None:
        return self._database.cache.get(_Newest)

    def _forget(self) -> None:
        for kind in (Blocks, StoredBlock, _Newest, Skip):
            self._database.cache.pop(kind, None)

    def of_file(self, file_id: int) -> list[StoredBlock]:
        """Other callers may get the same objects, so write only on a `fresh_copy`."""
        if (newest := self._newest) and newest.file_id == file_id:
            if (syntax := self._syntax_of(newest.path)) == newest.syntax:
                return list(newest.blocks.values())
            return newest.at_rows(newest.blocks, syntax)
        return self._select("b.file = ? AND b.position NOT NULL ORDER BY b.position", file_id)

    def removed_from(self, file_id: int) -> list[StoredBlock]:
        return self._select("b.file = ? AND b.position IS NULL", file_id)

    def translatable_rows(self, file_id: int) -> list[int]:
        if (newest := self._newest) and newest.file_id == file_id:
            return [row for row, stored in newest.blocks.items() if not stored.skip]
        rows = self._database.connection.execute(
            "SELECT id FROM blocks WHERE file = ? AND position NOT NULL AND skip = ''"
            " ORDER BY position",
            (file_id,),
        )
        return [row for (row,) in rows]

    def at_rows(self, rows: Sequence[int]) -> list[StoredBlock]:
        """In the order given, leaving out rows that no longer exist."""
        if (newest := self._newest) and all(map(newest.blocks.__contains__, rows)):
            return newest.at_rows(rows, self._syntax_of(newest.path))
        found = self._select("b.id IN (SELECT value FROM json_each(?))", json.dumps(list(rows)))
        by_row = {stored.row: stored for stored in found}
        return [by_row[row] for row in rows if row in by_row]

    def with_hash(self, source_hash: str | None) -> Iterator[Block]:
        rows = self._rows_by_hash().get(source_hash, [])
        for start in range(0, len(rows), 1000):
            yield from (stored.block for stored in self.at_rows(rows[start : start + 1000]))

    def repeats(self, source_hashes: Sequence[str]) -> list[Block]:
        """The blocks with these sources, but not those whose source occurs only once."""
        groups = map(self._rows_by_hash().get, source_hashes)
        rows = [row for group in groups if group and len(group) > 1 for row in group]
        return [stored.block for stored in self.at_rows(rows)]

    def _rows_by_hash(self) -> dict[str | None, list[int]]:
        by_hash: dict[str | None, list[int]] | None = self._database.cache.get(StoredBlock)
        if by_hash is None:
            by_hash = self._database.cache[StoredBlock] = {None: []}
            query = "SELECT id, hash FROM blocks WHERE position NOT NULL ORDER BY file, position"
            for row, source_hash in self._database.connection.execute(query):
                by_hash[None].append(row)
                by_hash.setdefault(source_hash, []).append(row)
        return by_hash

    def _select(self, condition: str, argument: object) -> list[StoredBlock]:
        rows = self._database.connection.execute(f"{_SELECT_BLOCKS} WHERE {condition}", (argument,))
        syntax_of = cache(self._syntax_of)
        return [
            StoredBlock(
                row, _SKIPS[skip], _block(path, name, text, source_hash, details, syntax_of(path))
            )
            for row, skip, path, name, text, source_hash, details in rows
        ]

    def _syntax_of(self, path: str) -> FileSyntax:
        record = Files(self._database).at(path)
        return record.file_syntax if record else NO_SYNTAX

    def past_source(self, row: int, source_hash: str) -> Runs | None:
        """The text that a stale target was made from."""
        found = self._database.connection.execute(
            "SELECT t.text FROM past_sources p JOIN texts t ON t.id = p.text"
            " WHERE p.block = ? AND p.hash = ?",
            (row, source_hash),
        ).fetchone()
        return load_runs(found[0]) if found else None

    def past_hashes(self, row: int) -> list[str]:
        query = "SELECT hash FROM past_sources WHERE block = ?"
        return [found for (found,) in self._database.connection.execute(query, (row,))]

    def replace(self, file_id: int, blocks: Sequence[tuple[int, Skip, Block]]) -> None:
        """Make these the file's blocks. Row 0 is a new block; any other row is taken over."""
        with self._database.transaction() as connection:
            sources = [dump_runs(block.source) for _, _, block in blocks]
            texts = self._database.texts.intern(sources)
            connection.executemany(
                "INSERT OR IGNORE INTO past_sources SELECT id, hash, text FROM blocks"
                " WHERE id = ? AND hash != ?",
                [(row, block.hash) for row, _, block in blocks if row],
            )
            unplace = "UPDATE blocks SET position = NULL WHERE file = ?"
            had_blocks = connection.execute(unplace, (file_id,)).rowcount
            (last,) = connection.execute("SELECT coalesce(max(id), 0) FROM blocks").fetchone()
            (path,) = connection.execute(
                "SELECT path FROM files WHERE id = ?", (file_id,)
            ).fetchone()
            syntax = self._syntax_of(path)
            placed: dict[int, StoredBlock] = {}
            values: list[object] = []
            for position, ((row, skip, block), source, text) in enumerate(
                zip(blocks, sources, texts, strict=True)
            ):
                if not row:
                    row = last = last + 1
                stamp = block.known_hash = fingerprint(source)
                placed[row] = StoredBlock(row, skip, block.fresh_copy(path, syntax))
                values += (
                    row,
                    file_id,
                    block.id,
                    position,
                    text,
                    stamp,
                    skip._value_,
                    _details(block),
                )
            insert(connection, "REPLACE INTO blocks", "(?,?,?,?,?,?,?,?)", values)

            self._forget()
            self._database.cache[_Newest] = _Newest(file_id, path, syntax, placed)
            if not had_blocks:
                prefix = _key_prefix(path)
                rows = {prefix + stored.block.id: row for row, stored in placed.items()}
                self._database.cache[Blocks] = {path: rows}

    def relocate(self, moves: Sequence[tuple[int, int]]) -> None:
        """Each (old, new): the old row takes the place of one that has nothing stored beside it."""
        with self._database.transaction() as connection:
            connection.executemany(
                "UPDATE blocks SET (file, name, position, details, skip) = (SELECT n.file, n.name,"
                " n.position, n.details, iif(blocks.skip = 'user', 'user', n.skip)"
                " FROM blocks n WHERE n.id = ?) WHERE id = ?",
                [(new, old) for old, new in moves],
            )
            connection.executemany("DELETE FROM blocks WHERE id = ?", [(new,) for _, new in moves])
            self._forget()

    def set_skips(self, skips: Iterable[tuple[Skip, int]]) -> None:
        with self._database.transaction() as connection:
            connection.executemany("UPDATE blocks SET skip = ? WHERE id = ?", skips)
            self._database.cache.pop(_Newest, None)
            self._database.cache.pop(Skip, None)

    def withheld_rows(self) -> frozenset[int]:
        """Those that are not to be translated, or have left their file."""
        rows: frozenset[int] | None = self._database.cache.get(Skip)
        if rows is None:
            query = "SELECT id FROM blocks WHERE skip != '' OR position IS NULL"
            rows = frozenset(row for (row,) in self._database.connection.execute(query))
            self._database.cache[Skip] = rows
        return rows

    def rows(self, keys: Iterable[str]) -> dict[str, int]:
        """The row of each key that has one."""
        by_path: dict[str, dict[str, int]] = self._database.cache.setdefault(Blocks, {})
        rows: dict[str, int] = {}
        known: dict[str, int] = {}
        for key in keys:
            if (row := known.get(key)) is None:
                path = split_key(key)[0]
                if path not in by_path:
                    by_path[path] = self._rows_of_path(path)
                known = by_path[path]
                row = known.get(key)
            if row is not None:
                rows[key] = row
        return rows

    def _rows_of_path(self, path: str) -> dict[str, int]:
        return dict(
            self._database.connection.execute(
                "SELECT ? || b.name, b.id FROM files f JOIN blocks b ON b.file = f.id"
                " WHERE f.path = ? ORDER BY b.position",
                (_key_prefix(path), path),
            )
        )

    def make_rows(self, keys: Sequence[str]) -> dict[str, int]:
        """Like `rows`, giving a row to any key that names no block."""
        rows = self.rows(keys)
        for key in keys if len(rows) < len(keys) else ():
            if key not in rows:
                path, name = split_key(key)
                rows[key] = self._database.cache[Blocks][path][key] = self._add_row(path, name)
        return rows

    def _add_row(self, path: str, name: str) -> int:
        connection = self._database.connection
        query = "SELECT id FROM files WHERE path = ? AND role != 'translation'"
        if not (file := connection.execute(query, (path,)).fetchone()):
            statement = "INSERT INTO files VALUES (NULL, ?, '', '', '', NULL, '{}')"
            file = (connection.execute(statement, (path,)).lastrowid,)
        statement = "INSERT INTO blocks (file, name) VALUES (?, ?)"
        return connection.execute(statement, (file[0], name)).lastrowid or 0


def _key_prefix(path: str) -> str:
    return path + KEY_SEPARATOR if path else ""


def split_key(key: str) -> tuple[str, str]:
    path, separator, name = key.partition(KEY_SEPARATOR)
    return (path, name) if separator and path else ("", key)


def _details(block: Block) -> str:
    """Most blocks have nothing but a name, and that is their id or is empty."""
    if not (block.note or block.kind or block.properties or block.max_length is not None):
        if block.name == block.id:
            return _NAMED_BY_ID
        if not block.name:
            return ""
    name = None if block.name == block.id else block.name
    return _to_json([name, block.note, block.max_length, block.kind, dict(block.properties)])


def _block(
    path: str, block_id: str, text: str, source_hash: str, details: str, syntax: FileSyntax
) -> Block:
    runs = load_runs(text)
    if len(details) <= 1:
        name = block_id if details else ""
        return Block(block_id, runs, name, "", None, "", NO_PROPERTIES, path, source_hash, syntax)
    name, note, max_length, kind, properties = json.loads(details)
    name = block_id if name is None else name
    return Block(
        block_id, runs, name, note, max_length, kind, properties, path, source_hash, syntax
    )
