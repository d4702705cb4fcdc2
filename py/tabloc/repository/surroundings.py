"""What a folder has around its pages."""

import posixpath
from contextlib import suppress

from tabloc.errors import FormatError
from tabloc.project.exporting.addresses import AddressBook
from tabloc.project.project import Project
from tabloc.project.surroundings import note_surroundings
from tabloc.repository.folder import Folder, joined
from tabloc.repository.reading import Reading


class Listings:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._names: dict[str, set[str]] = {}

    async def exists(self, path: str) -> bool:
        folder, name = posixpath.split(path)
        if folder not in self._names:
            self._names[folder] = set()
            with suppress(FormatError):
                self._names[folder] = {entry.name for entry in await self._folder.entries(folder)}
        return name in self._names[folder]

    @property
    def paths(self) -> list[str]:
        return [joined(folder, name) for folder, names in self._names.items() for name in names]


async def note_for_downloads(project: Project, folder: Folder, reading: Reading) -> None:
    """All that writing into the folder would look at."""
    listings = Listings(folder)
    book = AddressBook(project, listings.exists, ())
    async with project.reading():
        for one in reading.translations:
            await book.moves(one.source.document, one.relocation, None)
    if listings.paths:
        async with project.writing():
            note_surroundings(project, listings.paths, afresh=True)
