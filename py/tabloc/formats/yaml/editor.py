"""Writes into a YAML file with that file's own indentation and quoting."""

import re
from collections.abc import Iterator, Sequence
from typing import cast

from tabloc.formats.keyed.commas import CommaLayout
from tabloc.formats.keyed.tree import Editor, Key, MemberChanges, Members, Node, Value, opened
from tabloc.formats.placing import refilled
from tabloc.formats.text import Splice, indent_at
from tabloc.formats.yaml.parser import YamlNode, YamlTree
from tabloc.formats.yaml.scalars import as_block, breaks_flow, on_one_line

_REST_OF_LINE = re.compile(r"[^\r\n]*+(?:\r\n|\r|\n)?")
_COMMENT = r"#[^\r\n]*+"
_LONGEST_PLAIN_KEY = 1000


class YamlEditor(Editor):
    def __init__(self, tree: YamlTree, model: YamlTree) -> None:
        """`model` spells the keys, and lends its style where `tree` is too empty to have one."""
        super().__init__()
        self._root = tree.root
        self._newline = tree.file.newline
        self._length = len(tree.file.text)
        # Every line has an end while it is edited.
        self._lacks_last_newline = not tree.file.text.endswith(("\r", "\n"))
        self._text = tree.file.text + self._newline * self._lacks_last_newline
        self._keys = tree.key_spellings | model.key_spellings
        self._map_indent = tree.map_indent or model.map_indent or 2
        indents = (tree.list_indent, model.list_indent, self._map_indent)
        self._list_indent = next(indent for indent in indents if indent is not None)
        styles = tree.styles or model.styles
        self._style = max((None, '"', "'"), key=lambda style: styles[style])
        self._has_blocks = bool(tree.styles["|"] or tree.styles[">"])

    def _key(self, key: str, in_flow: bool) -> str:
        spelled = self._keys.get(key)
        if spelled and not (in_flow and breaks_flow(key)):
            return spelled
        return on_one_line(key, None, in_flow)

    def _inline(self, value: Value, in_flow: bool) -> str:
        value = opened(value)
        if isinstance(value, str):
            return on_one_line(value, self._style, in_flow)
        if isinstance(value, Node):
            return value.raw or "~" * in_flow
        if isinstance(value, list):
            return f"[{', '.join(self._inline(item, True) for item in value)}]"
        return f"{{{', '.join(self._flow_member(key, item) for key, item in value.items())}}}"

    def _flow_member(self, key: Key | None, value: Value) -> str:
        spelled = self._inline(value, True)
        return f"{self._key(key, True)}: {spelled}" if isinstance(key, str) else spelled

    def _below(self, value: Value, column: int) -> Iterator[str]:
        """The lines of a map or list that is the value of a key in `column`."""
        if isinstance(value, dict):
            yield from self._lines(list(value.items()), column + self._map_indent)
        elif isinstance(value, list):
            yield from self._lines(list(enumerate(value)), column + self._list_indent)

    def _lines(self, members: Members, column: int) -> Iterator[str]:
        indent = " " * column
        for key, value in members:
            value = opened(value)
            head = f"{self._key(key, False)}:" if isinstance(key, str) else "-"
            if len(head) > _LONGEST_PLAIN_KEY:
                yield f"{indent}? {head[:-1]}"
                head = ":"
            if isinstance(value, str | Node) or not value:
                yield f"{indent}{head} {self._inline(value, False)}".rstrip(" ")
            elif isinstance(key, str):
                yield indent + head
                yield from self._below(value, column)
            else:
                inner = self._lines(_members_of(value), column + 2)
                yield f"{indent}- {next(inner).lstrip(' ')}"
                yield from inner

    def replace(self, node: Node, value: Value) -> None:
        node, value = cast(YamlNode, node), opened(value)
        is_collection = isinstance(value, dict | list) and bool(value)
        if node is self._root:
            self._replace_root(node, value)
        elif is_collection and not node.in_flow:
            column = node.column if isinstance(node.key, str) else node.column + 2
            lines = self._newline.join(("", *self._below(value, column)))
            self.splices.append(Splice(node.lead, node.end, lines))
        elif isinstance(value, str) and node.text is not None and not node.alias:
            self.splices.append(Splice(node.start, node.end, self._restyled(node, value)))
        else:
            colon = ":" * (node.lead == node.key_end)
            spelled = f"{colon} {self._inline(value, node.in_flow)}"
            self.splices.append(Splice(node.lead, node.end, spelled))

    def _restyled(self, node: YamlNode, text: str) -> str:
        if node.style not in ("|", ">"):
            return on_one_line(text, node.style, node.in_flow)
        old = self._text[node.start : node.end]
        return as_block(text, old, node.text or "", self._newline, node.end == self._length)

    def _replace_root(self, root: Node, value: Value) -> None:
        members = _members_of(value)
        spelled = self._newline.join(self._lines(members, 0)) if members else "{}"
        if indent_at(self._text, root.start) != "":
            spelled = self._newline + spelled
        if root.start == root.end and not self._text.startswith(("\r", "\n"), root.end):
            spelled += self._newline
        self.splices.append(Splice(root.start, root.end, spelled))

    def rename(self, node: Node, key: str) -> None:
        node = cast(YamlNode, node)
        first = self._text[node.key_start]
        style = first if first in "'\"" else None
        spelled = f":{key}" if first == ":" else on_one_line(key, style, node.in_flow)
        self.splices.append(Splice(node.key_start, node.key_end, spelled))

    def reorder(self, container: Node, items: Sequence[int | Node]) -> None:
        container = cast(YamlNode, container)
        if not (container.members and items):
            self.replace(container, [item for item in items if isinstance(item, Node)])
        elif container.is_flow:
            layout = CommaLayout(self._text, self._newline, _COMMENT, " ")
            self.splices.append(
                layout.reordered(container, items, lambda item, _: self._inline(item, True))
            )
        else:
            self._reorder_block(cast(list[YamlNode], container.members), items)

    def _reorder_block(self, members: list[YamlNode], items: Sequence[int | Node]) -> None:
        first = members[0]
        spans = [(member.top, self._next_line(member.end)) for member in members]
        own = [self._text[start:end] for start, end in spans]
        if shares_line := self._shares_line(first):
            spans[0] = first.head, spans[0][1]
            own[0] = " " * first.column + self._text[slice(*spans[0])]
        texts = [
            own[item]
            if isinstance(item, int)
            else self._newline.join((*self._lines([(0, item)], first.column), ""))
            for item in items
        ]
        if shares_line:
            texts[0] = texts[0].lstrip(" ")
        self.splices += refilled(spans, texts, "")
        # The item that now ends the file may be a block scalar, which needs its line end.
        self._lacks_last_newline &= not (self._has_blocks and spans[-1][1] == len(self._text))

    def _rearrange(self, container: Node, changes: MemberChanges) -> None:
        container = cast(YamlNode, container)
        if not container.members:
            if changes.first:
                new = dict(changes.first)
                self.replace(container, list(new.values()) if container.is_list else new)
        elif container.is_flow:
            layout = CommaLayout(self._text, self._newline, _COMMENT, " ")
            self.splices += layout.splices(
                container,
                changes,
                lambda key, value, _: self._flow_member(None if container.is_list else key, value),
            )
        else:
            self._rearrange_block(container, changes)

    def _rearrange_block(self, container: YamlNode, changes: MemberChanges) -> None:
        members = cast(list[YamlNode], container.members)
        is_emptied = all(member.key in changes.removed for member in members)
        if is_emptied and not (changes.first or changes.before or changes.after):
            self.replace(container, [] if container.is_list else {})
            return
        first, column = members[0], members[0].column

        def insert(offset: int, new: Members | None) -> None:
            if new:
                # An item that is known by its id is still written with a dash.
                new = [(0, value) for _, value in new] if container.is_list else new
                lines = self._newline.join((*self._lines(new, column), ""))
                self.splices.append(Splice(offset, offset, lines))

        if self._shares_line(first) and (
            changes.first or first in changes.before or first.key in changes.removed
        ):
            # The dash of a list item is left on a line of its own, so that each member has its own.
            start = len(self._text[first.top : first.head].rstrip()) + first.top
            keeps = first.key not in changes.removed
            self.splices.append(Splice(start, first.head, self._newline))
            insert(first.head, changes.first + changes.before.pop(first, []))
            end = first.head if keeps else self._next_line(first.end)
            self.splices.append(Splice(first.head, end, " " * column * keeps))
            insert(self._next_line(first.end), changes.after.get(first))
            members = members[1:]
        else:
            insert(first.top, changes.first)
        for member in members:
            insert(member.head - member.column, changes.before.get(member))
            if member.key in changes.removed:
                span = member.head - member.column, self._next_line(member.end)
                self.splices.append(Splice(*span, ""))
            if member in changes.after:
                insert(self._next_line(member.end), changes.after[member])

    def _shares_line(self, member: YamlNode) -> bool:
        return indent_at(self._text, member.head) is None

    def _next_line(self, offset: int) -> int:
        rest = _REST_OF_LINE.match(self._text, offset)
        return rest.end() if rest else offset

    def result(self) -> str:
        text = self._apply(self._text)
        # A block scalar that has become the last entry needs its line end.
        is_cut = any(not s.text and s.end == len(self._text) for s in self.splices)
        if self._lacks_last_newline and not (self._has_blocks and is_cut):
            return text.removesuffix(self._newline)
        return text


def _members_of(value: Value) -> Members:
    if isinstance(value, dict):
        return list(value.items())
    return list(enumerate(value)) if isinstance(value, list) else []
