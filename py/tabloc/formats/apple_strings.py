"""Apple `.strings`."""

import re
from collections.abc import Iterator

from tabloc.errors import FormatError
from tabloc.formats.keyvalue import KeyValue, PairDocument, PairFile
from tabloc.formats.text import LINE_END, TextFile, whole_characters

_COMMENT = r"/\*.*?\*/|//[^\r\n]*+"
_SKIP = rf"(?:\s++|{_COMMENT})*+"
_STRING = r""""(?:[^"\\]++|\\.)*+"|'(?:[^'\\]++|\\.)*+'|[\w$:./-]++"""
_PAIR = re.compile(
    rf"{_SKIP}(?P<key>{_STRING}){_SKIP}(?:={_SKIP}(?P<value>{_STRING}){_SKIP})?;"
    r"(?:[ \t]*+(?P<comment>(?>/\*[^\r\n]*?\*/)|//[^\r\n]*+)?[ \t]*+(?![^\r\n]))?",
    re.DOTALL,
)
_COMMENTS = re.compile(_COMMENT, re.DOTALL)
_EXPECTED = tuple(
    (re.compile(pattern, re.DOTALL), cause)
    for pattern, cause in (
        (_STRING, 'expected a key, as in "key" = "text";'),
        ("=", "expected = after the key"),
        (_STRING, "expected a text in quotes after ="),
        (";", "expected ; after the text, or a quote inside it lacks its backslash"),
    )
)
_BLANK = re.compile(_SKIP, re.DOTALL)
_ESCAPE = re.compile(r"\\([Uu][0-9a-fA-F]{1,4}|[0-7]{1,3}|.)", re.DOTALL)
_CHARACTERS = dict(zip("ntrabfv", "\n\t\r\a\b\f\v", strict=True))
_SPELLINGS = str.maketrans(
    {'"': '\\"', "\\": "\\\\", **{sign: "\\" + name for name, sign in _CHARACTERS.items()}}
)
_NOT_A_NOTE = re.compile(r'No comment provided by engineer|MARK:|"[^"]*"\s*=')
_FILE_HEADER = re.compile(r"copyright|created by|\.strings\b", re.IGNORECASE)


class StringsFile(PairFile):
    def scan(self) -> Iterator[KeyValue]:
        text, position = self.file.text, 0
        while match := _PAIR.match(text, position):
            key = self._unquoted(match["key"])
            start, notes = self._comments_above(position, match.start("key"))
            if match["comment"]:
                notes.append(_comment_text(match["comment"]))
            note = "\n".join(note for note in notes if note and not _NOT_A_NOTE.match(note))
            position = match.end()
            if match["value"]:
                value = self._unquoted(match["value"])
                yield KeyValue(key, value, note, start, *match.span("value"), position)
            else:
                yield KeyValue(
                    key, key, note, start, match.end("key"), match.end("key"), position, " = "
                )
        if self._skip(position) < len(text):
            raise self._diagnosis(position)

    def _comments_above(self, floor: int, start: int) -> tuple[int, list[str]]:
        """Where the entry starts with them, and what they say."""
        text = self.file.text
        notes: list[str] = []
        for comment in reversed(list(_COMMENTS.finditer(text, floor, start))):
            is_detached = len(LINE_END.findall(text, comment.end(), start)) > 1
            if is_detached or (not floor and _FILE_HEADER.search(comment[0])):
                break
            notes.append(_comment_text(comment[0]))
            start = comment.start()
        return floor + len(text[floor:start].rstrip(" \t")), notes[::-1]

    def _unquoted(self, string: str) -> str:
        if string[0] not in "\"'":
            return string
        text = string[1:-1].replace("\r\n", "\n")
        return whole_characters(_ESCAPE.sub(_character, text)) if "\\" in text else text

    def _skip(self, position: int) -> int:
        blank = _BLANK.match(self.file.text, position)
        return blank.end() if blank else position

    def _diagnosis(self, position: int) -> FormatError:
        text = self.file.text
        for step, (pattern, cause) in enumerate(_EXPECTED):
            start = self._skip(position)
            if text.startswith("/*", start):
                return self.file.error("a comment has no closing */", start)
            if match := pattern.match(text, start):
                position = match.end()
            elif pattern.pattern == _STRING and text.startswith('"', start):
                return self.file.error("a string has no closing quote", start)
            else:
                return self.file.error(cause, position if step else start)
        return self.file.error(_EXPECTED[0][1], position)

    def spell(self, value: str, source: PairFile) -> str:
        return f'"{value.translate(_SPELLINGS)}"'


def _character(escape: re.Match[str]) -> str:
    name = escape[1]
    if name[0] in "Uu" and len(name) > 1:
        return chr(int(name[1:], 16))
    return chr(int(name, 8)) if name[0] in "01234567" else _CHARACTERS.get(name, name)


def _comment_text(comment: str) -> str:
    lines = comment[2:].removesuffix("*/").splitlines()
    return "\n".join(filter(None, (line.strip("/* \t") for line in lines)))


class StringsDocument(PairDocument):
    # A key that a language's table lacks shows as the key, not as the source text.
    falls_back = False
    usual_syntax = "apple"

    def open(self, data: bytes) -> PairFile:
        if data.startswith((b"bplist", b"<?xml")):
            cause = "this is a compiled .strings file; use the one from the project's source"
            raise FormatError(cause, 1)
        return StringsFile(TextFile(data))


read = StringsDocument
