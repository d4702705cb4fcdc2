"""MDX: Markdown with JSX, expressions and imports, and without indented code."""

from tabloc.formats.base import Document, ReadOptions
from tabloc.formats.markdown.document import MarkdownDocument


def read(data: bytes, options: ReadOptions) -> Document:
    return MarkdownDocument(data, options, mdx=True)
