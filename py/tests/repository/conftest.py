from dataclasses import replace

import pytest

from tabloc.hosts.native.folder import DiskFolder
from tabloc.project.configuring import configure
from tabloc.project.project import Project
from tabloc.project.runs.running import run
from tabloc.project.runs.selection import Selection
from tabloc.repository.discovery import discover
from tabloc.repository.reading import read_repository
from tabloc.repository.status import status_of
from tabloc.repository.writing import prepare, write_update
from tabloc.store.storage import ScratchStorage
from testkit.repository.checkout import Checkout


class Repo(Checkout):
    """A folder, and a project that keeps it translated into German."""

    def __init__(self, root, project, server, access):
        super().__init__(root)
        self.folder = DiskFolder(root)
        self.project, self.server, self.access = project, server, access
        self.config = None

    async def start(self, files):
        self.write(files)
        found = (await discover(self.folder)).config
        self.config = replace(found, locales=("de",), provider=self.project.settings.provider)
        return await self.update()

    async def forget(self):
        """As in a fresh clone."""
        self.project = await Project.open(ScratchStorage())

    async def look(self, prune=False):
        await configure(self.project, **self.config.settings())
        self.reading = await read_repository(self.project, self.folder, self.config, prune=prune)
        return self.reading

    async def update(self, prune=False):
        """Returns the texts that the provider was sent."""
        reading = await self.look(prune)
        assert reading.errors == []
        self.server.reset()
        await run(self.project, self.access, Selection(pairs=reading.pairs))
        update = await prepare(self.project, reading, prune=prune)
        self.written = await write_update(self.project, self.folder, update)
        assert update.errors == []
        return sorted(self.server.texts)

    async def undone(self):
        project = await Project.open(ScratchStorage())
        await configure(project, **self.config.settings())
        status = status_of(await read_repository(project, self.folder, self.config))
        return {text.key: text.state for text in status.undone}

    def stored(self, key):
        """The row and German target of the block with this id."""
        blocks = self.project.blocks
        entries = [e for s in self.project.files.sources() for e in blocks.of_file(s.id)]
        (row,) = [entry.row for entry in entries if entry.block.id == key]
        return row, self.project.store.targets_at("de", [row]).get(row)


@pytest.fixture
def repo(tmp_path, project, server, access):
    return Repo(tmp_path, project, server, access)


@pytest.fixture(params=["with the database", "in a fresh clone"])
def next_week(request, repo):
    async def begin():
        if request.param == "in a fresh clone":
            await repo.forget()

    return begin
