"""A text's result or failure, and the journal key that it is saved under."""

import json
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from tabloc.model.targets import Review
from tabloc.providers.base import Item, Provider
from tabloc.store.journal import Ask, Channel


class Result(NamedTuple):
    text: str
    review: Review | None = None
    reused: bool = False
    """Served from the journal, at no cost."""


class Failure(NamedTuple):
    cause: str
    attempted: bool = True
    """False if the run stopped before this text had its turn."""
    answer: str = ""
    """What the provider said, if the gate refused it."""


Answer: TypeAlias = Result | Failure

Vet: TypeAlias = Callable[[int, str], str | None]
"""Why the gate refuses this answer to an order's item of this index, or None."""


def channel_of(provider: Provider, source_locale: str, target_locale: str) -> Channel:
    recipe = json.dumps(provider.recipe(), sort_keys=True)
    return Channel(provider.id, source_locale, target_locale, recipe)


def as_sent(provider: Provider, item: Item) -> Item:
    """The item without what this provider is never told.

    The rules for its codes stay, because they decide which answers are valid.
    """
    if provider.reads_context:
        return item
    return Item(
        item.text,
        optional=item.optional,
        ordered=item.ordered,
        sample=item.sample,
        hints=item.hints,
    )


def ask_of(item: Item) -> Ask:
    recipe = item[1:-1]  # Without the hints.
    if not any(recipe):
        return Ask(item.text)
    told = {name: value for name, value in zip(Item._fields[1:-1], recipe, strict=True) if value}
    return Ask(item.text, json.dumps(told, ensure_ascii=False, separators=(",", ":")))
