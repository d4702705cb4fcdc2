"""What prose and subtitle formats have in common."""

from collections.abc import Iterable
from typing import NamedTuple

from tabloc.formats.base import Document, Found, Shape
from tabloc.model.blocks import Block


class RepeatedWords(NamedTuple):
    """What a line of a table of contents, or a cross-reference, says of a heading."""

    heading: Block
    words: str
    agrees: bool


class KeylessDocument(Document):
    """A file without keys. Its reader ends by naming its blocks with `name_by_content`."""

    shape = Shape.KEYLESS
    falls_back = False

    def read_translation(self, data: bytes, locale: str) -> dict[str, Found]:
        """Nothing: a translation has no ids in common with this file, and position is no proof."""
        return {}

    def repeated_words(self) -> Iterable[RepeatedWords]:
        """Those that are written from their heading, whatever they say now."""
        return ()
