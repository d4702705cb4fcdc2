"""Android's own escapes and quoting, which apply to the text that the XML parser gives."""

import re

from tabloc.formats.text import whole_characters
from tabloc.formats.xml.escaping import UNFIT

_SPACE = " \t\n\r"
_SYNTAX = re.compile(r'["\\\t\n\r]|  ')
_TOKEN = re.compile(
    r'(?P<tag></?[A-Za-z][^<>"]*+(?:"[^<>"]*+"[^<>"]*+)++>)'
    r'|\\u(?P<hex>[0-9a-fA-F]{4})|\\(?P<escaped>.?)|(?P<space>[ \t\n\r]+)|"|[^"\\< \t\n\r]+|<',
    re.DOTALL,
)
_ESCAPED = {"n": "\n", "t": "\t"}
_ESCAPES = str.maketrans({"\\": r"\\", '"': r"\"", "'": r"\'", "\n": r"\n", "\t": r"\t"})
# Android would collapse or trim these, or take them for a line end.
_FRAGILE = re.compile(r"[\r\x85\u2028\u2029]|\A\s|\s\Z|(?<=\s)\s")


def unescape(text: str, bare_tags: set[str]) -> str:
    """HTML tags keep their unescaped quotes, which Android drops; `bare_tags` collects those."""
    if not _SYNTAX.search(text):
        return text.strip(_SPACE)
    pieces: list[str] = []
    quoted = spaced = False
    for token in _TOKEN.finditer(text):
        kind, piece = token.lastgroup, token[0]
        if piece == '"':
            quoted = not quoted
            continue
        if kind == "space" and not quoted:
            spaced = True
            continue
        if kind == "tag" and "\\" in piece:
            piece = "<" + unescape(piece[1:], bare_tags)
        elif kind == "tag":
            bare_tags.add(piece)
        elif kind == "hex":
            piece = chr(int(token["hex"], 16))
        elif kind == "escaped":
            piece = _ESCAPED.get(token["escaped"], token["escaped"])
        pieces.append(" " + piece if spaced and pieces else piece)
        spaced = False
    # An emoji may be written as two escapes.
    return whole_characters("".join(pieces))


def escape(text: str, quoted: bool, bare_tags: set[str]) -> str:
    text = text.translate(_ESCAPES)
    for tag in bare_tags:
        text = text.replace(tag.translate(_ESCAPES), tag)
    text = UNFIT.sub(_as_number, text)
    if quoted:
        return '"' + text.replace("\r", r"\u000D") + '"'
    text = _FRAGILE.sub(_as_number, text)
    return "\\" + text if text.startswith(("@", "?")) else text


def _as_number(match: re.Match[str]) -> str:
    return f"\\u{ord(match[0]):04X}"
