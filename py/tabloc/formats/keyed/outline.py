"""Finds the messages in a source tree, and gives each a block."""

import json
from collections import Counter
from dataclasses import dataclass, field
from typing import TypeAlias

from tabloc.formats.keyed.dialect import Context, Dialect
from tabloc.formats.keyed.listed_plurals import has_forms, listed_plural
from tabloc.formats.keyed.plurals import PluralSpelling, forms_in, has_only_forms, is_plural
from tabloc.formats.keyed.tree import Key, Node, Path
from tabloc.inline.strings import Grammar, parse
from tabloc.model.blocks import Block
from tabloc.model.runs import Choice, Runs


@dataclass(slots=True, eq=False)
class KeyedEntry:
    """A message. Of plural forms that are keys side by side, `key` is what they start with."""

    key: Key
    nodes: tuple[Node, ...]
    block: Block
    syntax: Grammar
    spelling: PluralSpelling | None = None


@dataclass(slots=True, eq=False)
class Group:
    """A map or a list."""

    key: Key
    node: Node
    items: "list[Item]" = field(default_factory=list)
    is_message: bool = False
    """One text with facts about it, which are of no use without it."""
    is_positional: bool = False


@dataclass(slots=True, eq=False)
class Reference:
    """A YAML alias of a message or a group that is translated where it is written."""

    key: Key
    node: Node
    target: KeyedEntry | Group


Item: TypeAlias = KeyedEntry | Group | Reference | Node
"""A bare node holds nothing to translate."""


def own_plural(syntax: Grammar, spelling: PluralSpelling, forms: dict[str, Node]) -> Runs:
    variants = tuple((form, parse(node.text, syntax)) for form, node in forms.items() if node.text)
    if not variants:
        return ()
    if spelling is PluralSpelling.ORDINAL:
        return (Choice("selectordinal", "", variants),)
    return (
        Choice(
            "plural", "", variants, "", "integer" if spelling is PluralSpelling.NUMBERED else "cldr"
        ),
    )


class Outline:
    def __init__(self, root: Node, dialect: Dialect, locale: str) -> None:
        self._dialect = dialect
        self._locale = locale
        self._paths: list[Path] = []
        self._originals: dict[Node, KeyedEntry | Group] = {}
        self.entries: list[KeyedEntry] = []
        self.root = self._group(root, (), "")
        self._part_equal_ids()

    def _group(self, node: Node, path: Path, prefix: str) -> Group:
        dialect, children = self._dialect, node.children or {}
        group = Group(node.key, node, is_positional=node.is_list and 0 in children)
        plurals = self._suffixed_plurals(node) if dialect.has_plural_keys else {}
        remarks = self._remarks(node)
        for key, child in children.items():
            item: Item = child
            if child.alias and child.alias in self._originals and key not in plurals:
                item = Reference(key, child, self._originals[child.alias])
            elif key in plurals:
                base, spelling, forms = plurals[key]
                if child is not forms["other"]:
                    continue
                item = self._plural(base, spelling, forms, child, node, path, f"{prefix}{base}")
            elif isinstance(key, str) and (
                dialect.is_setting(node, path, key) or dialect.syntax.is_comment(key)
            ):
                pass
            elif child.text:
                context = dialect.context(node, child)
                context = (
                    context._replace(note=remarks) if remarks and not context.note else context
                )
                item = self._text(child, context, path, f"{prefix}{key}")
            elif child.children:
                item = self._container(child, node, path, prefix)
            if child.is_shared and isinstance(item, KeyedEntry | Group) and key not in plurals:
                self._originals[child] = item
            group.items.append(item)
        return group

    def _remarks(self, node: Node) -> str:
        """The comments that are about a whole group, and not one key of it."""
        is_comment = self._dialect.syntax.is_comment
        return "\n".join(
            child.text
            for key, child in (node.children or {}).items()
            if isinstance(key, str) and key[:1] == "@" and is_comment(key)
            if child.text and not (key.startswith("@@") or node.get(key[1:]))
        )

    def _container(self, node: Node, parent: Node, path: Path, prefix: str) -> Item:
        inner, name = (*path, node.key), f"{prefix}{node.key}"
        if self._dialect.syntax.lists_are_plurals and has_forms(node, self._locale):
            syntax = self._dialect.grammar("\n".join(form.text or "" for form in node.members))
            context = self._dialect.context(parent, node)
            block = Block(name, listed_plural(node, syntax), name, *context)
            listed = KeyedEntry(node.key, (node,), block, syntax, PluralSpelling.LIST)
            return self._added(listed, path)
        if text_key := self._dialect.message_field(node):
            text = node.get(text_key)
            entry = text and self._plural_map(text, node, inner, name)
            if text and text.text:
                entry = self._text(text, self._dialect.context(node, text), inner, name)
            if not entry:
                return node
            items: list[Item] = [entry if m is text else m for m in (node.children or {}).values()]
            return Group(node.key, node, items, is_message=True)
        return self._plural_map(node, parent, path, name) or self._group(node, inner, f"{name}.")

    def _plural_map(self, node: Node, parent: Node, path: Path, name: str) -> KeyedEntry | None:
        if self._dialect.has_plural_keys and has_only_forms(node):
            forms = forms_in(node, PluralSpelling.MAP, "", self._locale)
            if is_plural(forms, self._locale):
                return self._plural(node.key, PluralSpelling.MAP, forms, node, parent, path, name)
        return None

    def _text(self, node: Node, context: Context, path: Path, name: str) -> KeyedEntry:
        text = node.text or ""
        syntax = self._dialect.grammar(text)
        source = parse(text, syntax)
        block = Block(name, source, "" if text == name else name, *context)
        return self._added(KeyedEntry(node.key, (node,), block, syntax), path)

    def _plural(
        self,
        base: Key,
        spelling: PluralSpelling,
        forms: dict[str, Node],
        node: Node,
        parent: Node,
        path: Path,
        name: str,
    ) -> KeyedEntry:
        syntax = self._dialect.grammar("\n".join(form.text or "" for form in forms.values()))
        name += "_ordinal" * (spelling is PluralSpelling.ORDINAL)
        nodes = (node,) if spelling is PluralSpelling.MAP else tuple(forms.values())
        notes = [self._dialect.context(parent, each).note for each in nodes]
        notes.append(node.text_at("description"))
        source = own_plural(syntax, spelling, forms)
        block = Block(name, source, name, "\n".join(dict.fromkeys(filter(None, notes))))
        return self._added(KeyedEntry(base, nodes, block, syntax, spelling), path)

    def _added(self, entry: KeyedEntry, path: Path) -> KeyedEntry:
        self.entries.append(entry)
        self._paths.append(path)
        return entry

    def _suffixed_plurals(
        self, node: Node
    ) -> dict[Key, tuple[str, PluralSpelling, dict[str, Node]]]:
        """By the key of each form."""
        plurals: dict[Key, tuple[str, PluralSpelling, dict[str, Node]]] = {}
        for key in node.children or ():
            if not (isinstance(key, str) and key.endswith(("_other", "_plural"))):
                continue
            base = key.rpartition("_")[0]
            if key.endswith("_plural"):
                spelling = PluralSpelling.NUMBERED
            elif base.endswith("_ordinal"):
                spelling, base = PluralSpelling.ORDINAL, base.removesuffix("_ordinal")
            else:
                spelling = PluralSpelling.SUFFIX
            # A file with `_plural` has two forms, whatever its language.
            forms = forms_in(node, spelling, base, "en")
            if spelling is PluralSpelling.NUMBERED and not all(
                node.text_at(k) for k in (base, key)
            ):
                continue
            keys = [form.key for form in forms.values()]
            if is_plural(forms, self._locale, spelling is PluralSpelling.ORDINAL) and not any(
                each in plurals for each in keys
            ):
                plurals.update(dict.fromkeys(keys, (base, spelling, forms)))
        return plurals

    def _part_equal_ids(self) -> None:
        """`"a.b"` and `{"a": {"b"}}` read alike. The plainest keeps its id, whatever the order."""
        counts = Counter(entry.block.id for entry in self.entries)
        if len(counts) == len(self.entries):
            return
        rivals = [
            (entry, (*path, entry.nodes[-1].key))
            for entry, path in zip(self.entries, self._paths, strict=True)
            if counts[entry.block.id] > 1
        ]
        rivals.sort(key=lambda pair: (-len(pair[1]), pair[0].spelling is not None, repr(pair[1])))
        kept: set[str] = set()
        for entry, path in rivals:
            if entry.block.id in kept:
                spelled = "".join(json.dumps([key], ensure_ascii=False) for key in path)
                while spelled in counts:
                    spelled += "'"
                counts[spelled] = 1
                entry.block.id = spelled
            kept.add(entry.block.id)
