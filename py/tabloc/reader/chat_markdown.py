"""The parser for chat models' Markdown: formulas, real line breaks, and no HTML."""

import re
from bisect import bisect_left
from functools import cache
from typing import Any
from unicodedata import east_asian_width

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.footnote import footnote_plugin

from tabloc.formats.markdown.inline_rules import add_inline_rules
from tabloc.formats.markdown.parser import Parser
from tabloc.formats.prose.pieces import ProsePiece

MOST_NESTING = 40
_LONGEST_FORMULA = 10_000
_WRAPPED_LINE_LENGTHS = range(60, 101)

_OPAQUE = re.compile(
    r"""(?P<formula>
          \$\$[^$]{1,5000}+\$\$
        | \\\((?:[^\\]|\\[^()]){1,2000}+\\\)
        | \\\[(?:[^\\]|\\[^\[\]]){1,5000}+\\\]
          # A price has a digit before or after its sign, or words after its number.
        | (?<![0-9])\$(?![0-9][0-9.,]*+[kKmM]?[\ ,/(]*+(?:[^\W\d_]{3}|[^\x00-\u2fff]))
          (?: (?=\S)[^$\n`]{1,500}+(?<![\s\\])\$(?![0-9])
            | (?=\ (?:[A-Za-z]\ \$|[^$\n]{0,500}?[\\^_=+(]))[^$\n`]{1,500}+(?<=\ )\$(?!\ ?[0-9]) ))
      | (?P<footnote>\[\^[^\s\[\]]{1,50}\])
      | (?P<br><br\ ?/?>)
      | (?P<line>\n[\ \t]*)""",
    re.VERBOSE,
)
_FORMULA_START = re.compile(r"\$\$|\\\[|\\begin\{(\w+\*?)\}")


def _opaque_span(state: StateInline, silent: bool) -> bool:
    match = _OPAQUE.match(state.src, state.pos, state.posMax)
    if match is None or (match["line"] and _is_wrapped(state.src, *match.span())):
        return False
    if not silent:
        token = state.push("opaque", "", 0)
        token.content, token.info = match[0], match.lastgroup or ""
        piece = ProsePiece("boundary" if match["line"] else "placeholder", *match.span())
        token.meta.update(span=match.span(), piece=piece)
    state.pos = match.end()
    return True


def _is_wrapped(text: str, start: int, end: int) -> bool:
    """Whether a line ends only because it was full."""
    line = text[text.rfind("\n", 0, start) + 1 : start]
    runs_on = text[end : end + 1].islower() or len(line) in _WRAPPED_LINE_LENGTHS
    return line.endswith("\\") or (runs_on and (line[-1:].isalpha() or line.endswith(",")))


def _formula_lines(state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
    """A formula on lines of its own, which might otherwise pass for lists and headings."""
    start = state.bMarks[line] + state.tShift[line]
    opener = _FORMULA_START.match(state.src, start)
    if opener is None or state.is_code_block(line):
        return False
    closer = rf"\end{{{opener[1]}}}" if opener[1] else opener[0].replace("[", "]")
    limit = min(state.eMarks[end_line - 1], start + _LONGEST_FORMULA)
    found = state.src.find(closer, opener.end(), limit)
    last = bisect_left(state.eMarks, found, line)
    if found < 0 or state.src[found + len(closer) : state.eMarks[last]].strip(" \t.,。，"):
        return False
    if not silent:
        token = state.push("formula", "", 0)
        token.map = [line, last + 1]
        token.content = state.getLines(line, last + 1, state.blkIndent, False)
        state.line = last + 1
    return True


def _bold_without_spaces(state: StateInline) -> None:
    """In `**注意：**这里`, CommonMark wants a space that Chinese and Japanese do not write."""
    for delimiter in state.delimiters:
        if delimiter.marker == ord("*") and delimiter.length == 2:
            start = state.tokens[delimiter.token].meta["span"][0]
            start -= state.src[start - 1 : start] == "*"
            before, after = state.src[start - 1 : start], state.src[start + 2 : start + 3]
            if before.strip() and after.strip() and "W" in map(east_asian_width, before + after):
                delimiter.open = delimiter.close = True


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """Any address keeps its link's text apart from it. `rendering` decides which to follow."""
        return True


@cache
def chat_markdown() -> MarkdownIt:
    options = {"html": False, "maxNesting": MOST_NESTING, "inline_definitions": True}
    parser = _Markdown("commonmark", options).enable(["table", "strikethrough"])
    parser.use(footnote_plugin, inline=False, move_to_end=False)
    interrupts = ["paragraph", "reference", "blockquote", "list"]
    parser.block.ruler.before("table", "formula", _formula_lines, {"alt": interrupts})
    add_inline_rules(parser)
    parser.inline.ruler.at("opaque", _opaque_span)
    parser.inline.ruler2.before("balance_pairs", "bold_without_spaces", _bold_without_spaces)
    return parser


class ChatParser(Parser):
    """For one section, whose link definitions it learns."""

    def __init__(self) -> None:
        super().__init__(mdx=False)
        self._parser = chat_markdown()

    @property
    def env(self) -> dict[str, Any]:
        return {"references": self._references}
