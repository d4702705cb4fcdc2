"""Project Fluent's `.ftl`."""

from tabloc.formats.base import Document, ReadOptions
from tabloc.formats.fluent.document import FluentDocument


def read(data: bytes, options: ReadOptions) -> Document:
    return FluentDocument(data, options)
