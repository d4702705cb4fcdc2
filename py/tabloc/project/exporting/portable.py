"""A whole project as one `.tabloc` file: its database, less what belongs to one device."""

import sqlite3
import zlib

from tabloc.errors import StorageError, TablocError
from tabloc.pace import breathe
from tabloc.project.erasing import erase_removed
from tabloc.project.project import Project
from tabloc.project.terms import list_terms
from tabloc.store import schema
from tabloc.store.calls import calls_after
from tabloc.store.storage import ScratchStorage

SUFFIX = ".tabloc"
MAX_BYTES = 500_000_000
_SQLITE_MARK = b"SQLite format 3\0"
_DAMAGE = (sqlite3.Error, zlib.error, ValueError, TypeError, AttributeError, LookupError)


def is_project_file(path: str, data: bytes = b"") -> bool:
    return path.lower().endswith(SUFFIX) or data.startswith(_SQLITE_MARK)


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise StorageError(f"A project may have up to {MAX_BYTES // 1_000_000} MB.")


async def pack(project: Project, *, with_removed: bool = False) -> bytes:
    """Saves nothing, so it works in a tab that only reads, and when storage is full."""
    async with project.reading():
        storage = ScratchStorage(project.database.connection)
    copy = await Project.open(storage)
    try:
        await copy.database.activate()
        _forget_device(copy.database.connection)
        if with_removed:
            copy.database.compact()
        else:
            await erase_removed(copy)
        return copy.database.connection.serialize()
    finally:
        await copy.close()


async def unpack(data: bytes) -> sqlite3.Connection:
    """A sound database of the current version, or a `StorageError` that says what is wrong."""
    check_size(len(data))
    if not data.startswith(_SQLITE_MARK):
        raise StorageError("This is not a Tabloc project, or it is damaged.")
    connection = sqlite3.connect(":memory:", isolation_level=None)
    try:
        connection.deserialize(data)
        if not schema.stored_version(connection):
            raise StorageError("This database is not a Tabloc project.")
        schema.check_sound(connection)
        schema.migrate(connection)
        _forget_device(connection)
        await _read_through(connection)
    except StorageError:
        connection.close()
        raise
    except (TablocError, *_DAMAGE) as error:
        connection.close()
        raise StorageError(f"This project is damaged: {error}.") from None
    return connection


def make_confidential(unpacked: sqlite3.Connection) -> None:
    """Before it becomes a project, so that it is never stored without the switch."""
    unpacked.execute("INSERT OR IGNORE INTO settings VALUES ('project', '{}')")
    unpacked.execute(
        "UPDATE settings SET value = json_set(value, '$.local_only', json('true'))"
        " WHERE name = 'project'"
    )


def _forget_device(connection: sqlite3.Connection) -> None:
    """Whoever opens the project next is asked afresh before any text is sent."""
    connection.execute("DELETE FROM settings WHERE name LIKE 'device %'")
    connection.execute(
        "UPDATE settings SET value = json_remove(value, '$.approved_hosts') WHERE name = 'project'"
    )


async def _read_through(connection: sqlite3.Connection) -> None:
    """SQLite checks its pages, but not what the rows hold."""
    project = await Project.open(ScratchStorage(connection))
    try:
        async with project.reading():
            for (name,) in connection.execute("SELECT name FROM settings").fetchall():
                project.database.setting(name)
            for record in project.files.all():
                project.files.data(record)
                project.blocks.of_file(record.id)
                await breathe()
            names = project.database.labels.names
            for (locale,) in connection.execute("SELECT DISTINCT locale FROM targets").fetchall():
                project.store.targets(names[locale], None)
                await breathe()
            one_of_each_kind = "SELECT block, locale FROM history GROUP BY maker, status, author"
            for block, locale in connection.execute(one_of_each_kind).fetchall():
                project.store.history(block, names[locale])
            calls_after(project.database, 0, limit=-1)
        await list_terms(project)
    finally:
        await project.close()
