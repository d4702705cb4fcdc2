"""XLIFF 1.2 and 2.x, and the packages that agencies send it in. Each segment is a block."""

from tabloc.formats.base import Document, ReadOptions
from tabloc.formats.xliff.document import XliffDocument


def read(data: bytes, options: ReadOptions) -> Document:
    extension = options.path.rpartition(".")[2].lower()
    if extension in ("sdlppx", "sdlrpx"):
        from tabloc.formats.xliff.trados_package import TradosPackage  # Zips are slow to import.

        return TradosPackage(data, options)
    if extension == "mqxlz":
        from tabloc.formats.xliff.memoq_package import MemoqPackage

        return MemoqPackage(data, options)
    return XliffDocument(data, options)
