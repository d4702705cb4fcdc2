"""Telling a renamed key from a new key that happens to have the same short text."""

import re
from collections.abc import Iterable

from tabloc.memory.shapes import is_short
from tabloc.model.blocks import Block

_GROUP = re.compile(r"(?s)(.*)\x04|(\S*)\.(?=[^.\s]+$)")


def group_of(key: str) -> str:
    """What a key is filed under: its context, or the part before its last dot."""
    found = _GROUP.match(key)
    return (found[1] or found[2] or "") if found else ""


def groups_in(keys: Iterable[str]) -> set[str]:
    return set(map(group_of, keys))


def may_succeed(block: Block, old_key: str, live_groups: set[str], *, left_earlier: bool) -> bool:
    """Whether a new key is the old one, which had the same source, under another name.

    A long text means the same anywhere, but "Open" may be a state or a button. It is the same text
    only if its old key leaves as the new one comes, and not from a group that stays behind.
    """
    if block.kind or not is_short(block.source):
        return True
    old, new = group_of(old_key), group_of(block.id)
    return not left_earlier and (old == new or not (old and new) or old not in live_groups)
