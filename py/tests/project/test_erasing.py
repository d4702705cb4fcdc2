"""Judged by the bytes: of the exported file, and of the database on disk."""

import sqlite3
import zlib
from contextlib import aclosing, closing

import pytest

from tabloc.hosts.native.storage import FileStorage
from tabloc.hosts.native.transport import HttpxTransport
from tabloc.project.configuring import configure
from tabloc.project.erasing import erase_removed
from tabloc.project.exporting.portable import pack, unpack
from tabloc.project.importing.adding import remove_file
from tabloc.project.project import Project
from tabloc.project.quality.reviewing import ReviewProgress, ReviewRequest, Whose, review
from tabloc.project.runs.running import Access, run
from tabloc.project.runs.selection import Selection
from tabloc.providers.base import ProviderSettings
from tabloc.store.calls import totals
from tabloc.store.erasure import TEXT_COLUMNS
from tabloc.store.storage import ScratchStorage
from tests.support import add, downloads, edit

SHARED = "Save <b>all</b> of the changes for {name}"
KEPT = {
    "shared": SHARED,
    "short": "Pay now",
    "count": "{n, plural, one {# file is ready} other {# files are ready}}",
    "alike": "Close the window",
}
SECRET = {
    "shared": SHARED,
    "zebra_key": "Pay now",
    "plan": "We buy the zebra company on {day}",
    "same": "Close the window",
}


def findable(data):
    with closing(sqlite3.connect(":memory:")) as database:
        database.deserialize(data)
        packed = database.execute("SELECT data FROM contents UNION SELECT data FROM ledgers")
        return b"zebra" in (data + b"".join(zlib.decompress(one) for (one,) in packed)).lower()


@pytest.fixture
async def work(server):
    async with aclosing(HttpxTransport()) as transport:

        async def translate_and_review(project):
            await run(project, Access(transport))
            access = dict.fromkeys(("de", "pl"), Access(transport))
            request = ReviewRequest(Selection(["de", "pl"]), Whose("all"))
            await review(project, access, request, ReviewProgress())

        yield translate_and_review


@pytest.fixture
async def project(tmp_path, server):
    project = await Project.open(FileStorage(tmp_path / "store.db"))
    provider = ProviderSettings("ollama", "m", server.base_url())
    await configure(project, provider=provider, locales=("de", "pl"))
    yield project
    await project.close()


async def test_a_removed_source_is_gone_and_shared_results_stay(project, work, server, tmp_path):
    await add(project, {"app/en.json": KEPT, "deal/en.json": SECRET})
    await work(project)
    await edit(project, "same", "Das Zebra schließen")
    await add(project, {"deal/en.json": SECRET | {"plan": "We sell the zebra instead"}})
    await work(project)
    await downloads(project)
    await remove_file(project, project.files.at("deal/en.json").id)
    before = totals(project.database)

    assert findable(await pack(project, with_removed=True))
    exported = await pack(project)
    assert not findable(exported)
    assert findable((tmp_path / "store.db").read_bytes())
    await erase_removed(project)
    assert not findable((tmp_path / "store.db").read_bytes())
    assert totals(project.database) == before

    server.reset()
    for one in (project, await Project.open(ScratchStorage(await unpack(exported)))):
        async with one.reading():
            kept = one.files.at("app/en.json").id
        await remove_file(one, kept)
        await add(one, {"app/en.json": KEPT})
        await work(one)
    assert not server.calls


async def test_a_removed_translation_leaves_the_history_and_the_reviews(project, work):
    await add(project, {"en.json": KEPT, "de.json": {"short": "Das Zebra bezahlen"}})
    await work(project)
    await downloads(project)
    assert findable(await pack(project))
    await remove_file(project, project.files.at("de.json").id)
    assert not findable(await pack(project))


async def test_every_column_that_refers_to_a_text_is_known(project):
    async with project.reading():
        columns = project.database.connection.execute(
            "SELECT m.name, c.name FROM sqlite_master m, pragma_table_info(m.name) c"
            " WHERE c.type = 'INTEGER' AND c.name IN ('text', 'context', 'alternative')"
        )
        assert set(columns) == {(t, c) for t, own in TEXT_COLUMNS.items() for c in own}
