"""The lists of a source whose items are known by position, and their like in a translation."""

from collections.abc import Iterator

from tabloc.formats.base import Found
from tabloc.formats.keyed.dialect import Dialect
from tabloc.formats.keyed.outline import Group, Outline
from tabloc.formats.keyed.tree import Node


def lists_in(group: Group, container: Node, prefix: str = "") -> Iterator[tuple[str, Node, Node]]:
    """What each list's ids start with, the list in the source, and the one in `container`."""
    if container.alias:
        return
    if group.is_positional and container.is_list:
        yield prefix, group.node, container
    for item in group.items:
        if isinstance(item, Group):
            if not item.is_message and (inner := container.get(item.key)):
                yield from lists_in(item, inner, f"{prefix}{item.key}.")
        elif isinstance(item, Node) and item.is_list and not item.children:
            inner = container.get(item.key)
            if inner and inner.is_list and not inner.alias:
                yield f"{prefix}{item.key}.", item, inner


def item_texts(dialect: Dialect, held: Node, locale: str) -> list[dict[str, Found]]:
    """By the translation's own keys, since its items may not be where the source has them."""
    items: dict[str, dict[str, Found]] = {str(member.key): {} for member in held.members}
    for entry in Outline(held, dialect, locale).entries:
        index, dot, rest = entry.block.id.partition(".")
        items.get(index, {})[dot + rest] = Found(entry.block.source)
    return list(items.values())
