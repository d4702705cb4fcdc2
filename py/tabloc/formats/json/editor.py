"""Writes into a JSON file with that file's own indentation, separators and escapes."""

import re
from collections.abc import Sequence
from json.encoder import encode_basestring, encode_basestring_ascii

from tabloc.formats.json.parser import COMMENT, STRING, SURROGATE
from tabloc.formats.keyed.commas import CommaLayout
from tabloc.formats.keyed.tree import Editor, Key, MemberChanges, Node, Tree, Value, opened
from tabloc.formats.text import Splice, indent_at
from tabloc.lazy_patterns import lazy_pattern

_ESCAPE = lazy_pattern(r"\\(?:u([0-9a-fA-F]{4})|.)")
_COLON = lazy_pattern(r"[ \t]*:[ \t]*")


class JsonEditor(Editor):
    _comment = COMMENT

    def __init__(self, tree: Tree, model: Tree) -> None:
        """`model` lends its style where `tree` is too empty to have one."""
        super().__init__()
        self._text = tree.file.text
        self._newline = tree.file.newline
        self._learn(tree if tree.root.members else model)

    def _learn(self, tree: Tree) -> None:
        self._learn_layout(tree)
        self._learn_escapes(tree.file.text)

    def _learn_layout(self, tree: Tree) -> None:
        text, node = tree.file.text, tree.root
        self._step = indent_at(text, node.members[-1].head) if node.members else "  "
        while node.is_list and node.members:
            node = node.members[0]
        key = STRING.match(text, node.members[0].head) if node.members else None
        colon = key and _COLON.match(text, key.end())
        # Padding that lines values up in a column fits no other key.
        self._colon = re.sub(r"[ \t]+", " ", colon.group()) if colon else ": "
        self._space = " " if self._colon.endswith(" ") else ""

    def _learn_escapes(self, text: str) -> None:
        codes = [code for code in _ESCAPE.findall(text) if code] if "\\u" in text else []
        # Invisible characters are escaped on purpose, and say nothing about the others.
        visible = (code for code in codes if code > "007f" and chr(int(code, 16)).isprintable())
        pairs = (code for code in codes if code.lower().startswith("d8"))
        self._ascii_only = text.isascii() and (any(visible) or any(pairs))
        self._upper_hex = any(map(str.isupper, codes)) and not any(map(str.islower, codes))
        self._escapes_slash = 0 < text.count("\\/") == text.count("/")

    def _string(self, text: str) -> str:
        spelled = encode_basestring_ascii(text) if self._ascii_only else encode_basestring(text)
        if not spelled.isascii() and SURROGATE.search(spelled):
            spelled = encode_basestring_ascii(text)
        if self._upper_hex:
            spelled = _ESCAPE.sub(lambda m: f"\\u{m[1].upper()}" if m[1] else m[0], spelled)
        return spelled.replace("/", "\\/") if self._escapes_slash else spelled

    def _key(self, key: str) -> str:
        return self._string(key)

    def _brackets(self, is_map: bool) -> tuple[str, str]:
        return ("{", "}") if is_map else ("[", "]")

    def _member(self, key: Key | None, value: Value, indent: str | None) -> str:
        spelled = self._spell(value, indent)
        return f"{self._key(key)}{self._colon}{spelled}" if isinstance(key, str) else spelled

    def _spell(self, value: Value, indent: str | None) -> str:
        value = opened(value)
        if isinstance(value, str):
            return self._string(value)
        if isinstance(value, Node):
            return value.raw
        opening, closing = self._brackets(isinstance(value, dict))
        inner = None if indent is None or self._step is None else indent + self._step
        pairs = value.items() if isinstance(value, dict) else enumerate(value)
        members = [self._member(key, item, inner) for key, item in pairs]
        if inner is None or not members:
            return opening + f",{self._space}".join(members) + closing
        gap = self._newline + inner
        return f"{opening}{gap}{f',{gap}'.join(members)}{self._newline}{indent}{closing}"

    def replace(self, node: Node, value: Value) -> None:
        if isinstance(value, str):
            spelled = self._string(value)
        else:
            spelled = self._spell(value, indent_at(self._text, node.head))
        if node.start == len(self._text) and self._text[-1:] not in "\r\n":
            spelled = self._newline + spelled
        self.splices.append(Splice(node.start, node.end, spelled))

    def rename(self, node: Node, key: str) -> None:
        if old := STRING.match(self._text, node.head):
            self.splices.append(Splice(*old.span(), self._string(key)))

    def reorder(self, container: Node, items: Sequence[int | Node]) -> None:
        if container.members:
            layout = CommaLayout(self._text, self._newline, self._comment, self._space)
            self.splices.append(layout.reordered(container, items, self._spell))
        else:
            self.replace(container, [item for item in items if isinstance(item, Node)])

    def _rearrange(self, container: Node, changes: MemberChanges) -> None:
        if container.members:
            layout = CommaLayout(self._text, self._newline, self._comment, self._space)

            def spell(key: Key, value: Value, indent: str | None) -> str:
                return self._member(None if container.is_list else key, value, indent)

            self.splices += layout.splices(container, changes, spell)
        elif changes.first:
            self._fill_empty(container, changes)

    def _fill_empty(self, container: Node, changes: MemberChanges) -> None:
        new = dict(changes.first)
        spelled = self._spell(
            list(new.values()) if container.is_list else new, indent_at(self._text, container.head)
        )
        inside = container.start + 1
        if self._text[inside : container.end - 1].strip():
            self.splices.append(Splice(inside, inside, spelled[1:-1].rstrip()))
        else:
            self.splices.append(Splice(container.start, container.end, spelled))

    def result(self) -> str:
        return self._apply(self._text)
