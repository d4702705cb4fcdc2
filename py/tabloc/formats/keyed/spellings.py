"""Flat and nested keys: `"a.b"` and `a: {b}` are one key, however a translation spells it.

The source's outline is regrouped to fit the translation, which is then read and edited as usual.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import accumulate
from typing import NamedTuple

from tabloc.formats.keyed.dialect import Dialect
from tabloc.formats.keyed.holdings import Holding, holding
from tabloc.formats.keyed.outline import Group, Item, KeyedEntry
from tabloc.formats.keyed.plurals import PluralSpelling
from tabloc.formats.keyed.tree import Key, Node, Path

_MOST_PARTS = 30
_form_of = re.compile(
    r"(.+?)(?:(?:_ordinal)?_|(\.))(?:zero|one|two|few|many|other|plural|\d)", re.DOTALL
).fullmatch
# The full stops of a key that is a sentence part nothing.
_is_dotted_name = re.compile(rf"[^\s.]+(?:\.[^\s.]+){{0,{_MOST_PARTS}}}").fullmatch


class _Style(Enum):
    AS_SOURCE = auto()
    FLAT = auto()
    NESTED = auto()


class KeySpelling(NamedTuple):
    """One place where a translation has an item of its source."""

    path: Path
    item: Item
    """Under the key that it has there."""
    containers: tuple[Node, ...]
    """From the outermost."""
    held: Holding

    def remove(self, gone: dict[Node, set[Key]]) -> None:
        """Adds its members to those that go, by container. A map goes with its last member."""
        if any(node.pinned for node in self.held.nodes) or any(c.alias for c in self.containers):
            return
        keys = {node.key for node in self.held.nodes}
        for container in reversed(self.containers):
            keys |= gone.pop(container, set())
            is_needed = container is self.containers[0] or container.pinned
            if is_needed or any(member.key not in keys for member in container.members):
                gone[container] = keys
                return
            keys = {container.key}


@dataclass(slots=True)
class Fit:
    group: Group
    repeated: dict[str, list[KeySpelling]] = field(default_factory=dict)
    """By block id, the texts that are spelled in several ways. The first is the one read."""
    blocked: list[str] = field(default_factory=list)
    """The ids of texts whose key holds other keys in this translation."""


def fitted(dialect: Dialect, group: Group, container: Node, locale: str) -> Fit:
    fit = Fit(group)
    if _is_respelled(group.node, container):
        fit.group = _Fitter(dialect, container, locale, fit).regrouped(group)
    return fit


def _name(path: Path) -> str:
    return ".".join(map(str, path))


def _starts(name: str) -> list[str]:
    """`a` and `a.b`, of `a.b.c`."""
    return list(accumulate(name.split(".", _MOST_PARTS)[:-1], "{}.{}".format))


def _is_respelled(source: Node, container: Node) -> bool:
    """Whether the translation may have a key that its source has in another spelling."""
    own = source.children or {}
    stems: set[str] | None = None
    for key, node in (container.children or {}).items():
        if key not in own and any(own[s].children for s in _starts(str(key)) if s in own):
            return True
        if node.children:
            if stems is None:
                stems = {start for each in own if "." in str(each) for start in _starts(str(each))}
            if key in stems or (key in own and _is_respelled(own[key], node)):
                return True
    return False


def _rekeyed_node(node: Node, key: Key) -> Node:
    node = copy(node)
    node.key = key
    return node


def _rekeyed(item: Item, key: Key, *, dotted: bool = False) -> Item:
    if isinstance(item, Node):
        return _rekeyed_node(item, key)
    if not isinstance(item, KeyedEntry):
        return replace(item, key=key, node=_rekeyed_node(item.node, key))
    if dotted:
        forms = (item.nodes[0].children or {}).values()
        nodes = tuple(_rekeyed_node(form, f"{key}.{form.key}") for form in forms)
        return replace(item, key=key, nodes=nodes, spelling=PluralSpelling.DOTTED)
    suffixes = ((node, str(node.key).removeprefix(str(item.key))) for node in item.nodes)
    nodes = tuple(_rekeyed_node(node, f"{key}{end}" if end else key) for node, end in suffixes)
    return replace(item, key=key, nodes=nodes)


def _nodes_of(item: Item) -> tuple[Node, ...]:
    if isinstance(item, KeyedEntry):
        return item.nodes
    return (item if isinstance(item, Node) else item.node,)


def _empty_group(key: Key, *, is_list: bool = False) -> Group:
    node = Node(key, 0, 0, 0)
    node.children, node.is_list = {}, is_list
    return Group(key, node, is_positional=is_list)


class _Fitter:
    def __init__(self, dialect: Dialect, root: Node, locale: str, fit: Fit) -> None:
        self._dialect = dialect
        self._root = root
        self._locale = locale
        self._fit = fit
        self._nodes: dict[Path, Node] = {(): root}
        self._paths: dict[str, list[Path]] = defaultdict(list)
        """The translation's paths, by dotted name."""
        self._index(root, ())
        self._names: Counter[str] = Counter()
        """The source's."""
        self._plurals: dict[str, dict[tuple[Path, bool], None]] = defaultdict(dict)
        """Where forms are keys side by side, and whether a dot comes before the category."""
        self._styles: dict[Path, Counter[_Style]] = defaultdict(Counter)
        self._parents: dict[str, Path] = {}
        self._has_dotted_forms = False

    def _index(self, container: Node, path: Path) -> None:
        for key, node in (container.children or {}).items():
            inner = (*path, key)
            self._nodes[inner] = node
            self._paths[_name(inner)].append(inner)
            self._index(node, inner)

    def regrouped(self, group: Group) -> Group:
        if group.node.is_list:
            items = [self._inside(item, self._root.get(item.key)) for item in group.items]
            return replace(group, items=items)
        leaves = list(self._leaves(group.items, ()))
        self._names.update(_name((*path[:-1], n.key)) for path, i in leaves for n in _nodes_of(i))
        self._index_plurals({_name(path) for path, _ in leaves})
        found = [self._spellings(path, item) for path, item in leaves]
        for (path, _), spellings in zip(leaves, found, strict=True):
            if spellings:
                self._learn(path, spellings[0])
        placed: list[tuple[Path, Item]] = []
        for (path, item), spellings in zip(leaves, found, strict=True):
            if not spellings:
                placed += self._new(path, item)
                continue
            first, *others = spellings
            placed.append((first.path, self._inside(first.item, first.held.nodes[0])))
            # As bare nodes, the other spellings are neither written nor pruned.
            placed += (((*s.path[:-1], n.key), n) for s in others for n in s.held.nodes)
            if isinstance(item, KeyedEntry) and others and others[0].held.runs:
                self._fit.repeated[item.block.id] = [s for s in spellings if s.held.runs]
        return self._assembled(group, placed)

    def _inside(self, item: Item, node: Node | None) -> Item:
        if not (isinstance(item, Group) and node and not item.is_message):
            return item
        if node.is_list != item.node.is_list or not _is_respelled(item.node, node):
            return item
        return _Fitter(self._dialect, node, self._locale, self._fit).regrouped(item)

    def _leaves(self, items: Iterable[Item], above: Path) -> Iterator[tuple[Path, Item]]:
        """Maps are opened. Lists and messages are too, where the translation has them flat."""
        for item in items:
            path = (*above, item.key)
            if isinstance(item, KeyedEntry):
                yield path, item
                continue
            name, children = _name(path), _nodes_of(item)[0].children or {}
            is_map = isinstance(item, Group) and item.node.is_map and not item.is_message
            is_flat = name not in self._paths and any(
                f"{name}.{key}" in self._paths for key in children
            )
            if is_map or is_flat:
                inner = item.items if isinstance(item, Group) else list(children.values())
                yield from self._leaves(inner, path)
            else:
                yield path, item

    def _index_plurals(self, labels: set[str]) -> None:
        for path in self._nodes:
            form = _form_of(str(path[-1])) if path else None
            if form and _name(path) not in labels:
                base = (*path[:-1], form[1])
                self._plurals[_name(base)][base, bool(form[2])] = None

    def _spellings(self, path: Path, item: Item) -> list[KeySpelling]:
        """Those with a text come first, and of them the source's own."""
        name = _name(path)
        places = dict.fromkeys((each, False) for each in self._paths.get(name, ()))
        if isinstance(item, KeyedEntry):
            is_map = item.spelling is PluralSpelling.MAP
            places |= {p: None for p in self._plurals.get(name, ()) if is_map or not p[1]}
        if any(self._names[_name((*path[:-1], node.key))] > 1 for node in _nodes_of(item)):
            # The source itself has both spellings, for two texts.
            places = {(path, False): None} if (path, False) in places else {}
        spellings = [self._spelling(item, place, dotted) for place, dotted in places]
        spellings = [each for each in spellings if each.held.nodes]
        return sorted(spellings, key=lambda each: (not each.held.runs, each.path != path))

    def _spelling(self, item: Item, path: Path, dotted: bool) -> KeySpelling:
        containers = tuple(self._nodes[path[:depth]] for depth in range(len(path)))
        item = _rekeyed(item, path[-1], dotted=dotted)
        if isinstance(item, KeyedEntry):
            held = holding(self._dialect, _empty_group(""), item, containers[-1], self._locale)
        else:
            held = Holding((self._nodes[path],))
        return KeySpelling(path, item, containers, held)

    def _learn(self, in_source: Path, spelling: KeySpelling) -> None:
        """Each key that is there shows the style of the maps that it is in."""
        path = spelling.path
        self._has_dotted_forms |= spelling.held.spelling is PluralSpelling.DOTTED
        for depth, key in enumerate(path):
            if depth:
                self._parents.setdefault(_name(path[:depth]), path[:depth])
            if "." in str(key) or depth < len(path) - 1:
                style = _Style.FLAT if "." in str(key) else _Style.NESTED
                self._styles[path[:depth]][_Style.AS_SOURCE if path == in_source else style] += 1

    def _new(self, path: Path, item: Item) -> list[tuple[Path, Item]]:
        place, prefix = self._place(path), self._dialect.metadata_prefix
        if place != path and prefix and str(item.key).startswith(prefix):
            return []
        is_map = isinstance(item, KeyedEntry) and item.spelling is PluralSpelling.MAP
        return [(place, _rekeyed(item, place[-1], dotted=is_map and self._has_dotted_forms))]

    def _place(self, path: Path) -> Path:
        """For a key that the translation lacks: in the innermost map that has its like."""
        name = _name(path)
        if self._names[name] > 1:
            return path
        starts = reversed(_starts(name))
        parent = next((self._parents[s] for s in starts if s in self._parents), ())
        rest = name[len(_name(parent)) + 1 :] if parent else name
        if self._nodes[parent].is_list:
            index, _, below = rest.partition(".")
            is_item = index.isascii() and index.isdigit() and len(index) < 10
            return (*parent, int(index), *[below] * bool(below)) if is_item else path
        styles = self._styles.get(parent) or self._styles.get(())
        style = styles.most_common(1)[0][0] if styles else _Style.AS_SOURCE
        if style is _Style.FLAT:
            return (*parent, rest)
        if style is _Style.NESTED and _is_dotted_name(rest):
            nested = (*parent, *rest.split("."))
            above = [nested[:depth] for depth in range(len(parent) + 1, len(nested))]
            is_taken = any(
                _name(each) in self._names or (each in self._nodes and not self._nodes[each].is_map)
                for each in above
            )
            return (*parent, rest) if is_taken else nested
        if path[: len(parent)] != parent or int in map(type, path):
            return (*parent, rest)
        return path

    def _assembled(self, group: Group, placed: list[tuple[Path, Item]]) -> Group:
        groups: dict[Path, Group] = {(): _empty_group(group.key)}
        parents = {path[:depth] for path, _ in placed for depth in range(len(path))}

        def add(parent: Group, item: Item) -> None:
            parent.items.append(item)
            assert parent.node.children is not None
            parent.node.children.update((node.key, node) for node in _nodes_of(item))

        def group_at(path: Path) -> Group:
            if path not in groups:
                is_list = path in self._nodes and self._nodes[path].is_list and (*path, 0) in paths
                groups[path] = _empty_group(path[-1], is_list=is_list)
                add(group_at(path[:-1]), groups[path])
            return groups[path]

        paths = parents | {path for path, _ in placed}
        for path, item in placed:
            if not any((*path[:-1], node.key) in parents for node in _nodes_of(item)):
                add(group_at(path[:-1]), item)
            elif isinstance(item, KeyedEntry):
                self._fit.blocked.append(item.block.id)
        return groups[()]
