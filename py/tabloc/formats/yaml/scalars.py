"""Which plain scalars are text, and how to spell a text in each of YAML's styles."""

import re

from yaml.resolver import Resolver

from tabloc.formats.keyed.tree import Key

_ANSWERS = ("yes", "no", "on", "off")
_KEYWORDS = (*_ANSWERS, "y", "n", "true", "false", "null")
_UNPRINTABLE = "\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff\ud800-\udfff"
_needs_escapes = re.compile(f"[{_UNPRINTABLE}]").search
_TO_ESCAPE = re.compile(f'["\\\\\t\n{_UNPRINTABLE}]')
_ESCAPES = {'"': '\\"', "\\": "\\\\", "\t": "\\t", "\n": "\\n", "\r": "\\r"}
_breaks_plain = re.compile(r": | #|[: ]\Z|[\t\n]").search
breaks_flow = re.compile(r"[,:?\[\]{}]").search
_is_symbol = re.compile(r""":(?:[\w.]+[?!]?|"[^"]*"|'[^']*')""").fullmatch
_HEADER = re.compile(r"[|>][-+]?(\d?)[-+]?([^\r\n]*)")
_FIRST_INDENT = re.compile(r"[\r\n]( *)[^ \r\n]")
_FOLDED_BREAK = re.compile(r"(?m)^([^ \t\n].*\n)(?=\n*+[^ \t\n])")


def is_text(plain: str, key: Key) -> bool:
    """Not a number, date, switch or Ruby symbol. `Yes` is taken for the word that it looks like."""
    if plain.lower() in _ANSWERS:
        return not plain.islower() or plain == key
    resolvers = Resolver.yaml_implicit_resolvers.get(plain[0], ())
    return not (_is_symbol(plain) or any(pattern.match(plain) for _, pattern in resolvers))


def double_quoted(text: str) -> str:
    return '"' + _TO_ESCAPE.sub(lambda m: _ESCAPES.get(m[0]) or f"\\u{ord(m[0]):04X}", text) + '"'


def on_one_line(text: str, style: str | None, in_flow: bool) -> str:
    """In `style` if that holds the text in every version of YAML, and else in double quotes."""
    if style == '"' or "\n" in text or _needs_escapes(text):
        return double_quoted(text)
    if style == "'":
        return "'" + text.replace("'", "''") + "'"
    starts_safely = text[:1].isalpha() or text.startswith(("(", "¿", "¡", "«", "„", "“", "「"))
    if not starts_safely or text.lower() in _KEYWORDS or _breaks_plain(text):
        return double_quoted(text)
    return double_quoted(text) if in_flow and breaks_flow(text) else text


def as_block(text: str, old: str, old_text: str, newline: str, ends_file: bool) -> str:
    """In the style and indentation of the block scalar `old`, where a block can hold the text."""
    header, first = _HEADER.match(old), _FIRST_INDENT.search(old)
    digit, comment = header.groups() if header else ("", "")
    body = text.removesuffix("\n")
    if (
        not (first and body[:1].strip())
        or _needs_escapes(text)
        or re.search(r"(?m)^[ \t]+$|\n\Z", body)
        or (ends_file and body != text)
    ):
        return double_quoted(text) + comment
    old_text = old_text.lstrip("\n")
    indent = " " * (len(first[1]) - len(old_text) + len(old_text.lstrip(" ")))
    chomping = "-" * (body == text)
    if old[0] == ">":
        body = _FOLDED_BREAK.sub("\\1\n", body)
    lines = (line and indent + line for line in body.split("\n"))
    return newline.join((f"{old[0]}{digit}{chomping}{comment}", *lines))
