"""gettext PO and POT."""

from tabloc.formats.base import Document, ReadOptions
from tabloc.formats.po.document import PoDocument


def read(data: bytes, options: ReadOptions) -> Document:
    return PoDocument(data, options)
