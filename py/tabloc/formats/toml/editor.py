"""Writes into a TOML file. A new key must land under the header of its own table."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from tabloc.formats.base import MAX_NESTING
from tabloc.formats.keyed.commas import CommaLayout
from tabloc.formats.keyed.tree import Editor, Key, MemberChanges, Members, Node, Tree, Value, opened
from tabloc.formats.placing import removals
from tabloc.formats.text import Splice, spliced
from tabloc.formats.toml.parser import COMMENT, KEY, TomlNode

_NOT_LITERAL = re.compile(r"['\x00-\x1f\x7f]")
_COMMENT_LINE = re.compile(rf"[ \t]*+{COMMENT}\r?\n")


def _string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def _dotted(path: Sequence[Key]) -> str:
    keys = map(str, path)
    return ".".join(k if re.fullmatch(r"[\w-]+", k, re.ASCII) else _string(k) for k in keys)


def _inline(value: Value, _indent: str | None = None) -> str:
    value = opened(value)
    if isinstance(value, dict):
        return "{ " + ", ".join(_pair([key], item) for key, item in value.items()) + " }"
    if isinstance(value, list):
        return f"[{', '.join(map(_inline, value))}]"
    return _string(value) if isinstance(value, str) else value.raw


def _pair(path: Sequence[Key], value: Value) -> str:
    return f"{_dotted(path)} = {_inline(value)}"


def _pairs(path: tuple[Key, ...], value: Value) -> Iterator[str]:
    if isinstance(inner := opened(value), dict) and inner:
        for key, item in inner.items():
            yield from _pairs((*path, key), item)
    else:
        yield _pair(path, value)


def _written(node: Node) -> Iterator[TomlNode]:
    """It and those below it that have a line."""
    if isinstance(node, TomlNode):
        if node.line:
            yield node
        for member in node.members if node.is_table else ():
            yield from _written(member)


def _end(node: Node) -> int:
    return max((max(n.body_end, n.line[1]) for n in _written(node) if n.line), default=0)


class TomlEditor(Editor):
    def __init__(self, tree: Tree, model: Tree) -> None:
        """A new list is an array of tables if it is one in `model`."""
        super().__init__()
        self._arrays = {n.path for n in _written(model.root) if n.parent and n.parent.is_list}
        self._root = tree.root
        self._text = tree.file.text
        self._newline = tree.file.newline
        self._commas = CommaLayout(self._text, self._newline, COMMENT, " ")
        self._gone: list[tuple[int, int]] = []
        self._lines: list[tuple[int, int, list[str]]] = []
        """Each goes after the line that ends at its offset, by rank: keys, then the deepest
        headers, which another item's header would claim."""

    def _has_headers(self, path: tuple[Key, ...], value: Value) -> bool:
        value = opened(value)
        if isinstance(value, list) and path in self._arrays:
            return bool(value) and all(isinstance(opened(item), dict) for item in value)
        return isinstance(value, dict)

    def _sections(self, path: tuple[Key, ...], value: Value, is_item: bool = False) -> list[str]:
        """Lines, with an empty one before each header."""
        value = opened(value)
        if isinstance(value, list):
            return [line for item in value for line in self._sections(path, item, True)]
        if not isinstance(value, dict):
            return []
        below = {key: v for key, v in value.items() if self._has_headers((*path, key), v)}
        own = [_pair([key], item) for key, item in value.items() if key not in below]
        header = f"[[{_dotted(path)}]]" if is_item else f"[{_dotted(path)}]"
        lines = ["", header, *own] if own or is_item else []
        return lines + [line for k, v in below.items() for line in self._sections((*path, k), v)]

    def _add_sections(
        self, offset: int, path: tuple[Key, ...], value: Value, is_item: bool = False
    ) -> None:
        self._lines.append((offset, MAX_NESTING - len(path), self._sections(path, value, is_item)))

    def replace(self, node: Node, value: Value) -> None:
        assert isinstance(node, TomlNode)
        if node.message and isinstance(value, str):
            self.replace(node.message, value)
            return
        if node.is_table:
            parent = node.parent or self._root
            self.changes[parent].removed.add(node.key)
            self.changes[parent].add(node, node.key, value)
            return
        spelled, old = _inline(value), self._text[node.start : node.start + 5]
        if isinstance(value, str) and old.startswith('"""'):
            body = re.sub(r"\\.", lambda e: self._newline if e[0] == "\\n" else e[0], spelled)
            starts_below = old[3] in "\r\n" or value.startswith("\n")
            spelled = f'"""{self._newline * starts_below}{body[1:]}""'
        elif isinstance(value, str) and old[0] == "'" and not _NOT_LITERAL.search(value):
            quote = "'''" if old.startswith("'''") else "'"
            spelled = quote + value + quote
        self.splices.append(Splice(node.start, node.end, spelled))

    def rename(self, node: Node, key: str) -> None:
        for each in _written(node):
            if each.section is None or each.section is self._root:
                start = each.line[0] if each.line else 0
                if old := KEY.search(self._text, start):
                    self.splices.append(Splice(*old.span(), _dotted([key])))

    def reorder(self, container: Node, items: Sequence[int | Node]) -> None:
        if isinstance(container, TomlNode) and container.is_table:
            self._reorder_tables(container, items)
        elif container.members:
            self.splices.append(self._commas.reordered(container, items, _inline))
        else:
            self.replace(container, [item for item in items if isinstance(item, Node)])

    def _reorder_tables(self, array: TomlNode, items: Sequence[int | Node]) -> None:
        text, newline = self._text, self._newline
        spans = [self._spans_of(member) for member in array.members]
        new = [
            (2 * newline).join(text[start:end] for start, end in spans[item])
            if isinstance(item, int)
            else newline.join(self._sections(array.path, item, True)[1:])
            for item in items
        ]
        if len(new) > len(spans):
            new[len(spans) - 1 :] = [(2 * newline).join(new[len(spans) - 1 :])]
        for place, own in enumerate(spans):
            if place < len(new):
                self.splices.append(Splice(*own.pop(0), new[place]))
            self._gone += own

    def _spans_of(self, item: Node) -> list[tuple[int, int]]:
        """Its headers with their bodies and comments. Other tables may stand between them."""
        text = self._text
        spans: list[tuple[int, int]] = []
        for start, end in sorted(
            (n.line[0], n.body_end) for n in _written(item) if n.line and n.body_end
        ):
            while start:
                above = text.rfind("\n", 0, start - 1) + 1
                if not (_COMMENT_LINE.fullmatch(text, above, start) and above not in self._ends):
                    break
                start = above
            if spans and not text[spans[-1][1] : start].strip():
                start = spans.pop()[0]
            spans.append((start, end))
        return spans

    @cached_property
    def _ends(self) -> set[int]:
        """The last lines of values, which in a long string may look like comments."""
        return {self._text.rfind("\n", 0, n.line[1]) + 1 for n in _written(self._root) if n.line}

    def _rearrange_array(self, array: TomlNode, changes: MemberChanges) -> None:
        last = self._before(array.members[0])
        new = changes.first
        for member in array.members:
            for _, value in (*new, *changes.before.get(member, ())):
                self._add_sections(last, array.path, value, True)
            last, new = _end(member), changes.after.get(member, [])
            if member.key in changes.removed:
                self._gone += self._spans_of(member)
        for _, value in new:
            self._add_sections(last, array.path, value, True)

    def _rearrange(self, container: Node, changes: MemberChanges) -> None:
        assert isinstance(container, TomlNode)
        if container.is_table and container.is_list:
            self._rearrange_array(container, changes)
        elif container.is_table:
            self._rearrange_table(container, changes)
        elif container.members:

            def spell(key: Key, value: Value, _indent: str | None) -> str:
                return _inline(value) if container.is_list else _pair([key], value)

            self.splices += self._commas.splices(container, changes, spell)
        elif new := dict(changes.first):
            self.replace(container, list(new.values()) if container.is_list else new)

    def _rearrange_table(self, table: TomlNode, changes: MemberChanges) -> None:
        # The root has no header, so its first key goes above whatever is first.
        top = (
            table.line[1] if table.line else self._before(table.members[0]) if table.members else 0
        )
        if table is self._root and not table.members:
            top = len(self._text.rstrip("\r\n"))
        elif table is self._root and not table.body_end:
            top = -1
        self._add(table, changes.first, top, None)
        last = top
        for member in table.members:
            assert isinstance(member, TomlNode)
            is_pair = member.section is not None
            before = self._before(member) if is_pair else last
            self._add(table, changes.before.get(member, []), before, None)
            last = _end(member) if is_pair else last
            self._add(table, changes.after.get(member, []), last, member)
            if member.key in changes.removed:
                self._gone += (each.line for each in _written(member) if each.line)

    def _before(self, node: Node) -> int:
        """The end of the line above."""
        start = min((each.line[0] for each in _written(node) if each.line), default=node.head)
        return start - (2 if self._text.endswith("\r\n", 0, start) else 1)

    def _add(self, table: TomlNode, new: Members, offset: int, after: TomlNode | None) -> None:
        is_dotted = table.section is not None
        prefix = table.path[len(table.section.path) :] if table.section else ()
        has_header = table.line or table is self._root
        for key, value in new:
            path = (*table.path, key)
            follows_dotted = after and after.is_table and after.section
            is_inline = is_dotted or (follows_dotted and has_header)
            if self._has_headers(path, value) and not is_inline:
                end = max(table.body_end, _end(after) if after else 0)
                if after and after.section is None and not has_header:
                    end = _end(after)
                self._add_sections(end or offset, path, value)
                continue
            lines = list(_pairs((*prefix, key), value))
            if not (is_dotted or has_header):
                # Only its subtables had headers.
                table.line = (offset, offset)
                lines = ["", f"[{_dotted(table.path)}]", *lines]
                has_header = True
            self._lines.append((offset, -MAX_NESTING, lines))

    def result(self) -> str:
        text, newline = self._text, self._newline
        for container in list(self.changes):
            self._rearrange(container, self.changes[container])
        gone = removals(text, sorted(span for span in self._gone if span[0] < span[1]))
        starts_file = True
        for offset, _, lines in sorted(self._lines, key=lambda new: new[:2]):
            if offset < 0:
                lines = lines[1:] if starts_file and lines[:1] == [""] else lines
                self.splices.append(Splice(0, 0, "".join(line + newline for line in lines)))
                starts_file = False
                continue
            added = "".join(newline + line for line in lines)
            if cut := next((s for s in gone if s.start <= offset < s.end), None):
                at_line_start = cut.start == 0 or text[cut.start - 1] in "\r\n"
                added = added.removeprefix(newline) + newline if at_line_start else added
                offset = cut.start
            self.splices.append(Splice(offset, offset, added))
        return spliced(text, self.splices + gone)
