"""The files of a project, each with the bytes that were last read from it or written to it."""

import json
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TypeVar

from tabloc.model.blocks import FileSyntax
from tabloc.store.database import Database

_Found = TypeVar("_Found")


class Role(StrEnum):
    SOURCE = "source"
    TRANSLATION = "translation"


class Fallback(StrEnum):
    """What a file's program shows for a text that a translation lacks."""

    NONE = ""
    """Nothing else, so every text is written."""
    SOURCE = "source"
    BASE = "base"
    """For es-MX, the text of es."""


@dataclass(slots=True)
class FileRecord:
    """A translation that holds several locales has a record for each."""

    path: str
    role: Role
    locale: str
    format: str
    source: int | None = None
    """The id of the file that it translates, once that is in the project."""
    id: int = 0
    shape: str = ""
    settings: dict[str, str] = field(default_factory=dict)
    """The user's choices for its format."""
    held_locales: list[str] = field(default_factory=list)
    """The locales of the targets inside a bilingual or multilingual source."""
    generated: bool = False
    """The project wrote it for a download and was never given it, so it is made afresh."""
    block_ids: list[str | None] | None = None
    """For a keyless translation, the block that each of its texts translates, if that is known."""
    problem: str = ""
    """Why a translation must be left untouched."""
    notices: list[str] = field(default_factory=list)
    syntax: str = ""
    """Of a source: the one in which its stored blocks were read."""
    plural_forms: dict[str, list[str]] = field(default_factory=dict)
    """Of a source: as in `FileSyntax`."""
    shown_forms: dict[str, list[str]] = field(default_factory=dict)
    """Of a source: the plural forms that people's texts show, whatever the settings say."""
    fallback: str = Fallback.NONE
    inherits: dict[str, str] = field(default_factory=dict)
    """Of a source: the base language of each overlay."""
    only_locales: list[str] | None = None
    """Of a source that is not for all of the project's languages."""

    def takes(self, locale: str) -> bool:
        """Whether a source is to be translated into it."""
        return locale != self.locale and (self.only_locales is None or locale in self.only_locales)

    @property
    def file_syntax(self) -> FileSyntax:
        return FileSyntax(self.syntax, self.plural_forms)


_DETAILS = (
    *("shape", "settings", "held_locales", "generated", "block_ids", "problem", "notices"),
    *("syntax", "plural_forms", "shown_forms", "fallback", "inherits", "only_locales"),
)


class Files:
    def __init__(self, database: Database) -> None:
        self._database = database

    @property
    def _records(self) -> dict[int, FileRecord]:
        cache = self._database.cache
        if Files not in cache:
            rows = self._database.connection.execute(
                "SELECT id, path, role, locale, format, source, details FROM files WHERE role != ''"
            )
            cache[Files] = {
                number: FileRecord(
                    path, Role(role), locale, kind, source, number, **json.loads(details)
                )
                for number, path, role, locale, kind, source, details in rows
            }
        records: dict[int, FileRecord] = cache[Files]
        return records

    def _index(self) -> dict[object, FileRecord]:
        index: dict[object, FileRecord] | None = self._database.cache.get(FileRecord)
        if index is None:
            index = self._database.cache[FileRecord] = {}
            for record in self._records.values():
                index.update(dict.fromkeys(_index_keys(record), record))
        return index

    def _by_source(self) -> dict[int | None, dict[int, FileRecord]]:
        grouped: dict[int | None, dict[int, FileRecord]] | None = self._database.cache.get(Role)
        if grouped is None:
            grouped = self._database.cache[Role] = {}
            for record in self._records.values():
                grouped.setdefault(record.source, {})[record.id] = record
        return grouped

    def all(self) -> list[FileRecord]:
        return list(self._records.values())

    def sources(self) -> list[FileRecord]:
        return [record for record in self._records.values() if record.role is Role.SOURCE]

    def get(self, file_id: int | None) -> FileRecord | None:
        return self._records.get(file_id or 0)

    def at(self, path: str) -> FileRecord | None:
        return self._index().get(path)

    def translation(self, source: FileRecord, locale: str, path: str = "") -> FileRecord | None:
        """The one at `path`, or without it the newest."""
        return self._index().get((source.id, locale, path))

    def translations(self, source: FileRecord) -> list[FileRecord]:
        return list(self._by_source().get(source.id, {}).values())

    def data(self, record: FileRecord) -> bytes:
        saved_last: dict[int, bytes] = self._database.cache.get(bytes, {})
        if record.id in saved_last:
            return saved_last[record.id]
        query = "SELECT data FROM contents WHERE file = ?"
        return zlib.decompress(self._database.connection.execute(query, (record.id,)).fetchone()[0])

    def found_in(self, record: FileRecord, find: Callable[[bytes], set[_Found]]) -> set[_Found]:
        """What `find` answers for its data, remembered until that is saved again."""
        by_file: dict[int, dict[object, set[_Found]]] = self._database.cache.setdefault(set, {})
        known = by_file.setdefault(record.id, {})
        if find not in known:
            known[find] = find(self.data(record))
        return known[find]

    def save(self, record: FileRecord, data: bytes | None = None) -> None:
        """Gives a new record its id. To change a path, locale or source, pass a changed copy."""
        details = json.dumps({name: getattr(record, name) for name in _DETAILS})
        index = self._index()
        with self._database.transaction() as connection:
            if not record.id and record.role is Role.SOURCE:
                # Overlays may have been filed under this path before there was a file.
                query = "SELECT max(id) FROM files WHERE path = ? AND role = ''"
                record.id = connection.execute(query, (record.path,)).fetchone()[0] or 0
            row = (record.path, record.role, record.locale, record.format, record.source, details)
            statement = "REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?)"
            record.id = connection.execute(statement, (record.id or None, *row)).lastrowid or 0
            if data is not None:
                packed = zlib.compress(data, level=1)
                connection.execute("REPLACE INTO contents VALUES (?, ?)", (record.id, packed))
                # A translation that is not there yet must not displace its source.
                earlier = {} if data else self._database.cache.get(bytes, {})
                self._database.cache[bytes] = earlier | {record.id: data}
                self._database.cache.get(set, {}).pop(record.id, None)
            old = self._records.get(record.id)
            self._records[record.id] = record
            if old and _index_keys(old) != _index_keys(record):
                self._database.cache.clear()
            else:
                index.update(dict.fromkeys(_index_keys(record), record))
                self._by_source().setdefault(record.source, {})[record.id] = record

    def save_if_changed(self, record: FileRecord, data: bytes | None) -> None:
        if record != self.get(record.id) or (data is not None and data != self.data(record)):
            self.save(record, data)

    def delete(self, record: FileRecord) -> None:
        """Takes its blocks and all that is stored beside them. The journal keeps its results."""
        with self._database.transaction() as connection:
            for table in ("targets", "history", "past_sources", "overlays"):
                connection.execute(
                    f"DELETE FROM {table} WHERE block IN (SELECT id FROM blocks WHERE file = ?)",
                    (record.id,),
                )
            connection.execute("DELETE FROM blocks WHERE file = ?", (record.id,))
            connection.execute("DELETE FROM contents WHERE file = ?", (record.id,))
            connection.execute(
                "DELETE FROM ledgers WHERE file IN (SELECT id FROM files WHERE ? IN (id, source))",
                (record.id,),
            )
            connection.execute("UPDATE files SET source = NULL WHERE source = ?", (record.id,))
            connection.execute("DELETE FROM files WHERE id = ?", (record.id,))
            self._database.cache.clear()


def _index_keys(record: FileRecord) -> list[object]:
    return [record.path, *((record.source, record.locale, path) for path in ("", record.path))]
