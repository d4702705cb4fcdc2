"""The kinds of request that a language model takes. `providers/opinions.py` has the others."""

from collections.abc import Mapping
from typing import ClassVar

from tabloc.providers import prompt
from tabloc.providers.base import Item, estimate_tokens


class Task:
    """Translation, which the other kinds extend."""

    name: ClassVar[str] = ""
    """With its version. It is part of the recipe, so kinds share neither batches nor results."""
    schema: ClassVar[Mapping[str, object]] = prompt.SCHEMA

    def rules(self, brief: str) -> str:
        """The system message, given the one that a translator gets."""
        return brief

    def read(self, entry: Mapping[str, object], item: Item) -> str | None:
        """What to save of the reply's entry for an item; None if it is no answer."""
        text = entry.get("text")
        return text if isinstance(text, str) else None

    def answer_tokens(self, item: Item) -> int:
        """How long an answer is expected to be."""
        return estimate_tokens(item.text)
