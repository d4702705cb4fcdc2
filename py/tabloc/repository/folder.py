"""What the engine needs of a folder. Paths are relative to it, and use `/`."""

import re
from typing import NamedTuple, Protocol

from tabloc.errors import FormatError
from tabloc.formats.sizes import MAX_FILE_BYTES

CONFIG = "tabloc.toml"
LOCK = "tabloc.lock"
MAX_LOCK_BYTES = 1000 * 1024 * 1024

_UNSAFE = re.compile(r"[\x00-\x1f\\]|^[A-Za-z]:|(^|/)(\.{0,2}|\.git[. ]*|git~1)(/|$)", re.I)


class FolderEntry(NamedTuple):
    name: str
    is_folder: bool


class FileChange(NamedTuple):
    path: str
    before: bytes | None
    after: bytes


class ReadableFolder(Protocol):
    """Each method raises `FormatError` for a path that it cannot, or must not, reach."""

    async def entries(self, path: str) -> list[FolderEntry]:
        """Empty if there is no such folder. The top one is ""."""

    async def read(self, path: str) -> bytes | None:
        """None if there is no such file."""


class Folder(ReadableFolder, Protocol):
    async def write(self, path: str, data: bytes) -> None:
        """Replace the file whole, making its folders if need be."""


class ChangedOnDiskError(FormatError):
    def __init__(self, path: str) -> None:
        super().__init__("it has changed since it was read, so it was not overwritten", path=path)


def size_limit(path: str) -> int:
    """The lock covers every file, so it may be far larger than any one of them."""
    return MAX_LOCK_BYTES if path == LOCK else MAX_FILE_BYTES


def is_inside(path: str) -> bool:
    return not _UNSAFE.search(path)


def inside(path: str) -> str:
    if not is_inside(path):
        raise FormatError("a path must stay inside the repository, and out of .git", path=path)
    return path


def joined(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder else name


def as_text(data: bytes, path: str) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise FormatError("it must be saved as UTF-8", line, path) from None
