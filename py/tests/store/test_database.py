import asyncio
import sqlite3

import pytest

from tabloc.errors import InactiveError, StorageError, WriterBusyError
from tabloc.hosts.native.storage import FileStorage
from tabloc.store import schema
from tabloc.store.database import Database
from tests.support import SharedDisk


async def write(database, name, value):
    async with database.writing():
        database.set_setting(name, value)


async def read(database, name):
    async with database.reading():
        return database.setting(name)


async def test_two_tabs_that_take_turns_lose_nothing():
    disk = SharedDisk()
    tabs = [Database(disk.tab()), Database(disk.tab())]
    for turn in range(6):
        await write(tabs[turn % 2], f"turn {turn}", turn)
        assert [tab.active for tab in tabs] == [turn % 2 == 0, turn % 2 == 1]
    for tab in tabs:
        assert [await read(tab, f"turn {turn}") for turn in range(6)] == list(range(6))


async def test_a_tab_that_runs_a_job_keeps_the_lock():
    disk = SharedDisk()
    busy, other = Database(disk.tab()), Database(disk.tab())
    await write(busy, "a", 1)
    busy.jobs = 1
    with pytest.raises(WriterBusyError):
        await write(other, "a", 2)
    assert await read(other, "a") == 1


async def test_reading_changes_nothing_in_storage(tmp_path):
    database = Database(FileStorage(tmp_path / "new" / "store.db"))
    assert await read(database, "a") is None
    with pytest.raises(InactiveError):
        database.set_setting("a", 1)
    assert list(tmp_path.iterdir()) == []


async def test_writers_share_a_flush():
    disk = SharedDisk()
    database = Database(disk.tab())
    await write(database, "first", 0)
    await asyncio.gather(*(write(database, str(n), n) for n in range(20)))
    assert disk.flushes == 2
    assert await read(Database(disk.crash().tab()), "19") == 19


async def test_the_next_flush_starts_before_the_work_that_waited_for_the_last():
    storage, steps, may_end = SharedDisk().tab(), [], asyncio.Event()
    database = Database(storage)
    await write(database, "first", 0)

    async def flush():
        steps.append("flush")
        await may_end.wait()

    async def work():
        await write(database, "a", 1)
        steps.append("work")

    async def edit():
        while not steps:
            await asyncio.sleep(0)
        may_end.set()
        await write(database, "b", 2)

    storage.flush = flush
    await asyncio.gather(work(), edit())
    assert steps == ["flush", "flush", "work"]


async def test_a_failed_flush_is_not_called_saved_and_is_made_up_for_later():
    disk = SharedDisk()
    database = Database(disk.tab())
    disk.failure = StorageError("aborted")
    with pytest.raises(StorageError):
        await write(database, "a", 1)
    assert not database.saved
    disk.failure = None
    await database.flush()
    assert await read(Database(disk.crash().tab()), "a") == 1


async def test_a_rollback_forgets_the_texts_that_it_took_back():
    database = Database(SharedDisk().tab())
    async with database.writing():
        with pytest.raises(ZeroDivisionError), database.transaction():
            database.texts.intern(["gone"])
            raise ZeroDivisionError
        with database.transaction() as connection:
            numbers = database.texts.intern(["kept", "gone"])
        assert connection.execute("SELECT id FROM texts").fetchall() == [(n,) for n in numbers]


async def test_one_process_at_a_time_writes_a_file(tmp_path):
    first, second = (Database(FileStorage(tmp_path / "store.db")) for _ in range(2))
    await write(first, "a", 1)
    with pytest.raises(WriterBusyError):
        await write(second, "a", 2)
    await first.close()
    await write(second, "b", 2)
    assert await read(second, "a") == 1


@pytest.mark.parametrize(
    ("script", "message"),
    [
        (f"PRAGMA application_id = {schema.APPLICATION_ID}; PRAGMA user_version = 999", "newer"),
        ("CREATE TABLE other (x)", "not a Tabloc project"),
        (None, "damaged"),
    ],
)
async def test_a_file_that_is_not_ours_to_change_is_left_untouched(tmp_path, script, message):
    path = tmp_path / "store.db"
    if script:
        sqlite3.connect(path).executescript(script).connection.close()
    else:
        path.write_bytes(b"not a database" * 100)
    before = path.read_bytes()
    with pytest.raises(StorageError, match=message):
        await Database(FileStorage(path)).activate()
    assert path.read_bytes() == before


async def test_a_migration_is_all_or_nothing_and_only_the_writer_saves_it(tmp_path, monkeypatch):
    path = tmp_path / "store.db"
    old = Database(FileStorage(path))
    await write(old, "a", 1)
    await old.close()
    before = path.read_bytes()
    released = schema.MIGRATIONS

    monkeypatch.setattr(schema, "MIGRATIONS", (*released, "CREATE TABLE new (x); BROKEN"))
    with pytest.raises(sqlite3.OperationalError):
        await Database(FileStorage(path)).activate()
    monkeypatch.setattr(schema, "MIGRATIONS", (*released, "CREATE TABLE new (x)"))
    new = Database(FileStorage(path))
    assert await read(new, "a") == 1
    assert path.read_bytes() == before
    await new.activate()
    assert schema.stored_version(sqlite3.connect(path)) == len(released) + 1
