"""One phase of a project in a process of its own. Prints its seconds and megabytes."""

import asyncio
import json
import multiprocessing
import resource
import sys
import time
from contextlib import aclosing
from pathlib import Path

from tabloc.hosts.native.storage import FileStorage
from tabloc.hosts.native.transport import HttpxTransport
from tabloc.project.configuring import configure
from tabloc.project.exporting.files import export_files
from tabloc.project.importing.adding import Incoming, add_files
from tabloc.project.project import Project
from tabloc.project.runs.running import Access, run
from tabloc.providers.base import ProviderSettings

LOCALES = ("de", "fr", "es", "it", "pl")


async def _import(project, folder, url, transport):
    await configure(project, locales=LOCALES, provider=ProviderSettings("openai", "m", url))
    await add_files(project, [Incoming("en.json", (folder / "en.json").read_bytes())])


async def _run(project, folder, url, transport):
    progress = await run(project, Access(transport, key="key"))
    assert progress.tally.translated.total() == progress.total


async def _check(project, folder, url, transport):
    async with project.writing():
        assert project.database.setting("checked")
        project.database.set_setting("checked", {})


async def _export(project, folder, url, transport):
    exports = await export_files(project)
    assert [export.summary for export in exports] == [""] * len(LOCALES)


async def _office(project, folder, url, transport):
    """The whole job, from adding a file to its translation's bytes."""
    (path,) = folder.glob("office.*")
    await configure(project, locales=("de",), provider=ProviderSettings("pseudo"))
    await add_files(project, [Incoming(path.name, path.read_bytes())])
    await run(project, Access())
    (export,) = await export_files(project)
    assert export.data != path.read_bytes()


PHASES = {"import": _import, "run": _run, "check": _check, "export": _export}


def _peak_megabytes():
    unit = 1e6 if sys.platform == "darwin" else 1e3
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit


async def main(phase, folder, url):
    async with aclosing(HttpxTransport()) as transport:
        before, started = _peak_megabytes(), time.perf_counter()
        project = await Project.open(FileStorage(Path(folder, "store.db")))
        await {**PHASES, "office": _office}[phase](project, Path(folder), url, transport)
        await project.close()
        print(json.dumps([time.perf_counter() - started, _peak_megabytes() - before]))


if __name__ == "__main__":
    # A new program starts with its parent's peak memory, but a fork counts afresh.
    fork = multiprocessing.get_context("fork").Process(
        target=lambda: asyncio.run(main(*sys.argv[1:]))
    )
    fork.start()
    fork.join()
    sys.exit(fork.exitcode)
