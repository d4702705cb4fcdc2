"""The files that a command works on, a repository's or loose ones: reading and writing them."""

from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from tabloc.errors import TablocError
from tabloc.hosts.cli import consent
from tabloc.hosts.cli.opening import NO_CONFIG, find_root, load_config, project_at, settings_of
from tabloc.hosts.cli.terminal import complain, warn
from tabloc.hosts.native.folder import DiskFolder
from tabloc.project.configuring import configure
from tabloc.project.project import Project
from tabloc.providers.base import Provider
from tabloc.repository.folder import Folder
from tabloc.repository.reading import Reading, read_repository
from tabloc.repository.watching import WatchedFolder, is_as_seen
from tabloc.repository.writing import Update, prepare, write_update


@dataclass(slots=True)
class WorkingFiles:
    project: Project
    folder: Folder
    reader: Callable[[], Awaitable[Reading]]
    reading: Reading

    @classmethod
    async def read(
        cls, project: Project, folder: Folder, reader: Callable[[], Awaitable[Reading]]
    ) -> "WorkingFiles":
        """Prints the notices and errors."""
        reading = await reader()
        # The store may also hold files of other commands, which are not for this provider.
        read = {one.source.record.path for one in reading.translations}
        project.hint_paths = read | {source for source, _ in reading.spared}
        for notice in reading.notices:
            warn(notice)
        for error in reading.errors:
            complain(str(error))
        return cls(project, folder, reader, reading)

    def key(self, provider: Provider, locales: Sequence[str] = ()) -> str:
        variable = consent.key_variable(self.project.settings, provider, next(iter(locales), ""))
        if consent.needs_consent(provider, variable):
            consent.get_consent(provider, variable)
        key = consent.environment_key(provider, variable)
        consent.agree_to_exposure(provider, key)
        return key

    async def write(
        self,
        *,
        prune: bool = False,
        only: Collection[tuple[str, str]] | None = None,
        reread: bool = True,
        even_if_empty: bool = False,
        settle: Callable[[Reading], Awaitable[None]] | None = None,
    ) -> Update:
        """`reread` takes in the edits that were made on disk while a run went on."""
        if reread and isinstance(self.folder, WatchedFolder):
            reread = not await is_as_seen(self.folder.inner, self.folder.seen)
        reading = await self.reader() if reread else self.reading
        if settle:
            await settle(reading)
        update = await prepare(
            self.project, reading, prune=prune, only=only, even_if_empty=even_if_empty
        )
        await write_update(self.project, self.folder, update)
        known = {str(error) for error in self.reading.errors}
        for error in (*reading.errors, *update.errors):
            if str(error) not in known:
                self.reading.errors.append(error)
                complain(str(error))
        return update


def required_root() -> Path:
    if root := find_root():
        return root
    raise TablocError(f"{NO_CONFIG} first.")


@asynccontextmanager
async def opened() -> AsyncIterator[WorkingFiles]:
    root = required_root()
    config, folder = await load_config(root), DiskFolder(root)
    async with project_at(root) as project:
        await configure(project, **settings_of(config))
        yield await WorkingFiles.read(
            project, folder, partial(read_repository, project, folder, config)
        )
