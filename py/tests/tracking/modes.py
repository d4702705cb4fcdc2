"""The ways in which files reach Tabloc, behind one interface, so that a scenario runs in each."""

import asyncio
import shutil
from contextlib import aclosing
from pathlib import Path

from tabloc.hosts.native.storage import FileStorage
from tabloc.hosts.native.transport import HttpxTransport
from tabloc.model.runs import spelled
from tabloc.project.configuring import configure
from tabloc.project.exporting.files import export_files
from tabloc.project.project import Project
from tabloc.project.runs.running import Access, run
from tabloc.providers.base import ProviderSettings
from testkit.providers import translated
from tests.support import add, as_bytes, rows

STORE = Path(".tabloc/store.db")


class Mode:
    """Works in the current folder. A scenario changes files there, and calls `translate`."""

    remembers = True
    """Whether a database lasts from one week to the next."""

    def __init__(self, tabloc, server):
        self.tabloc, self.server = tabloc, server

    def start(self, source, target, files, locale="de"):
        """`target` has {locale} in it. Returns what the first run sent."""
        self.source, self.pattern, self.locale = source, target, locale
        self.target = target.replace("{locale}", locale)
        self.write(files)
        self.set_up()
        return self.translate()

    def set_up(self):
        pass

    def translate(self, *, prune=False, model="m"):
        """Returns the texts that the provider was sent, sorted."""
        self.server.reset()
        self.run(prune, model)
        return sorted(self.server.texts)

    def machine(self, text, model="m"):
        return translated(text, self.locale, model)

    def write(self, files):
        for path, content in files.items():
            Path(path).parent.mkdir(parents=True, exist_ok=True)
            Path(path).write_bytes(as_bytes(content))

    def read(self, path=None):
        return Path(path or self.target).read_text(encoding="utf-8")

    def edit(self, path, old, new):
        assert old in self.read(path), f"{old!r} is not in:\n{self.read(path)}"
        self.write({path: self.read(path).replace(old, new)})

    def in_project(self, work):
        async def opened():
            project = await Project.open(FileStorage(STORE))
            try:
                return await work(project)
            finally:
                await project.close()

        return asyncio.run(opened())

    def states(self):
        """By key, or where there is none by source text."""
        found = self.in_project(lambda project: rows(project, self.locale)).values()
        return {row.block.name or spelled(row.block.source): row.state.value for row in found}

    def command(self, *arguments, prune=False, model="m"):
        provider = ("--provider", "openai", "--model", model, "--base-url", self.server.base_url())
        self.ran = self.tabloc(
            "translate", *self.files(), *provider, *arguments, *["--prune"] * prune
        )
        return self.ran

    def run(self, prune, model):
        assert self.command(prune=prune, model=model).status in (0, 1), self.ran.err


class InRepository(Mode):
    def set_up(self):
        rule = f'[[files]]\nsource = "{self.source}"\ntarget = "{self.pattern}"\n'
        self.write({"tabloc.toml": f'locales = ["{self.locale}"]\n{rule}'})
        assert self.tabloc("init").status == 0

    def files(self):
        return ()


class InFreshClones(InRepository):
    remembers = False

    def command(self, *arguments, **options):
        shutil.rmtree(STORE.parent, ignore_errors=True)
        return super().command(*arguments, **options)


class Loose(Mode):
    def files(self):
        return self.source, "--to", self.locale, "-o", self.pattern


class InTab(Mode):
    """Drops both files on the page, translates, and saves the download over the translation."""

    def run(self, prune, model):
        async def work(project):
            provider = ProviderSettings("openai", model, self.server.base_url())
            await configure(project, provider=provider, locales=(self.locale,))
            paths = filter(Path.exists, map(Path, (self.source, self.target)))
            await add(project, {path.as_posix(): path.read_bytes() for path in paths})
            async with aclosing(HttpxTransport()) as transport:
                await run(project, Access(transport, key="key"))
            (export,) = await export_files(project, prune=prune)
            if not export.problem:
                self.write({self.target: export.data})

        self.in_project(work)
