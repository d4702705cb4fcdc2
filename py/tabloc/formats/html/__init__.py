"""HTML pages, fragments and templates."""

from tabloc.formats.base import Document, ReadOptions
from tabloc.formats.html.page import Page


def read(data: bytes, options: ReadOptions) -> Document:
    return Page(data, options)
