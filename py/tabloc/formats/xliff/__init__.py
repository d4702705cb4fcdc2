"""XLIFF 1.2 and 2.x, and the packages that agencies send it in. Each segment is a block."""

from tabloc.formats.base import Document, ReadOptions
from tabloc.formats.xliff.document import XliffDocument


def read(data: bytes, options: ReadOptions) -> Document:
    extension = options.path.rpartition(".")[2].lower()
    is_zip = data.startswith(b"PK")
    if extension in ("sdlppx", "sdlrpx") or (is_zip and b".sdlproj" in data):
        from tabloc.formats.xliff.trados_package import TradosPackage  # Zips are slow to import.

        return TradosPackage(data, options)
    if extension == "mqxlz" or is_zip:
        from tabloc.formats.xliff.memoq_package import MemoqPackage

        return MemoqPackage(data, options)
    return XliffDocument(data, options)
