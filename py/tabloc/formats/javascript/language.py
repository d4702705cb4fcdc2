"""How JavaScript and TypeScript spell their tokens and strings."""

import re
from collections.abc import Iterator

from tabloc.formats.json.parser import COMMENT
from tabloc.formats.literals.language import Lexeme, SourceLanguage
from tabloc.formats.text import LINE_END, TextFile, whole_characters

_LEXEME = re.compile(
    rf"\s++|\A#![^\r\n]*+|{COMMENT}"
    r"""|(?P<string>"(?:[^"\\\r\n]++|\\\r\n|\\[\s\S])*+"|'(?:[^'\\\r\n]++|\\\r\n|\\[\s\S])*+')"""
    r"|(?P<word>[\w$]++)|(?P<sign>=>|\.\.\.|/\*|\S)"
)
_PATTERN = re.compile(r"/(?:[^/\\\[\r\n]++|\\.|\[(?:[^\]\\\r\n]++|\\.)*+\])++/")
_TEMPLATE_TEXT = re.compile(r"(?:[^`\\$]++|\\[\s\S]|\$(?!\{))*+(`|\$\{)")
_ESCAPE = re.compile(r"\\(u\{0*[0-9a-fA-F]{1,6}\}|u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|\r\n|[\s\S])")
_CHARACTERS = dict(zip("ntrbfv0", "\n\t\r\b\f\v\0", strict=True)) | dict.fromkeys(
    ("\n", "\r", "\r\n", "\u2028", "\u2029"), ""
)
_SPELLINGS = {"\n": "\\n", "\r": "\\r", "\t": "\\t"}
_SPECIAL = re.compile(r"""[\\'"`\x00-\x1f\x7f\u2028\u2029]|\$\{""")
DECLARES = ("const", "let", "var")


def _character(escape: re.Match[str]) -> str:
    name = escape[1]
    if len(name) > 2:
        return chr(min(int(name[1:].strip("{}"), 16), 0x10FFFF))
    return _CHARACTERS.get(name, name)


class JavaScript(SourceLanguage):
    comment = COMMENT
    arrow = ":"
    plus = "+"
    map_brackets = "{}"

    def lexemes(self, file: TextFile, offset: int = 0) -> Iterator[Lexeme]:
        text, previous = file.text, ""
        while match := _LEXEME.match(text, offset):
            start, offset = match.span()
            if not (kind := match.lastgroup):
                continue
            if match[0] == "/*":
                raise file.error("a comment is never closed", start)
            if match[0] == "`":
                kind, offset = "string", self._template_end(file, offset)
            elif match[0] == "/" and (previous in "(,=:[!&|?{;" or previous in ("=>", "return")):
                pattern = _PATTERN.match(text, start)
                offset = pattern.end() if pattern else offset
            previous = text[start:offset]
            yield Lexeme(kind, previous, start, offset)

    def _template_end(self, file: TextFile, offset: int) -> int:
        while match := _TEMPLATE_TEXT.match(file.text, offset):
            if match[1] == "`":
                return match.end()
            offset = self._insert_end(file, match.end())
        raise file.error("a template has no closing backtick", offset)

    def _insert_end(self, file: TextFile, offset: int) -> int:
        depth = 1
        for lexeme in self.lexemes(file, offset):
            depth += (lexeme.text == "{") - (lexeme.text == "}")
            if not depth:
                return lexeme.end
        return len(file.text)

    def inserts(self, template: str) -> Iterator[str]:
        """The code in each `${…}`."""
        file, offset = TextFile(template.encode()), 1
        while (match := _TEMPLATE_TEXT.match(template, offset)) and match[1] != "`":
            offset = self._insert_end(file, match.end())
            yield template[match.end() : offset - 1]

    def value(self, literal: str) -> str | None:
        body = literal[1:-1]
        if literal[0] == "`":
            if (first := _TEMPLATE_TEXT.match(literal, 1)) and first[1] != "`":
                return None
            body = LINE_END.sub("\n", body)
        return whole_characters(_ESCAPE.sub(_character, body)) if "\\" in body else body

    def literal(self, text: str, quote: str) -> str:
        def escaped(match: re.Match[str]) -> str:
            sign = match[0]
            if sign in ("\\", quote) or (sign, quote) == ("${", "`"):
                return "\\" + sign
            return sign if sign.isprintable() else _SPELLINGS.get(sign, f"\\u{ord(sign):04x}")

        return quote + _SPECIAL.sub(escaped, text) + quote

    def key(self, name: str, quote: str, bare: bool) -> str:
        is_word = name.isascii() and name.isidentifier()
        return name if bare and is_word else self.literal(name, quote)
