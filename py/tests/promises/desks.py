"""The three ways in which files reach a project and leave it."""

from pathlib import Path

from tabloc.hosts.cli.file_choices import FileChoices
from tabloc.hosts.cli.loose_files import LooseFiles
from tabloc.project.exporting.files import export_files
from tabloc.repository.config import Config, FileRule
from tabloc.repository.reading import read_repository
from tabloc.repository.writing import prepare, write_update
from tests.support import add


class Downloads:
    """Files are dropped on the page, and downloaded from it."""

    keeps_files = False

    def __init__(self, kind):
        self.kind = kind
        self.files = {}

    async def take(self, project, path):
        await add(project, {path: self.files[path]})

    async def export(self, project, prune=False):
        exports = await export_files(project, prune=prune)
        self.files |= {export.path: export.data.decode() for export in exports}


class Crash(BaseException):
    pass


class Checkout:
    """A folder with a lock file, which is read before and written after each job."""

    keeps_files = True

    def __init__(self, kind):
        self.kind = kind
        self.files = {}
        self.writes_before_crash = None

    async def take(self, project, path=None):
        settings = project.settings
        rule = FileRule(self.kind.path("en"), self.kind.path("{locale}"))
        config = Config((rule,), locales=settings.locales, provider=settings.provider)
        reading = await read_repository(project, self, config)
        assert not reading.errors
        return reading

    async def export(self, project, prune=False):
        update = await prepare(project, await self.take(project), prune=prune)
        await write_update(project, self, update)
        assert not update.errors

    async def entries(self, path):
        return []

    async def read(self, path):
        return self.files[path].encode() if path in self.files else None

    async def write(self, path, data):
        self.files[path] = data.decode()
        if self.writes_before_crash is not None:
            self.writes_before_crash -= 1
            if not self.writes_before_crash:
                raise Crash


class NamedFiles(Checkout):
    """Files that are named on the command line. The database is their ledger."""

    async def take(self, project, path=None):
        loose = LooseFiles(project, Path("nowhere"), FileChoices())
        loose.folder = self
        reading = await loose.read([Path("nowhere", self.kind.path("en"))])
        assert not reading.errors
        return reading
