"""Finds the offsets in a file that tomllib has accepted."""

import re
import tomllib
from typing import cast

from tabloc.errors import FormatError
from tabloc.formats.base import MAX_NESTING
from tabloc.formats.keyed.tree import Key, Node, Tree
from tabloc.formats.text import TOO_DEEP, TextFile, space_before

COMMENT = r"#[^\r\n]*+"
_STRING = r""""(?:[^"\\]++|\\.)*+"|'[^']*+'"""
KEY = re.compile(rf"[\w-]++|{_STRING}")
_TEXT = re.compile(rf'''(?s)"""(?:[^"\\]++|\\.|"(?!""))*+"{{3,5}}|\'\'\'.*?'{{3,5}}|{_STRING}''')
_SCALAR = re.compile(r"[^\s,\]}#]++(?: [0-9][^\s,\]}#]*+)?")
_TRIVIA = re.compile(rf"(?:\s++|{COMMENT})*+")
_SPACE = re.compile(r"[ \t]*+")
_REST = re.compile(r"[^\r\n]*+")


class TomlNode(Node):
    path: tuple[str, ...] = ()
    """As a header spells it, which is without the places in arrays."""
    line: tuple[int, int] | None = None
    """Of its `key = value` or its header, without the line end."""
    is_table = False
    """Made by a header or by dotted keys, so that its members may be anywhere. As a list, it
    is an array of tables."""
    parent: "TomlNode | None" = None
    section: "TomlNode | None" = None
    """For what a `key = value` line makes, the table whose header is above it."""
    body_end = 0
    """Of the last line under its header."""
    message: Node | None = None
    """The `other` of a table that stands for one text."""


def _decoded(literal: str) -> str:
    if "\\" not in literal and literal[:3] not in ('"""', "'''"):
        return literal[1:-1]
    return str(tomllib.loads("a=" + re.sub(r"\r(?!\n)", "\n", literal))["a"])


class TomlParser:
    def __init__(self, file: TextFile) -> None:
        self._file = file
        self._text = file.text

    def tree(self) -> Tree:
        text = self._text
        if deep := re.search(rf"(?m)^[\[ \t]*+(?:[\w-]++\.){{{MAX_NESTING}}}", text):
            raise self._file.error(TOO_DEEP, deep.start())
        try:
            tomllib.loads(re.sub(r"\r(?!\n)", "\n", text))
        except ValueError as error:
            cause, _, place = str(error).rpartition(" (at ")
            line = re.match(r"line (\d+)", place)
            number = int(line[1]) if line else text.count("\n") + 1
            raise FormatError(f"this is not valid TOML: {cause or place}", number) from None
        root = section = self._table("", 0)
        end = 0
        while (start := self._past(_TRIVIA, end)) < len(text):
            above = re.split(r"\n[ \t\r]*\n", text[end:start])[-1]
            if text[start] == "[":
                is_array = text.startswith("[[", start)
                keys, end = self._keys(start + 1 + is_array)
                if is_array:
                    node = section = self._next_item(root, keys, start)
                else:
                    node = section = self._descend(root, keys, start, None)
            else:
                node = self._pair(section, start, section, 1)
                end = node.end
            rest = self._past(_REST, end)
            notes = re.findall(COMMENT, above + "\n" + text[end:rest])
            node.comment = "\n".join(note.strip("# \t") for note in notes)
            node.line = space_before(text, start), rest
            section.body_end = end = rest
        return Tree(self._file, root)

    def _next_item(self, root: TomlNode, keys: list[str], start: int) -> TomlNode:
        parent = self._descend(root, keys[:-1], start, None)
        array = parent.get(keys[-1])
        if not isinstance(array, TomlNode):
            array = self._table(keys[-1], start)
            array.is_list = True
            self._add(parent, array)
        item = self._table(len(array.members), start)
        self._add(array, item)
        return item

    def _past(self, pattern: re.Pattern[str], offset: int) -> int:
        return match.end() if (match := pattern.match(self._text, offset)) else offset

    def _table(self, key: Key, start: int) -> TomlNode:
        table = TomlNode(key, start, start, start)
        table.is_table, table.children, table.members = True, {}, []
        return table

    def _keys(self, offset: int) -> tuple[list[str], int]:
        """Also where the sign after them is."""
        keys = []
        while True:
            start = self._past(_SPACE, offset)
            end = self._past(KEY, start)
            key = self._text[start:end]
            keys.append(_decoded(key) if key[0] in "\"'" else key)
            offset = self._past(_SPACE, end) + 1
            if self._text[offset - 1] != ".":
                return keys, offset - 1

    def _add(self, parent: TomlNode, node: TomlNode) -> None:
        node.parent = parent
        node.path = parent.path if parent.is_list else (*parent.path, str(node.key))
        if parent.children is not None and isinstance(parent.members, list):
            parent.children[node.key] = node
            parent.members.append(node)

    def _descend(
        self, table: TomlNode, keys: list[str], start: int, section: TomlNode | None
    ) -> TomlNode:
        for key in keys:
            inner = table.get(key)
            if not isinstance(inner, TomlNode):
                inner = self._table(key, start)
                inner.section = section
                self._add(table, inner)
            # A header below an array of tables belongs to its last item so far.
            table = cast(TomlNode, inner.members[-1]) if inner.is_list else inner
        return table

    def _pair(self, table: TomlNode, head: int, section: TomlNode | None, depth: int) -> TomlNode:
        keys, equals = self._keys(head)
        if section is None:
            # Within braces, a dotted key is one member.
            keys = [".".join(keys)]
        node = self._value(keys[-1], head, self._past(_SPACE, equals + 1), depth)
        node.section = section
        self._add(self._descend(table, keys[:-1], head, section), node)
        return node

    def _value(self, key: Key, head: int, start: int, depth: int) -> TomlNode:
        text = self._text
        if depth > MAX_NESTING:
            raise self._file.error(TOO_DEEP, start)
        node = TomlNode(key, head, start, start)
        if text[start] in "\"'":
            node.end = self._past(_TEXT, start)
            node.text = _decoded(text[start : node.end])
        elif text[start] in "[{":
            node.is_list, node.children, node.members = text[start] == "[", {}, []
            offset = start + 1
            while text[offset := self._past(_TRIVIA, offset)] not in "]}":
                if text[offset] == ",":
                    offset += 1
                elif node.is_list:
                    self._add(node, self._value(len(node.members), offset, offset, depth + 1))
                    offset = node.members[-1].end
                else:
                    offset = self._pair(node, offset, None, depth + 1).end
            node.end = offset + 1
        else:
            node.end = self._past(_SCALAR, start)
            node.raw = text[start : node.end]
        return node
