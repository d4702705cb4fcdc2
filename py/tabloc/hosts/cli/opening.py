"""How a command finds its config, and opens its store."""

import atexit
import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from tabloc.errors import TablocError
from tabloc.hosts.native.folder import DiskFolder
from tabloc.hosts.native.storage import STORE_FOLDER, FileStorage, scratch_copy
from tabloc.project.project import Project
from tabloc.repository.config import Config, read_config
from tabloc.repository.folder import CONFIG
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
    gc.set_threshold(2_000_000)
    atexit.register(gc.freeze)
    storage: Storage = ScratchStorage()
    if not stateless:
        path = store or default_store(root)
        storage = scratch_copy(path) if scratch else FileStorage(path)
    project = await Project.open(storage)
    try:
        yield project
    finally:
        await project.close()


def default_store(root: Path) -> Path:
    """A repository could commit any of these as a link to a file of the user's."""
    folder = root / STORE_FOLDER
    if (root / CONFIG).exists():
        for path in (folder, *(folder.iterdir() if folder.is_dir() else ())):
            if path.is_symlink():
                raise TablocError(f"{path} is a link. Remove it, or name a database with --store.")
    return folder / "store.db"


def settings_of(config: Config) -> dict[str, object]:
    """A project that is confidential stays so, whatever the config says."""
    return {n: value for n, value in config.settings().items() if value or n != "local_only"}
