"""Word documents."""

from tabloc.formats.base import Document, ReadOptions
from tabloc.formats.docx.document import WordDocument


def read(data: bytes, options: ReadOptions) -> Document:
    return WordDocument(data, options)
