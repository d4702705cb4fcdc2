"""Helpers for the tests that run the engine."""

import asyncio
import json
import sqlite3

from tabloc.errors import WriterBusyError
from tabloc.project.editing.edits import save_edit
from tabloc.project.editing.rows import find_rows, load_rows
from tabloc.project.exporting.files import export_files
from tabloc.project.importing.adding import Incoming, add_files
from tabloc.store.grid import RowFilter
from tabloc.translator.throttle import RetryPolicy

QUICK = RetryPolicy(first_delay=0.002, longest_delay=0.02)


class SharedDisk:
    """Stands in for a browser's storage: each tab has a copy, and only a flush outlives it."""

    def __init__(self):
        self.saved = sqlite3.connect(":memory:")
        self.flushes = 0
        self.failure = None
        self.holder = None
        self.tabs = []

    def tab(self):
        self.tabs.append(_Tab(self))
        return self.tabs[-1]

    def crash(self):
        """A new disk with what was durable, and none of the tabs."""
        survivor = SharedDisk()
        self.saved.backup(survivor.saved)
        return survivor


class _Tab:
    def __init__(self, disk):
        self.disk = disk

    async def load(self):
        self.connection = sqlite3.connect(":memory:", isolation_level=None)
        self.disk.saved.backup(self.connection)
        return self.connection

    async def lock(self, give_up):
        if self.disk.holder and not await self.disk.holder():
            raise WriterBusyError("Another tab is running a job.")
        self.disk.holder = give_up

    async def unlock(self):
        self.disk.holder = None

    async def flush(self):
        snapshot = sqlite3.connect(":memory:")
        self.connection.backup(snapshot)
        await asyncio.sleep(0.001)
        if self.disk.failure:
            raise self.disk.failure
        self.disk.saved = snapshot
        self.disk.flushes += 1
        for tab in self.disk.tabs:
            if tab is not self:
                tab.on_change()

    def watch(self, on_change):
        self.on_change = on_change


def as_bytes(content):
    if isinstance(content, dict):
        content = json.dumps(content, indent=2, ensure_ascii=False) + "\n"
    return content.encode() if isinstance(content, str) else content


async def add(project, files):
    added = await add_files(project, [Incoming(p, as_bytes(c)) for p, c in files.items()])
    assert not added.errors
    return added


async def rows(project, locale="de"):
    """By block id."""
    ids = await find_rows(project, RowFilter(locale))
    return {row.block.id: row for row in await load_rows(project, locale, ids)}


async def states(project, locale="de"):
    return {name: row.state.value for name, row in (await rows(project, locale)).items()}


async def edit(project, block_id, text, locale="de", **options):
    row = (await rows(project, locale))[block_id]
    return await save_edit(project, locale, row.id, [(text,) if text else ()], **options)


async def downloads(project):
    return {e.path: e.data.decode() for e in await export_files(project) if not e.problem}


async def until(condition):
    async with asyncio.timeout(20):
        while not condition():
            await asyncio.sleep(0.002)
