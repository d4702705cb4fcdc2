"""Makes a tree of an array or object literal. What is not a literal is kept as code."""

import re

from tabloc.formats.keyed.tree import Key, Node, Tree, repeated_keys_notice
from tabloc.formats.literals.language import Lexed

_CONSTANT = re.compile(r"(?i)true|false|null|undefined|-?[0-9][\w.]*")
_CASTS = ("as", "satisfies")


class LiteralNode(Node):
    quote = ""
    key_quote = ""
    keyword = ""
    """PHP's `array`, which stands before `start`."""
    is_code = False
    """It may refer to names that only its own file has."""


def code_notice(keys: list[str]) -> list[str]:
    if not keys:
        return []
    names = ", ".join(map(repr, keys[:5])) + f" and {len(keys) - 5} more" * (len(keys) > 5)
    return [f"Some entries are code, so any text in them is not translated: {names}."]


class LiteralParser:
    def __init__(self, lexed: Lexed) -> None:
        self._lexed = lexed
        self._repeated: list[Key] = []
        self._hidden: list[str] = []

    def tree(self, first: int, stop: int) -> Tree:
        return Tree(self._lexed.file, self.node(first, stop), self.notices())

    def node(self, first: int, stop: int) -> LiteralNode:
        return self._value("", first, first, stop)

    def notices(self) -> list[str]:
        """About the nodes so far."""
        return repeated_keys_notice(self._repeated) + code_notice(self._hidden)

    def _value(self, key: Key, head: int, first: int, stop: int) -> LiteralNode:
        lexed, items = self._lexed, self._lexed.items
        if first >= stop:
            raise lexed.file.error("a value is missing", items[first - 1].end)
        node = LiteralNode(key, items[head].start, items[first].start, items[stop - 1].end)
        node.text = lexed.string(first, stop)
        if node.text is not None:
            node.quote = items[first].text[0]
            return node
        is_long = lexed.text(first).lower() == "array" and lexed.text(first + 1) == "("
        opening = first + is_long
        closing = lexed.closers.get(opening, -1)
        is_whole = closing == stop - 1 or lexed.text(closing + 1) in _CASTS
        if closing > 0 and is_whole and (is_long or lexed.text(first) in "[{"):
            node.start = items[opening].start
            node.keyword = lexed.file.text[items[first].start : node.start]
            return self._filled(node, opening, closing)
        node.raw = lexed.file.text[node.start : node.end]
        if not _CONSTANT.fullmatch(node.raw):
            node.is_code = node.pinned = True
            self._hidden.append(str(key))
        return node

    def _filled(self, node: LiteralNode, opening: int, closing: int) -> LiteralNode:
        lexed = self._lexed
        members: list[LiteralNode] = []
        ranges = self._ranges(opening + 1, closing)
        arrows = [lexed.find((lexed.language.arrow,), *each) for each in ranges]
        if lexed.language.map_brackets == "{}":
            node.is_list = lexed.text(opening) == "["
        else:
            is_keyed = any(at < stop for at, (_, stop) in zip(arrows, ranges, strict=True))
            node.is_list = bool(ranges) and not is_keyed
        for (first, stop), arrow in zip(ranges, arrows, strict=True):
            beside, above = lexed.notes(first)
            if members and beside:
                members[-1].comment = f"{members[-1].comment}\n{beside}".strip()
            if node.is_list:
                members.append(self._value(len(members), first, first, stop))
            else:
                members.append(self._member(first, arrow, stop))
            members[-1].comment = above
        if members and (beside := lexed.notes(closing)[0]):
            members[-1].comment = beside
        node.members = members
        children: dict[Key, Node] = {member.key: member for member in members}
        node.children = children
        self._repeated += [m.key for m in members if children[m.key] is not m]
        return node

    def _ranges(self, first: int, closing: int) -> list[tuple[int, int]]:
        lexed, ranges = self._lexed, []
        in_type, angles = False, 0
        for at in lexed.level(first, closing):
            text = lexed.text(at)
            in_type |= text in _CASTS and at > first
            angles += in_type * ((text == "<") - (text == ">"))
            if text == "," and angles <= 0:
                ranges.append((first, at))
                first, in_type, angles = at + 1, False, 0
        return ranges + [(first, closing)] * (first < closing)

    def _member(self, first: int, arrow: int, stop: int) -> LiteralNode:
        lexed, items = self._lexed, self._lexed.items
        if first >= stop:
            raise lexed.file.error("an entry is missing before a comma", items[first].start)
        key = lexed.string(first, arrow)
        if key is None and arrow == first + 1 and items[first].kind == "word":
            word = items[first].text
            key = word if lexed.language.map_brackets == "{}" or word.isdigit() else None
        if key is not None and arrow < stop:
            if stop > arrow + 2 and items[arrow + 1].kind == items[arrow + 2].kind == "string":
                raise lexed.file.error("a comma is missing", items[arrow + 1].end)
            node = self._value(key, first, arrow + 1, stop)
            node.key_quote = items[first].text[0] if items[first].kind == "string" else ""
            return node
        start, end = items[first].start, items[stop - 1].end
        raw = lexed.file.text[start:end]
        # A shorthand or a method has its key first. No new entry may take that key again.
        name = items[first].text if items[first].kind == "word" and arrow != first + 1 else raw
        node = LiteralNode(name if lexed.language.map_brackets == "{}" else raw, start, start, end)
        node.raw, node.is_code, node.pinned = raw, True, True
        self._hidden.append(str(node.key)[:40])
        return node
