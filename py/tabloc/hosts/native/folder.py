"""A repository's folder on disk. It refuses links that lead out of it."""

import os
from pathlib import Path

from tabloc.errors import FormatError, errors_named
from tabloc.hosts.native.disk import read_file, replace_file
from tabloc.repository.folder import FolderEntry, inside, is_inside, size_limit


class DiskFolder:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self._top = str(self.root).rstrip(os.sep) + os.sep  # Paths are slow, and files many.

    def locate(self, path: str) -> Path:
        real = os.path.realpath(self._top + inside(path))
        is_below = os.path.normcase(real).startswith(os.path.normcase(self._top))
        if not (is_below and is_inside(real[len(self._top) :].replace(os.sep, "/"))):
            raise FormatError("a link leads from it out of the repository, or into .git", path=path)
        return Path(real)

    async def entries(self, path: str) -> list[FolderEntry]:
        """A link is listed as git lists it, as a file, so no walk goes round in circles."""
        try:
            with os.scandir(self.locate(path) if path else self.root) as found:
                return [
                    FolderEntry(entry.name, entry.is_dir(follow_symlinks=False)) for entry in found
                ]
        except (FileNotFoundError, NotADirectoryError):
            return []
        except OSError as error:
            raise FormatError(error.strerror or "cannot be listed", path=path) from None

    async def read(self, path: str) -> bytes | None:
        real = self.locate(path)
        if not os.path.lexists(real):
            return None
        if not real.is_file():
            raise FormatError("it is not an ordinary file", path=path)
        with errors_named(path):
            return read_file(real, size_limit(path))

    async def write(self, path: str, data: bytes) -> None:
        with errors_named(path):
            replace_file(self.locate(path), data)
