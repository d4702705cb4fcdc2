"""A zip as a folder, for a browser that cannot write in place."""

import io
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Mapping

from tabloc.errors import FormatError
from tabloc.formats.base import MAX_UNPACKED_BYTES
from tabloc.formats.sizes import check_size
from tabloc.repository.folder import CONFIG, FolderEntry, inside, is_inside, size_limit

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, ValueError)


class ZipFolder:
    """Only the files that are asked for are unpacked."""

    def __init__(self, name: str, data: bytes) -> None:
        try:
            self._archive = zipfile.ZipFile(io.BytesIO(data))
        except _DAMAGE:
            raise FormatError("this is not a zip file, or it is damaged", path=name) from None
        members = {
            path: member
            for member in self._archive.infolist()
            if is_inside(path := member.filename.replace("\\", "/").removeprefix("./"))
            and not path.startswith("__MACOSX/")
        }
        tops = {path.partition("/")[:2] for path in members}
        top, slash = tops.pop() if len(tops) == 1 and CONFIG not in members else ("", "")
        self.name = top if slash else name.removesuffix(".zip")
        self._members = {
            p.removeprefix(top + slash if slash else ""): m for p, m in members.items()
        }
        self._unpacked: set[str] = set()
        self._unpacked_bytes = 0
        self._entries: dict[str, set[FolderEntry]] = defaultdict(set)
        for path in self._members:
            is_folder = False
            while path:
                path, _, last = path.rpartition("/")
                self._entries[path].add(FolderEntry(last, is_folder))
                is_folder = True

    async def entries(self, path: str) -> list[FolderEntry]:
        return list(self._entries.get(path, ()))

    async def read(self, path: str) -> bytes | None:
        member = self._members.get(path)
        if member is None:
            return None
        check_size(path, member.file_size, size_limit(path))
        if path not in self._unpacked:
            self._unpacked.add(path)
            self._unpacked_bytes += member.file_size
        if self._unpacked_bytes > MAX_UNPACKED_BYTES:
            limit = MAX_UNPACKED_BYTES >> 20
            raise FormatError(f"the zip unpacks to over the limit of {limit} MB", path=path)
        try:
            return self._archive.read(member)
        except _DAMAGE:
            raise FormatError("it is damaged or encrypted in the zip", path=path) from None

    async def write(self, path: str, data: bytes) -> None:
        raise FormatError("a zip cannot be changed in place", path=path)


def zip_of(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, data in files.items():
            archive.writestr(inside(path), data)
    return buffer.getvalue()
