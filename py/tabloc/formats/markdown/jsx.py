"""Where the tags and expressions of MDX end."""

import re

from tabloc.formats.html.tags import tag_piece
from tabloc.formats.prose.pieces import ProsePiece
from tabloc.formats.prose.templates import FILLER, Templates

_SCRIPT = re.compile(
    r"""[{}] | "(?:[^"\\\n]|\\.)*+" | (?<!\w)'(?:[^'\\\n]|\\.)*+' | `(?:[^`\\]|\\.)*+`
      | /\*(?:(?!/\*).)*?\*/ | (?<!\S)//[^\n{}]*""",
    re.VERBOSE | re.DOTALL,
)
_TAG_START = re.compile(r"</?(?:[A-Za-z_$][\w$.:-]*+(?=[\s/>{])|(?=>))")
_IN_TAG = re.compile(r"""(?:[^<>{"']++|"[^"]*+"|'[^']*+')*+""")


class Jsx:
    """Remembers the braces that it has matched, so that no text is scanned twice."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._ends: dict[int, int | None] = {}
        self._last_comment_end = text.rfind("-->")

    def _expression_end(self, start: int) -> int | None:
        opened: list[int] = []
        position = start
        while start not in self._ends:
            token = _SCRIPT.search(self._text, position)
            if token is None or self._ends.get(token.start(), 0) is None:
                self._ends.update(dict.fromkeys(opened))
                break
            position = token.end()
            if token[0] == "{":
                opened.append(token.start())
            elif token[0] == "}":
                self._ends[opened.pop()] = position
        return self._ends[start]

    def piece(self, start: int) -> ProsePiece | None:
        """The tag, expression or comment at `start`."""
        text = self._text
        if text.startswith("{", start):
            end = self._expression_end(start)
            is_comment = text.startswith("{/*", start)
            return ProsePiece("placeholder", start, end, loose=is_comment) if end else None
        if text.startswith("<!--", start) and start + 2 <= self._last_comment_end:
            return ProsePiece("placeholder", start, text.index("-->", start + 2) + 3, loose=True)
        name = _TAG_START.match(text, start)
        if name is None:
            return None
        masked, position = [name[0]], name.end()
        while attributes := _IN_TAG.match(text, position):
            masked.append(attributes[0])
            position = attributes.end()
            if text.startswith(">", position):
                source = Templates("".join(masked) + ">")
                return tag_piece(source, 0, len(source.text), shift=start, jsx=True)
            end = self._expression_end(position) if text.startswith("{", position) else None
            if end is None:
                break
            masked.append(FILLER * (end - position))
            position = end
        return None


def jsx_of(text: str, env: dict[int, Jsx]) -> Jsx:
    """The scanner for `text`, which it keeps alive, so that its id stays its own."""
    if id(text) not in env:
        env[id(text)] = Jsx(text)
    return env[id(text)]
