"""Template tags (Jinja, Liquid, Handlebars, Hugo, ERB, PHP, Thymeleaf, Mailchimp)."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from html import unescape

from tabloc.formats.prose.pieces import ProsePiece

FILLER = "\ue000"
"""Stands for each character of a template tag, so that offsets hold."""

# The bounds keep a file full of unclosed tags from being scanned again for each one.
TAG = re.compile(
    r"""\{\{!--.{0,2000}?--\}\}
      | \{\{(?:[^{}]|\{[^{}]*+\}){1,1000}+\}\}
      | \{%(?:(?!\{%).){0,2000}?%\}
      | \{\#[-+]?\s(?:(?!\{\#).){0,2000}?\#\}
      | <%(?:(?!<%).)*?%>
      | \[[\[(][$\#*@]\{[^\[\]]{0,500}[\])]\]
      | \$\{[^{}\n]{1,500}\}
      | \*\|[A-Z][^|<>\n]{0,100}+\|\*""",
    re.DOTALL | re.VERBOSE,
)
_STATEMENT = re.compile(
    r"""\{[%\#] | <%(?![=-]) | <\?(?!=|php\s+(?:echo|print|_e)\b) | <!\[ | \*\|(?:IF|ELSE|END:)
      | \{\{[~-]?\s*(?:[\#/^!>%<]|(?:else|end|if|range|with|define|block)\b)""",
    re.VERBOSE,
)
VERBATIM = re.compile(
    r"\{%-?\s*(comment|highlight|blocktrans|blocktranslate|javascript|schema|stylesheet"
    r"|trans(?=\s*-?%\}|\s+\w+\s*=))\b"
)
"""Opens a stretch of code, or of text that the template's own catalogue translates."""
_OPENER = re.compile(
    r"\{[{%#]|<[%?]|\[[\[(]|\$\{|\*\||<!\[CDATA\[|<!--|<(script|style)\b[^<>]*(?<!/)>", re.I
)


def is_statement(tag: str) -> bool:
    """Control flow and comments, which a translation must not move. The rest print a value."""
    return bool(_STATEMENT.match(tag))


def _masked(text: str, spans: Iterable[tuple[int, int]]) -> str:
    parts: list[str] = []
    position = 0
    for start, end in spans:
        parts += (text[position:start], FILLER * (end - start))
        position = end
    return "".join(parts) + text[position:]


class Templates:
    def __init__(self, text: str, statements: Iterable[tuple[int, int]] = ()) -> None:
        """`statements` are spans that are known already."""
        self._statements = set(statements)
        self.text = _masked(text, sorted(self._statements))
        self._unclosed: set[str] = set()
        self._spans: list[tuple[int, int]] = []
        for span in sorted([*self._find(), *self._statements]):
            if not self._spans or self._spans[-1][1] <= span[0]:
                self._spans.append(span)
        self.text, self.masked = text, _masked(text, self._spans)

    def _end_of(self, closer: str, start: int) -> int | None:
        if closer not in self._unclosed:
            if found := re.compile(closer, re.I).search(self.text, start):
                return found.end()
            self._unclosed.add(closer)
        return None

    def _find(self) -> Iterator[tuple[int, int]]:
        position = 0
        while opener := _OPENER.search(self.text, position):
            start, position = opener.span()
            end = None
            if opener[1] or opener[0] == "<!--":
                closer = f"</{opener[1]}" if opener[1] else "-->"
                position = self._end_of(closer, position) or position
            elif opener[0] == "<?":
                is_php = self.text.startswith(("php", "="), position)
                end = self._end_of(r"\?>", position) or (len(self.text) if is_php else None)
            elif opener[0].startswith("<!["):
                end = self._end_of(r"\]\]>", position)
            elif verbatim := VERBATIM.match(self.text, start):
                end = self._end_of(rf"\{{%-?\s*end{verbatim[1]}\s*-?%\}}", position)
            if end is None and (tag := TAG.match(self.text, start)):
                end = tag.end()
            if end is not None:
                yield start, end
                position = end

    def pieces(self, start: int, end: int, shift: int = 0) -> list[ProsePiece]:
        """The text and template tags in a span that has no HTML tags."""
        pieces: list[ProsePiece] = []

        def add_text(first: int, last: int) -> None:
            if first < last:
                text = unescape(self.text[first:last])
                pieces.append(ProsePiece("text", first + shift, last + shift, text))

        for index in range(bisect_left(self._spans, (start,)), bisect_left(self._spans, (end,))):
            first, last = self._spans[index]
            add_text(start, first)
            moves = not ((first, last) in self._statements or is_statement(self.text[first:last]))
            pieces.append(
                ProsePiece("placeholder" if moves else "boundary", first + shift, last + shift)
            )
            start = last
        add_text(start, end)
        return pieces
