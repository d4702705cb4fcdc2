"""Whether a folder is the repository that a project was read from."""

from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath

from tabloc.errors import FormatError
from tabloc.pace import breathe
from tabloc.project.project import Project
from tabloc.repository.config import read_config
from tabloc.repository.folder import CONFIG, Folder
from tabloc.repository.layout import source_files
from tabloc.repository.state import known_sources
from tabloc.store.files import FileRecord

LIKELY = 0.5
CERTAIN = 0.8
"""Enough under another name too, though two apps from one template share texts."""
_MOST_COMPARED = 20


async def likeness(project: Project, folder: Folder) -> float:
    """The share of the project's source texts that the folder has.

    Paths say little, since many repositories have a `locales/en.json`.
    """
    async with project.reading():
        paths = known_sources(project) or []
        sample = paths[:: len(paths) // _MOST_COMPARED + 1]
        ours = [
            (record, {stored.block.hash for stored in project.blocks.of_file(record.id)})
            for record in filter(None, map(project.files.at, sample))
        ]
    theirs: set[str] = set()
    for record, _ in ours:
        theirs |= await _texts(project, folder, record)
    by_suffix = {PurePosixPath(record.path).suffix: record for record, _ in ours}
    wanted = {text for _, hashes in ours for text in hashes}
    for path in await _new_sources(folder, paths) if wanted - theirs else ():
        if like := by_suffix.get(PurePosixPath(path).suffix):  # A file may have moved.
            theirs |= await _texts(project, folder, replace(like, path=path))
    return len(wanted & theirs) / len(wanted) if wanted else 0.0


async def _texts(project: Project, folder: Folder, record: FileRecord) -> set[str]:
    await breathe()
    with suppress(FormatError):
        if data := await folder.read(record.path):
            return {block.hash for block in project.document(record, data).blocks}
    return set()


async def _new_sources(folder: Folder, known: list[str]) -> list[str]:
    if (data := await folder.read(CONFIG)) is None:
        return []
    files, _ = await source_files(folder, read_config(data))
    return sorted({file.path for file in files}.difference(known))[:_MOST_COMPARED]
