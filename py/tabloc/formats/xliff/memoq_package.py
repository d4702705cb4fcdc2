"""`.mqxlz`: one memoQ XLIFF file, zipped with the skeleton of its original."""

from collections.abc import Mapping, Sequence

from tabloc.errors import FormatError
from tabloc.formats.base import Found, Output, ReadOptions, Written
from tabloc.formats.ooxml.package import Package
from tabloc.formats.xliff.document import XliffDocument
from tabloc.model.comments import Comment


def _opened(data: bytes) -> tuple[Package, str]:
    package = Package(data, "a memoQ package")
    names = [name for name in package.names() if name.endswith((".mqxliff", ".xlf", ".xliff"))]
    if len(names) != 1:
        raise FormatError(f"a memoQ package holds one .mqxliff file, and this has {len(names)}")
    return package, names[0]


def _unzipped(data: bytes) -> bytes:
    if not data.strip():
        return b""
    package, name = _opened(data)
    return package.read(name)


class MemoqPackage(XliffDocument):
    def __init__(self, data: bytes, options: ReadOptions) -> None:
        self._package, self._name = _opened(data)
        super().__init__(self._package.read(self._name), options)
        self.data = data

    def read_translation(self, data: bytes, locale: str) -> dict[str, Found]:
        return super().read_translation(_unzipped(data), locale)

    def write(
        self,
        locale: str,
        outputs: Mapping[str, Output],
        existing: bytes | None = None,
        *,
        prune: bool = False,
    ) -> Written:
        inner = _unzipped(existing or b"")
        data, notices, _ = super().write(locale, outputs, inner, prune=prune)
        if existing and data == inner:
            return Written(existing, notices)
        return Written(self._package.repacked({self._name: data}), notices)

    def with_comments(
        self, data: bytes, comments: Mapping[str, Sequence[Comment]], locale: str
    ) -> bytes:
        return data
