"""Reads JSON with its offsets, and with the comments and trailing commas that people leave."""

import re
from collections.abc import Callable
from json import JSONDecodeError, JSONDecoder

from tabloc.formats.base import MAX_NESTING
from tabloc.formats.keyed.tree import Key, Node, Tree, repeated_keys_notice
from tabloc.formats.text import TOO_DEEP, TextFile, whole_characters
from tabloc.lazy_patterns import lazy_pattern

COMMENT = r"//[^\r\n]*+|/\*(?s:.*?)\*/"
_CHARACTERS = r'[^"\\\r\n]*+(?:\\.[^"\\\r\n]*+)*+'
STRING = re.compile(f'"({_CHARACTERS})"')

_COMMENT = re.compile(COMMENT)
_LINE_END = re.compile(r"[\r\n]")
_SPACE = r"[ \t\r\n]*+"
_TRIVIA = re.compile(rf"(?:[ \t\r\n]++|{COMMENT})*+")
# Nearly every member of a real file is one match of this.
_TEXT_MEMBER = lazy_pattern(
    rf'{_SPACE}"({_CHARACTERS})"{_SPACE}:{_SPACE}"({_CHARACTERS})"{_SPACE},'
)
_LITERAL = re.compile(r"true|false|null|-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?")
SURROGATE = lazy_pattern("[\ud800-\udfff]")
_decode: Callable[[str, int], tuple[str, int]] = JSONDecoder(strict=False).raw_decode


def parse(data: bytes, locale: str = "") -> Tree:
    """A file that holds no value has a blank root at its end."""
    return _JsonParser(TextFile(data, locales=[locale])).tree()


class _JsonParser:
    def __init__(self, file: TextFile) -> None:
        self._file = file
        self._text = file.text
        self._repeated: list[Key] = []
        self._has_half_characters = False

    def tree(self) -> Tree:
        start = self._skip(0)
        if start == len(self._text):
            return Tree(self._file, Node("", start, start, start))
        if self._text[start] not in "{[":
            raise self._expected("an object or an array", start)
        root = self._value("", start, start, 1)
        if (end := self._skip(root.end)) < len(self._text):
            raise self._expected("the end of the file", end)
        notices = repeated_keys_notice(self._repeated)
        if self._has_half_characters:
            notices.append("A \\u escape spells half of a character, and is read as U+FFFD.")
        return Tree(self._file, root, notices)

    def _skip(self, offset: int) -> int:
        trivia = _TRIVIA.match(self._text, offset)
        return trivia.end() if trivia else offset

    def _expected(self, what: str, offset: int) -> Exception:
        found = self._text[offset : offset + 1]
        if self._text.startswith("<<<<<<<", offset):
            return self._file.error("a merge conflict has not been resolved", offset)
        seen = repr(found) if found else "the end of the file"
        return self._file.error(f"expected {what}, but found {seen}", offset)

    def _unescaped(self, quote: int) -> str:
        try:
            text = _decode(self._text, quote)[0]
        except JSONDecodeError as error:
            raise self._file.error("a backslash starts no valid escape", error.pos) from None
        if SURROGATE.search(text):
            self._has_half_characters = True
            return whole_characters(text)
        return text

    def _string(self, quote: int) -> tuple[str, int]:
        string = STRING.match(self._text, quote)
        if not string:
            raise self._file.error("a string has no closing quote on its line", quote)
        return (self._unescaped(quote) if "\\" in string[1] else string[1]), string.end()

    def _value(self, key: Key, head: int, start: int, depth: int) -> Node:
        opening = self._text[start : start + 1]
        if opening == '"':
            text, end = self._string(start)
            return Node(key, head, start, end, text)
        node = Node(key, head, start, start)
        if opening in ("{", "["):
            if depth > MAX_NESTING:
                raise self._file.error(TOO_DEEP, start)
            node.is_list = opening == "["
            self._fill(node, depth)
        elif literal := _LITERAL.match(self._text, start):
            node.raw, node.end = literal.group(), literal.end()
        else:
            raise self._expected("a value", start)
        return node

    def _fill(self, node: Node, depth: int) -> None:
        text, is_list = self._text, node.is_list
        closing = "]" if is_list else "}"
        members: list[Node] = []
        offset = node.start + 1
        while True:
            while not is_list and (match := _TEXT_MEMBER.match(text, offset)):
                key, value = match.groups()
                head, (start, end) = match.start(1) - 1, match.span(2)
                if "\\" in key:
                    key = self._unescaped(head)
                if "\\" in value:
                    value = self._unescaped(start - 1)
                members.append(Node(key, head, start - 1, end + 1, value))
                offset = match.end()
            gap, offset = offset, self._skip(offset)
            comment = self._comments(gap, offset, members)
            if text.startswith(closing, offset):
                break
            if is_list:
                members.append(self._value(len(members), offset, offset, depth + 1))
            else:
                name, start = self._key(offset)
                members.append(self._value(name, offset, start, depth + 1))
            if comment:
                members[-1].comment = comment
            offset = self._skip(members[-1].end)
            if text.startswith(closing, offset):
                self._comments(members[-1].end, offset, members)
                break
            if not text.startswith(",", offset):
                raise self._expected(f"a comma or {closing!r}", offset)
            offset += 1
        node.end = offset + 1
        node.members = members
        node.children = children = {member.key: member for member in members}
        if len(children) < len(members):
            self._repeated += [m.key for m in members if children[m.key] is not m]

    def _comments(self, start: int, end: int, earlier: list[Node]) -> str:
        """Those for the next member. One that ends a line goes to the member on that line."""
        if self._text.find("/", start, end) < 0:
            return ""
        found = list(_COMMENT.finditer(self._text, start, end))
        words = [" ".join(comment.group().strip("/*").split()) for comment in found]
        starts_line = _LINE_END.search(self._text, start, found[0].start())
        if earlier and not starts_line and _LINE_END.search(self._text, found[0].end(), end):
            earlier[-1].comment = f"{earlier[-1].comment}\n{words.pop(0)}".strip()
        return "\n".join(words)

    def _key(self, offset: int) -> tuple[str, int]:
        """Also answers where its value starts."""
        if not self._text.startswith('"', offset):
            raise self._expected("a key in double quotes", offset)
        key, end = self._string(offset)
        colon = self._skip(end)
        if not self._text.startswith(":", colon):
            raise self._expected("a colon", colon)
        return key, self._skip(colon + 1)
