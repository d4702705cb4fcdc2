"""The TMX files that a config names."""

from tabloc.errors import FormatError
from tabloc.project.memory import follow_files
from tabloc.project.project import Project
from tabloc.repository.config import Config
from tabloc.repository.folder import CONFIG, Folder


async def take_memories(project: Project, folder: Folder, config: Config) -> None:
    files = {}
    for path in config.memory:
        if (data := await folder.read(path)) is None:
            cause = f"there is no such file; correct the memory's path in {CONFIG}"
            raise FormatError(cause, path=path)
        files[path] = data
    await follow_files(project, CONFIG, files)
