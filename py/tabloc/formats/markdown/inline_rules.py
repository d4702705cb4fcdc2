"""Inline rules that note where their tokens are, and rules for what is not prose."""

import re
from collections.abc import Callable
from typing import TypeAlias

from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_inline import StateInline

from tabloc.formats.markdown.jsx import jsx_of
from tabloc.formats.prose.pieces import ProsePiece
from tabloc.formats.prose.templates import TAG, is_statement

Rule: TypeAlias = Callable[[StateInline, bool], bool]

_OPAQUE = re.compile(
    r"""\$\$[^$]+\$\$ | \$(?=\S)[^$\n`]{1,500}(?<![\s\\])\$(?!\d)   # maths, but not two prices
      | \\\\\([^\n]{1,500}?\\\\\)
      | \[\^[^\s\[\]]+\]                                          # a footnote
      | \[\[[^\[\]\n]+\]\](?![(\[]) | \[TOC\]                      # a wiki link
      | (?<=[^\\]\])\[[^\[\]\\\n]+\](?![(\[])                     # a label defined elsewhere
      | \{(?::|\ ?[\#.][\w-]|\ ?[\w-]+=)[^{}\n]*\}                # an attribute list
      | (?<![A-Za-z0-9:]):(?:[a-z][a-z0-9_+-]+|[+-]1):(?![A-Za-z0-9])  # an emoji
      | (?<![\w+])\+\+[\w-]++(?:\+[\w-]++)*+\+\+(?![\w+])            # keys in MkDocs
      | \{[a-z][\w:-]*+\}`[^`\n]++`                               # a MyST role""",
    re.VERBOSE,
)


def _opaque(state: StateInline, silent: bool) -> bool:
    start = state.pos
    if state.src[start] not in "${[<\\:+":
        return False
    piece = None
    if state.env["mdx"] and state.src[start] in "<{":
        piece = jsx_of(state.src, state.env.setdefault("jsx", {})).piece(start)
    if piece is None and (match := TAG.match(state.src, start, state.posMax)):
        piece = ProsePiece("boundary" if is_statement(match[0]) else "placeholder", *match.span())
    if piece is None and (match := _OPAQUE.match(state.src, start, state.posMax)):
        piece = ProsePiece("placeholder", *match.span(), loose=match[0].startswith("{:"))
    if piece is None or piece.end > state.posMax:
        return False
    if not silent:
        state.push("opaque", "", 0).meta.update(span=(start, piece.end), piece=piece)
    state.pos = piece.end
    return True


def _located(rule: Rule, first_characters: str) -> Rule:
    def located(state: StateInline, silent: bool) -> bool:
        start, count = state.pos, len(state.tokens)
        if state.src[start] not in first_characters or not rule(state, silent):
            return False
        if silent or len(state.tokens) == count:
            return True
        last = state.tokens[-1]
        if first_characters in ("*_", "~"):
            # A token for each delimiter; which of them are emphasis is decided later.
            end = state.pos
            for token in reversed(state.tokens):
                token.meta["span"] = (end - len(token.content), end)
                end -= len(token.content)
                if end <= start:
                    break
        elif last.type == "link_close" and last.markup != "autolink":
            text_end = state.md.helpers.parseLinkLabel(state, start, True)
            opener = next(t for t in state.tokens[count:] if t.type == "link_open")
            opener.meta["span"] = (start, start + 1)
            last.meta.update(span=(text_end, state.pos), text_start=start + 1)
        else:
            last.meta["span"] = (start, state.pos)
        return True

    return located


def _strikethrough(state: StateInline, silent: bool) -> bool:
    """Exactly two tildes, as on GitHub."""
    around = state.src[max(state.pos - 2, 0) : state.pos + 3].replace("\\~", "")
    return "~~~" not in around and rules_inline.strikethrough.tokenize(state, silent)


def add_inline_rules(parser: MarkdownIt) -> None:
    rules: list[tuple[str, Rule, str]] = [
        ("newline", rules_inline.newline, "\n"),
        ("escape", rules_inline.escape, "\\"),
        ("backticks", rules_inline.backtick, "`"),
        ("strikethrough", _strikethrough, "~"),
        ("emphasis", rules_inline.emphasis.tokenize, "*_"),
        ("link", rules_inline.link, "["),
        ("image", rules_inline.image, "!"),
        ("autolink", rules_inline.autolink, "<"),
        ("html_inline", rules_inline.html_inline, "<"),
        ("entity", rules_inline.entity, "&"),
    ]
    for name, rule, first_characters in rules:
        parser.inline.ruler.at(name, _located(rule, first_characters))
    parser.inline.ruler.after("text", "opaque", _opaque)
    parser.inline.ruler.disable("footnote_ref")
