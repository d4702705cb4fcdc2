"""What a person says about a text."""

from typing import NamedTuple


class Comment(NamedTuple):
    id: str
    """The same wherever it travels."""
    text: str
    author: str = ""
    time: int = 0
    """In seconds since 1970, or 0 if that is not known."""
    sentence: int | None = None
    """An index into `source_sentences`, or None for the whole text."""
    resolved: bool = False
    read_only: bool = False
    """The source file holds it, so it cannot be changed here."""
