"""The zip archive that holds a document's parts."""

import posixpath
import zlib
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from io import BytesIO
from urllib.parse import unquote
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from tabloc.errors import FormatError
from tabloc.formats.base import MAX_UNPACKED_BYTES
from tabloc.formats.xml import XmlFile

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_MEDIA_TYPE = "mimetype"
"""OpenDocument wants this part first and uncompressed."""


@contextmanager
def _refusing_damage(kind: str) -> Iterator[None]:
    try:
        yield
    except (BadZipFile, zlib.error, EOFError, ValueError, RuntimeError) as error:
        raise FormatError(f"this is not {kind}, or it is damaged: {error}") from None


class Package:
    def __init__(self, data: bytes, kind: str = "an Office document") -> None:
        self._kind = kind
        if data.startswith(_COMPOUND_FILE):
            raise FormatError(
                "this document has a password or is in the old .doc, .ppt or .xls format; "
                "save it as .docx, .pptx or .xlsx without a password"
            )
        with _refusing_damage(self._kind):
            self._archive = ZipFile(BytesIO(data))
        members = self._archive.infolist()
        self.unpacked_size = sum(member.file_size for member in members)
        if self.unpacked_size > MAX_UNPACKED_BYTES:
            limit = MAX_UNPACKED_BYTES >> 20
            raise FormatError(f"the document unpacks to more than the limit of {limit} MB")
        if any(member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for member in members):
            raise FormatError("the document is compressed in a way that Office does not use")
        self._members = {_folded(member.filename): member for member in members}
        if len(self._members) < len(members):
            raise FormatError("the document is damaged: two of its parts have the same name")

    def __contains__(self, name: str) -> bool:
        return name in self._members

    @staticmethod
    def name_of(path: str) -> str:
        return _folded(path)

    def data_of(self, name: str) -> bytes:
        return self._unpacked(self._members[name])

    def xml(self, name: str) -> XmlFile:
        data = self.data_of(name)
        try:
            return XmlFile(data)
        except FormatError as error:
            raise FormatError(f"in {name}, {error.cause}", error.line) from None

    def names(self) -> dict[str, str]:
        """Of all its parts, each with the archive's own spelling."""
        return {name: member.filename for name, member in self._members.items()}

    def read(self, name: str) -> bytes:
        return self._unpacked(self._members[name])

    def related(self, name: str) -> dict[str, str]:
        """The parts that one refers to, each with its type. "" names the package itself."""
        return {part: kind for _, part, kind in self._relationships(name)}

    def related_by_id(self, name: str) -> dict[str, str]:
        return {key: part for key, part, _ in self._relationships(name)}

    def _relationships(self, name: str) -> Iterator[tuple[str, str, str]]:
        folder, file = posixpath.split(name)
        listing = posixpath.join(folder, "_rels", f"{file}.rels")
        if listing not in self._members:
            return
        for relationship in self.xml(listing).root.children:
            target = posixpath.join("/", folder, relationship.attributes.get("Target", ""))
            part = _folded(posixpath.normpath(target))
            if part in self._members:
                kind = relationship.attributes.get("Type", "").rpartition("/")[2]
                yield relationship.attributes.get("Id", ""), part, kind

    def repacked(self, replaced: Mapping[str, bytes], dropped: Collection[str] = ()) -> bytes:
        """Members keep their order, names and dates, so equal input gives equal bytes."""
        packed = BytesIO()
        with _refusing_damage(self._kind), ZipFile(packed, "w") as archive:
            archive.comment = self._archive.comment
            for name, member in sorted(self._members.items(), key=lambda m: m[0] != _MEDIA_TYPE):
                if name in dropped:
                    continue
                entry = copy(member)
                if name == _MEDIA_TYPE:
                    entry.compress_type, entry.extra = ZIP_STORED, b""
                archive.writestr(entry, replaced.get(name) or self._unpacked(member))
        return packed.getvalue()

    def _unpacked(self, member: ZipInfo) -> bytes:
        # Asking for the stated size stops a member that lies about it from filling the memory.
        with _refusing_damage(self._kind), self._archive.open(member) as stream:
            return stream.read(member.file_size)


def _folded(name: str) -> str:
    return unquote(name).replace("\\", "/").lstrip("/").lower()
