"""PO's strings, which are C string literals side by side."""

import re

STRING = r'"[^"\\\r\n]*+(?:\\[^\r\n][^"\\\r\n]*+)*+"'
LITERAL = re.compile(STRING)

_CHARACTERS = dict(zip('ntrabfv"\\', '\n\t\r\a\b\f\v"\\', strict=True))
_ESCAPED = str.maketrans({character: "\\" + name for name, character in _CHARACTERS.items()})
_NEEDS_ESCAPE = re.compile(r'["\\\a-\r]')
_ESCAPE = re.compile(r"((?:\\(?:[0-3]?[0-7]{1,2}|x[0-9a-fA-F]{1,2}))+)|\\(.)")
_LINE = re.compile(r"[^\n]*\n|[^\n]+")


def unquoted(literals: str, encoding: str) -> str:
    if literals.count('"') == 2:
        text = literals[1:-1]
    else:
        text = "".join([literal[1:-1] for literal in LITERAL.findall(literals)])
    if "\\" not in text:
        return text

    def unescaped(escape: re.Match[str]) -> str:
        if escape[2]:
            return _CHARACTERS.get(escape[2], escape[0])
        # Numeric escapes are bytes in the file's charset.
        numbers = escape[1].split("\\")[1:]
        data = bytes(int(n[1:], 16) if n[0] == "x" else int(n, 8) for n in numbers)
        return data.decode(encoding, "replace")

    return _ESCAPE.sub(unescaped, text)


def quoted_lines(text: str) -> list[str]:
    return [f'"{line.translate(_ESCAPED)}"' for line in _LINE.findall(text)]


def quoted(text: str, newline: str) -> str:
    """Broken after each line of the text, as gettext does."""
    if not _NEEDS_ESCAPE.search(text):
        return f'"{text}"'
    lines = quoted_lines(text)
    return lines[0] if len(lines) == 1 else newline.join(['""', *lines])
