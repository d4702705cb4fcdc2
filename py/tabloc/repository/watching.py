"""A folder that notes what was seen in it, so that it can tell later whether that still holds."""

from collections.abc import Mapping
from hashlib import sha256

from tabloc.errors import FormatError
from tabloc.repository.folder import Folder, FolderEntry

_LISTING = "/"
"""Ends the name of a folder that was listed. No file's path ends so."""
_CHANGED = "changed meanwhile"


def digest(data: bytes | None) -> str:
    return "" if data is None else sha256(data).hexdigest()


def digest_of(*values: object) -> str:
    """Of values whose `repr` says all about them."""
    return digest(ascii(values).encode())


class WatchedFolder:
    def __init__(self, folder: Folder) -> None:
        self.inner = folder
        self.seen: dict[str, str] = {}
        """By path, a digest of each file or listing. Absence and failure count too."""

    async def entries(self, path: str) -> list[FolderEntry]:
        try:
            entries = await self.inner.entries(path)
        except FormatError as error:
            self._note(path + _LISTING, str(error))
            raise
        self._note(path + _LISTING, digest_of(sorted(entries)))
        return entries

    async def read(self, path: str) -> bytes | None:
        try:
            data = await self.inner.read(path)
        except FormatError as error:
            self._note(path, str(error))
            raise
        self._note(path, digest(data))
        return data

    async def write(self, path: str, data: bytes) -> None:
        self.seen[path] = _CHANGED
        await self.inner.write(path, data)

    def _note(self, path: str, found: str) -> None:
        if self.seen.setdefault(path, found) != found:
            self.seen[path] = _CHANGED

    @property
    def has_changed(self) -> bool:
        """Whether something was written, or differed from one look to the next."""
        return _CHANGED in self.seen.values()


async def is_as_seen(folder: Folder, seen: Mapping[str, str]) -> bool:
    """Reads it all again: a time stamp says nothing of content."""
    now = WatchedFolder(folder)
    for path, before in seen.items():
        try:
            if path.endswith(_LISTING):
                await now.entries(path.removesuffix(_LISTING))
            else:
                await now.read(path)
        except FormatError:
            pass  # It is noted.
        if now.seen.get(path) != before:
            return False
    return True
