"""How a command opens the repository that it is run in."""

import gc
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path

from tabloc.errors import TablocError
from tabloc.hosts.cli import consent
from tabloc.hosts.cli.terminal import complain, warn
from tabloc.hosts.native.folder import DiskFolder
from tabloc.hosts.native.storage import STORE_FOLDER, FileStorage, scratch_copy
from tabloc.project.checking import paused
from tabloc.project.configuring import configure
from tabloc.project.project import Project
from tabloc.project.repository.config import Config, read_config
from tabloc.project.repository.folder import CONFIG
from tabloc.project.repository.reading import Reading, read_repository
from tabloc.project.repository.writing import Update, prepare, write_update
from tabloc.providers.base import Provider
from tabloc.store.storage import ScratchStorage, Storage

NO_CONFIG = f"There is no {CONFIG} here or above. Run `tabloc init`"


def find_root() -> Path | None:
    """The nearest folder that has a config, looking no higher than the top of a git checkout."""
    for folder in (Path.cwd(), *Path.cwd().parents):
        if (folder / CONFIG).exists():
            return folder
        if (folder / ".git").exists():
            break
    return None


async def load_config(root: Path) -> Config:
    return read_config(await DiskFolder(root).read(CONFIG) or b"")


@asynccontextmanager
async def project_at(
    root: Path, store: Path | None = None, *, scratch: bool = False, stateless: bool = False
) -> AsyncIterator[Project]:
    # A job makes millions of long-lived objects and few cycles; collecting often only slows it.
    gc.set_threshold(200_000, 20, 20)
    storage: Storage = ScratchStorage()
    if not stateless:
        path = store or _default_store(root)
        storage = scratch_copy(path) if scratch else FileStorage(path)
    project = await Project.open(storage)
    try:
        yield project
    finally:
        await project.close()


def _default_store(root: Path) -> Path:
    """A repository could commit any of these as a link to a file of the user's."""
    folder = root / STORE_FOLDER
    if (root / CONFIG).exists():
        for path in (folder, *(folder.iterdir() if folder.is_dir() else ())):
            if path.is_symlink():
                raise TablocError(f"{path} is a link. Remove it, or name a database with --store.")
    return folder / "store.db"


@dataclass(slots=True)
class Repository:
    root: Path
    config: Config
    project: Project
    reading: Reading

    @classmethod
    async def read(
        cls, project: Project, root: Path, config: Config, *, prune: bool = False
    ) -> "Repository":
        """The project has the config's settings already. Prints the notices and errors."""
        reading = await read_repository(project, DiskFolder(root), config, prune=prune)
        for notice in reading.notices:
            warn(notice)
        for error in reading.errors:
            complain(str(error))
        return cls(root, config, project, reading)

    def key(self, provider: Provider) -> str:
        if consent.needs_consent(provider):
            consent.get_consent(provider)
        return consent.environment_key(provider)

    async def write(
        self,
        *,
        prune: bool = False,
        only: Collection[tuple[str, str]] | None = None,
        reread: bool = True,
    ) -> Update:
        """`reread` takes in the edits that were made on disk while a run went on."""
        folder, reading = DiskFolder(self.root), self.reading
        if reread:
            reading = await read_repository(self.project, folder, self.config, prune=prune)
        update = await prepare(self.project, reading, prune=prune, only=only)
        await write_update(self.project, folder, update)
        known = {str(error) for error in self.reading.errors}
        for error in (*reading.errors, *update.errors):
            if str(error) not in known:
                self.reading.errors.append(error)
                complain(str(error))
        return update


def settings_of(config: Config) -> dict[str, object]:
    """A project that is confidential stays so, whatever the config says."""
    return {n: value for n, value in config.settings().items() if value or n != "local_only"}


@asynccontextmanager
async def opened(
    store: Path | None = None,
    *,
    scratch: bool = False,
    stateless: bool = False,
    checks: bool = True,
) -> AsyncIterator[Repository]:
    """`stateless` is the files and the lock alone; `scratch` changes only a copy of the store."""
    root = find_root()
    if root is None:
        raise TablocError(f"{NO_CONFIG} first.")
    config = await load_config(root)
    async with project_at(root, store, scratch=scratch, stateless=stateless) as project:
        await configure(project, **settings_of(config))
        with nullcontext() if checks else paused(project):
            yield await Repository.read(project, root, config)
