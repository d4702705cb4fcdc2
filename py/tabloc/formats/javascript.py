"""JavaScript and TypeScript modules that export an object of strings."""

import re
from collections.abc import Iterator

from tabloc.formats.json.parser import COMMENT
from tabloc.formats.keyed.tree import Node, Tree
from tabloc.formats.literals.document import LiteralDocument
from tabloc.formats.literals.language import Lexed, Lexeme, SourceLanguage
from tabloc.formats.literals.parser import LiteralParser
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
            depth, offset = 1, len(file.text)
            for lexeme in self.lexemes(file, match.end()):
                depth += (lexeme.text == "{") - (lexeme.text == "}")
                if not depth:
                    offset = lexeme.end
                    break
        raise file.error("a template has no closing backtick", offset)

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


def exported_objects(lexed: Lexed) -> list[int]:
    """Where each exported object opens: the default export's alone, if it is one."""
    text = lexed.text
    declared: dict[str, int] = {}
    default: list[int] = []
    named: list[int] = []
    listed: list[int] = []
    name, is_exported = "", False
    for at in lexed.level():
        if text(at) in DECLARES and text(at - 1) != "as":
            name, is_exported = text(at + 1), text(at - 1) == "export"
        elif text(at) == "=" and name:
            declared[name], name = at + 1, ""
            named += [at + 1] * is_exported
        elif (text(at - 1), text(at)) in (("export", "default"), ("export", "="), ("exports", "=")):
            default.append(at + 1)
        elif (text(at - 3), text(at - 2), text(at)) == ("exports", ".", "="):
            named.append(at + 1)
        elif (text(at - 1), text(at)) == ("export", "{"):
            listed += range(at + 1, lexed.closers[at])

    def resolved(at: int) -> int | None:
        """Through names, brackets and wrappers such as `defineMessages<T>(…)`."""
        seen = set()
        while text(at) != "{":
            if at in seen or not text(at):
                return None
            seen.add(at)
            if text(at) in declared:
                at = declared[text(at)]
            elif text(at) == "<":
                at = lexed.find((">",), at) + 1
            elif text(at) in ("(", ".") or text(at + 1) in ("(", ".", "<"):
                if text(at) == "(" and text(lexed.closers[at] + 1) in ("=>", "{", ":"):
                    return None
                at += 1
            else:
                return None
        return at

    for starts in (default, named + listed):
        if found := [at for at in map(resolved, starts) if at is not None]:
            return list(dict.fromkeys(found))
    return []


class JavaScriptDocument(LiteralDocument):
    language = JavaScript()

    def _parse(self, data: bytes, locale: str = "") -> Tree:
        file = TextFile(data, locales=[locale])
        if not file.text.strip():
            return Tree(file, Node("", 0, 0, 0))
        lexed = Lexed(file, self.language)
        if not (objects := exported_objects(lexed)):
            raise file.error("the module exports no object of strings", 0)
        tree = LiteralParser(lexed).tree(objects[0], lexed.closers[objects[0]] + 1)
        if len(objects) > 1:
            tree.notices.append("The module exports several objects. Only the first is read.")
        return tree


read = JavaScriptDocument
