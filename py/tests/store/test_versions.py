"""A project that any release stored opens whole."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tabloc.hosts.native.storage import FileStorage
from tabloc.project.exporting.portable import unpack
from tabloc.project.memory import export_tmx
from tabloc.project.project import Project
from tabloc.project.runs.planning import make_plan
from tabloc.project.terms import list_terms
from tabloc.store import schema
from tabloc.store.calls import totals
from tabloc.store.storage import ScratchStorage
from testkit.providers import translated
from tests.support import downloads, rows, states


@pytest.mark.parametrize("imported", [False, True])
@pytest.mark.parametrize("version", range(1, len(schema.MIGRATIONS) + 1))
async def test_each_version_opens_whole(tmp_path, version, imported):
    path = tmp_path / "old.tabloc"
    with closing(sqlite3.connect(path)) as connection:
        dump = Path(__file__).with_name("versions") / f"{version}.sql"
        connection.executescript(dump.read_text(encoding="utf-8"))
    storage = ScratchStorage(await unpack(path.read_bytes())) if imported else FileStorage(path)
    project = await Project.open(storage)

    files = await downloads(project)
    german = json.loads(files["de.json"])
    assert (german["cart"], german["pay"]) == ("In den Korb", "Jetzt zahlen")
    assert german["hello"].endswith("HELLO, <b>{name}</b>")
    assert files["guide.de.md"] == f"# {translated('Read this', 'de', 'm')}\n"
    found = await states(project)
    assert [found[key] for key in ("cart", "files", "pay")] == ["human", "machine", "review"]
    assert (await make_plan(project)).to_fill == 0
    assert [term.target for term in await list_terms(project)] == ["Korb"]
    assert b"Danke sehr." in await export_tmx(project)
    history = project.store.history((await rows(project))["pay"].id, "de")
    assert [entry.origin.maker for entry in history] == ["person", "machine"]
    assert totals(project.database).results == 5
    assert schema.stored_version(project.database.connection) == len(schema.MIGRATIONS)
    await project.close()
