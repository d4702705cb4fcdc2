"""CSV and TSV."""

from tabloc.formats.base import Document, ReadOptions
from tabloc.formats.csv.document import TableDocument


def read(data: bytes, options: ReadOptions) -> Document:
    return TableDocument(data, options)
