"""A file's keys and values with their offsets, and the changes that can be asked of it."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from tabloc.formats.text import Splice, TextFile, spliced

Key: TypeAlias = str | int
Path: TypeAlias = tuple[Key, ...]


class Node:
    """A member of a map or list, or the root. It runs from `head`; its value, from `start`."""

    raw = ""
    """The spelling of a scalar that is not a string."""
    comment = ""
    is_list = False
    children: "dict[Key, Node] | None" = None
    """What a program finds in a map or list: of a repeated key, the last."""
    members: "Sequence[Node]" = ()
    """What is written in a map or list, in order."""
    alias: "Node | None" = None
    """Where its value is really written, if that is elsewhere."""
    is_shared = False
    """Some alias stands for it."""
    inherited = False
    """Merged in from another map, so that not even its key is written here."""
    pinned = False
    """Taking it out would change or break other entries."""

    def __init__(self, key: Key, head: int, start: int, end: int, text: str | None = None) -> None:
        self.key = key
        self.head = head
        self.start = start
        self.end = end
        self.text = text
        """Its value, if that is a string."""

    @property
    def is_map(self) -> bool:
        return self.children is not None and not self.is_list

    @property
    def is_blank(self) -> bool:
        """Holds nothing that anyone could miss."""
        return not (self.text or self.children) and self.raw.lower() in ("", "null", "~")

    def get(self, key: Key) -> "Node | None":
        return self.children.get(key) if self.children else None

    def text_at(self, key: Key) -> str:
        child = self.get(key)
        return (child and child.text) or ""


Value: TypeAlias = "str | Node | dict[Key, Value] | list[Value]"
"""Something to write. A node, of any file in the same format, stands for a copy of its value."""


def opened(value: Value) -> Value:
    """Of nodes, only a scalar that is not a string stays one."""
    if not isinstance(value, Node):
        return value
    if value.children is None:
        return value if value.text is None else value.text
    return list(value.children.values()) if value.is_list else dict(value.children)


Members: TypeAlias = list[tuple[Key, Value]]


@dataclass(slots=True)
class MemberChanges:
    """To the members of one map or list."""

    first: Members = field(default_factory=list)
    before: defaultdict[Node, Members] = field(default_factory=lambda: defaultdict(list))
    after: defaultdict[Node, Members] = field(default_factory=lambda: defaultdict(list))
    removed: set[Key] = field(default_factory=set)

    def add(self, neighbour: Node | None, key: Key, value: Value) -> None:
        (self.after[neighbour] if neighbour else self.first).append((key, value))


class Editor(ABC):
    """Collects changes to one file, and makes them as splices in that file's style."""

    def __init__(self) -> None:
        self.splices: list[Splice] = []
        self.changes: defaultdict[Node, MemberChanges] = defaultdict(MemberChanges)

    @abstractmethod
    def replace(self, node: Node, value: Value) -> None: ...

    @abstractmethod
    def rename(self, node: Node, key: str) -> None: ...

    @abstractmethod
    def reorder(self, container: Node, items: Sequence[int | Node]) -> None:
        """Make a list of its own items, by index, and of copies of nodes."""

    @abstractmethod
    def _rearrange(self, container: Node, changes: MemberChanges) -> None: ...

    def _apply(self, text: str) -> str:
        # Inner containers go first, because theirs may be insertions at the same offset.
        for container in sorted(self.changes, key=lambda node: -node.start):
            self._rearrange(container, self.changes[container])
        return spliced(text, self.splices)

    @abstractmethod
    def result(self) -> str: ...


@dataclass(slots=True)
class Tree:
    file: TextFile
    root: Node
    notices: list[str] = field(default_factory=list)


def repeated_keys_notice(keys: list[Key]) -> list[str]:
    if not keys:
        return []
    names = ", ".join(map(repr, list(dict.fromkeys(keys))[:5]))
    return [f"Some keys are repeated, and only the last of each is read: {names}."]
