import sqlite3
from contextlib import closing

import pytest

from tabloc.errors import StorageError
from tabloc.project.configuring import configure
from tabloc.project.exporting.portable import pack, unpack
from tabloc.project.project import Project
from tabloc.store.storage import ScratchStorage
from tests.support import SharedDisk, add, downloads, edit


@pytest.fixture
async def project():
    project = await Project.open(SharedDisk().tab())
    await configure(project, name="Shop", locales=["de"], approved_hosts=("api.example.com",))
    texts = {f"k{n}": f"Sentence number {n}" for n in range(500)}
    await add(project, {"en.json": texts, "de.json": {"k1": "Satz eins"}})
    await edit(project, "k2", "Satz zwei")
    async with project.writing():
        project.database.set_setting("device job", "a-secret-of-this-device")
    return project


def altered(data, script):
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as connection:
        connection.deserialize(data)
        connection.executescript(script)
        return connection.serialize()


async def test_a_project_travels_whole_but_its_consents_and_secrets_stay(project):
    data = await pack(project)
    copy = await Project.open(ScratchStorage(await unpack(data)))

    assert await downloads(copy) == await downloads(project)
    assert (copy.settings.name, copy.settings.approved_hosts) == ("Shop", ())
    assert b"a-secret-of-this-device" not in data
    assert project.settings.approved_hosts == ("api.example.com",)


async def test_a_file_cannot_bring_its_own_consent(project):
    async with project.reading():
        raw = project.database.connection.serialize()
    copy = await Project.open(ScratchStorage(await unpack(raw)))
    assert copy.settings.approved_hosts == ()
    assert copy.database.setting("device job") is None


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: b"", "not a Tabloc project"),
        (lambda data: b"PK\3\4" + data, "not a Tabloc project"),
        (lambda data: data[: len(data) // 2], "damaged"),
        (lambda data: data[:-8192] + b"\xff" * 8192, "damaged"),
        (lambda data: altered(data, "PRAGMA user_version = 99"), "newer Tabloc"),
        (lambda data: altered(data, "PRAGMA application_id = 7"), "not a Tabloc project"),
        (lambda data: altered(data, "DROP TABLE history"), "tables are not Tabloc's"),
        (lambda data: altered(data, "CREATE VIEW v AS SELECT 1"), "tables are not Tabloc's"),
        (lambda data: altered(data, "UPDATE contents SET data = x'00'"), "damaged"),
        (lambda data: altered(data, "UPDATE settings SET value = '[1]'"), "damaged"),
        (lambda data: altered(data, "INSERT INTO settings VALUES ('any', '1x')"), "damaged"),
        (lambda data: altered(data, "UPDATE files SET details = '{'"), "damaged"),
    ],
)
async def test_a_damaged_or_newer_file_is_refused(project, damage, message):
    with pytest.raises(StorageError, match=message):
        await unpack(damage(await pack(project)))
