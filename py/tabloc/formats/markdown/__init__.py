"""Markdown: CommonMark, with the extensions of GitHub and the common site generators."""

from tabloc.formats.base import Document, ReadOptions


def read(data: bytes, options: ReadOptions) -> Document:
    # Slow to import, and every repository asks `sites` about its manifests.
    from tabloc.formats.markdown.document import MarkdownDocument

    return MarkdownDocument(data, options, mdx=False)
