"""PHP: a returned array, as in Laravel, or assignments such as `$lang['key'] = '…';`."""

import re
from collections.abc import Iterator, Mapping

from tabloc.formats.base import Document, ReadOptions
from tabloc.formats.keyed.dialect import Dialect
from tabloc.formats.keyed.tree import Node, Tree
from tabloc.formats.keyvalue import KeyValue, PairDocument, PairFile
from tabloc.formats.literals.document import LiteralDocument
from tabloc.formats.literals.language import Lexed, Lexeme, SourceLanguage
from tabloc.formats.literals.parser import LiteralParser, code_notice
from tabloc.formats.text import Splice, TextFile, space_before
from tabloc.inline.strings import GENERAL, Tokens

_COMMENT = r"(?://|#)(?:[^\r\n?]++|\?(?!>))*+|/\*(?s:.*?)\*/"
_LEXEME = re.compile(
    rf"\s++|{_COMMENT}"
    r"""|(?P<string>"(?:[^"\\]++|\\[\s\S])*+"|'(?:[^'\\]++|\\[\s\S])*+'"""
    r"""|<<<[ \t]*["']?(?P<tag>\w++)["']?(?=[\r\n])(?s:.*?)[\r\n][ \t]*(?P=tag)\b)"""
    r"|(?P<word>[\w$]++)|(?P<sign>=>|\?>|/\*|<<<|\S)"
)
_OPENING = re.compile(r"(?i)<\?(?:php)?")
_HEREDOC = re.compile(r"(?s)[^\r\n]*(?:\r\n?|\n)(?:(.*?)(?:\r\n?|\n))?([ \t]*)\w+")
_VARIABLE = re.compile(r"(?:[^\\${]++|\\[\s\S]|\$(?![A-Za-z_{\x80-\U0010ffff])|\{(?!\$))*+[${]")
_ESCAPE = re.compile(rb'\\([ntrvef\\$"]|[0-7]{1,3}|x[0-9a-fA-F]{1,2}|u\{[0-9a-fA-F]{1,6}\})')
_CHARACTERS = dict(zip(b"ntrvef", b"\n\t\r\v\x1b\f", strict=True))
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")
_SPELLINGS = {"\n": "\\n", "\r": "\\r", "\t": "\\t"}


def _bytes(escape: re.Match[bytes]) -> bytes:
    name = escape[1]
    if name.isdigit():
        return bytes([int(name, 8) % 256])
    if name.startswith(b"u"):
        return chr(min(int(name[2:-1], 16), 0x10FFFF)).encode(errors="replace")
    return bytes([int(name[1:], 16) if name[1:] else _CHARACTERS.get(name[0], name[0])])


class Php(SourceLanguage):
    comment = _COMMENT
    arrow = "=>"
    plus = "."
    map_brackets = "[]"

    def lexemes(self, file: TextFile) -> Iterator[Lexeme]:
        opening = _OPENING.search(file.text)
        if not opening and file.text.strip():
            raise file.error("there is no <?php tag", 0)
        for match in _LEXEME.finditer(file.text, opening.end() if opening else 0):
            if match[0] in ("/*", "<<<"):
                raise file.error(f"{match[0]!r} is never closed", match.start())
            if match.lastgroup:
                yield Lexeme(match.lastgroup, match[0], *match.span())
            if match[0] == "?>":
                break

    def value(self, literal: str) -> str | None:
        body = literal[1:-1]
        if literal[0] == "'":
            return re.sub(r"\\([\\'])", r"\1", body)
        if literal[0] == "<" and (heredoc := _HEREDOC.fullmatch(literal)):
            body = re.sub(f"(?m)^{heredoc[2]}", "", heredoc[1] or "")
            if literal[3:].lstrip().startswith("'"):
                return body
            body = re.sub(r'(\\\\)|\\(?=")', r"\\\\", body)
        if _VARIABLE.match(body):
            return None
        return _ESCAPE.sub(_bytes, body.encode()).decode(errors="replace")

    def literal(self, text: str, quote: str) -> str:
        if quote != '"' and not _CONTROL.search(text):
            return "'" + re.sub(r"'|\\(?=[\\']|\Z)", r"\\\g<0>", text) + "'"
        text = re.sub(r'[\\"$]', r"\\\g<0>", text)
        return '"' + _CONTROL.sub(lambda c: _SPELLINGS.get(c[0], f"\\x{ord(c[0]):02x}"), text) + '"'

    def key(self, name: str, quote: str, bare: bool) -> str:
        is_number = re.fullmatch(r"0|[1-9][0-9]{0,8}", name)
        return name if bare and is_number else self.literal(name, quote)


_PHP = Php()


def _array(lexed: Lexed) -> tuple[int, int] | None:
    """The one that is returned, or else the first that is given to a variable."""
    text = lexed.text
    arrays: dict[str, tuple[int, int]] = {}
    for at in lexed.level():
        opening = at + 1 + (text(at + 1).lower() == "array")
        is_return = text(at).lower() == "return"
        if text(opening) == ("[" if opening == at + 1 else "("):
            span = at + 1, lexed.closers[opening] + 1
            if is_return:
                return span
            if text(at) == "=" and text(at - 1).startswith("$"):
                arrays[text(at - 1)] = span
        elif is_return and text(at + 1) in arrays:
            return arrays[text(at + 1)]
    return next(iter(arrays.values()), None)


class PhpArrays(Dialect):
    has_plural_keys = False
    hints = ("laravel",)


class PhpArrayDocument(LiteralDocument):
    language = _PHP

    def _parse(self, data: bytes, locale: str = "") -> Tree:
        file = TextFile(data, locales=[locale])
        if not file.text.strip():
            return Tree(file, Node("", 0, 0, 0))
        lexed = Lexed(file, _PHP)
        if not (span := _array(lexed)):
            raise file.error("the file returns no array of strings", 0)
        return LiteralParser(lexed).tree(*span)

    def _dialect_of(self, messages: Node) -> Dialect:
        return PhpArrays(self._tree.file.text, GENERAL | Tokens.PIPES | Tokens.COLON)


class AssignmentFile(PairFile):
    def scan(self) -> Iterator[KeyValue]:
        self.lexed = lexed = Lexed(self.file, _PHP)
        self.hidden: list[str] = []
        items = lexed.items
        for first in lexed.level():
            if not lexed.text(first).startswith("$"):
                continue
            keys, at = [], first + 1
            while lexed.text(at) == "[" and (key := self._key(at)):
                keys.append(key)
                at = lexed.closers[at] + 1
            if not keys or lexed.text(at) != "=":
                continue
            stop = lexed.find((";", "?>"), at)
            value = lexed.string(at + 1, stop)
            if value is None or lexed.text(stop) != ";":
                self.hidden.append(".".join(keys))
                continue
            yield KeyValue(
                ".".join(keys),
                value,
                lexed.notes(first)[1] if first else "",
                space_before(self.file.text, items[first].start),
                items[at + 1].start,
                items[stop - 1].end,
                items[stop].end,
            )

    def _key(self, bracket: int) -> str | None:
        inside = self.lexed.text(bracket + 1)
        if inside.isdigit() and self.lexed.closers[bracket] == bracket + 2:
            return inside
        return self.lexed.string(bracket + 1, self.lexed.closers[bracket])

    def spell(self, value: str, source: PairFile) -> str:
        model = self if self.pairs else source
        return _PHP.literal(value, model.file.text[model.pairs[0].value_start])

    def placed(self, source: PairFile, new: Mapping[str, str]) -> list[Splice]:
        if not new or self.by_key.keys() & source.by_key.keys():
            return super().placed(source, new)
        items, newline = self.lexed.items, self.file.newline
        end = items[-1].start if items and items[-1].text == "?>" else len(self.file.text)
        opening = "" if self.file.text.strip() else "<?php"
        return [Splice(end, end, newline.join([opening, *new.values(), ""]))]


class PhpAssignmentDocument(PairDocument):
    falls_back = False

    def open(self, data: bytes) -> PairFile:
        file = AssignmentFile(TextFile(data))
        if data is self.data and not self.blocks:
            self.notices += code_notice(file.hidden)
        return file


def read(data: bytes, options: ReadOptions) -> Document:
    file = AssignmentFile(TextFile(data))
    span = _array(file.lexed)
    # `$lang = array();` often opens a file of assignments.
    if file.pairs and not (span and span[1] - span[0] > 3):
        return PhpAssignmentDocument(data, options)
    return PhpArrayDocument(data, options)
