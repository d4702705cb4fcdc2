"""Markdown: CommonMark, with the extensions of GitHub and the common site generators."""

from tabloc.formats.base import Document, ReadOptions
from tabloc.formats.markdown.document import MarkdownDocument


def read(data: bytes, options: ReadOptions) -> Document:
    return MarkdownDocument(data, options, mdx=False)
