"""markdown-it, set up for one file, and its inline tokens as pieces."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.common.utils import unescapeAll
from markdown_it.helpers import parseLinkDestination, parseLinkTitle
from markdown_it.token import Token

from tabloc.formats.base import MAX_NESTING
from tabloc.formats.html.tags import tag_piece
from tabloc.formats.markdown.block_rules import add_block_rules
from tabloc.formats.markdown.inline_rules import add_inline_rules
from tabloc.formats.prose.pieces import Inner, ProsePiece, collapsed
from tabloc.formats.prose.templates import FILLER, TAG, Templates

EMPHASIS = {"em": "*", "strong": "**", "s": "~~"}
_SPACES = re.compile(r"\s*")
_MARKER = re.compile(r"\[[ xX]\](?=\s)|\[![A-Za-z-]+\][+-]?(?![(\[])")
_LINE_MARKER = re.compile(r"(?m)^ *(?::(?= )|\*\[[^\]\n]+\]:)")
_TEMPLATED_ADDRESS = re.compile(r"\]\((?:[^\s(){\]]*+\{[{%][^{}]*+\}\}?)++")
_ANCHOR = re.compile(r"(?:\\?\{:? ?#[^{}]+\}|\[\[[^\[\]]+\]\]|\{/\*[^{}]*\*/\})\Z")
_ID_AMONG_ATTRIBUTES = re.compile(r"\{[^{}#]*+(?<= )#[^{}]++\}\Z")


class _MarkdownParser(MarkdownIt):
    """Nothing is rendered, so every address is taken as it is."""

    def validateLink(self, url: str) -> bool:
        return True

    def normalizeLink(self, url: str) -> str:
        return url


@cache
def _parser(mdx: bool, as_version_1: bool) -> MarkdownIt:
    options = {"maxNesting": MAX_NESTING + 1, "inline_definitions": True}
    parser = _MarkdownParser("commonmark", options).enable(["table", "strikethrough"])
    add_block_rules(parser, mdx, as_version_1)
    add_inline_rules(parser)
    return parser


def has_anchor(heading: str) -> bool:
    return bool(_ANCHOR.search(heading) or _ID_AMONG_ATTRIBUTES.search(heading))


def destination_parts(text: str, start: int, end: int) -> list[Inner]:
    """The in-page link and the title in `address "title"`."""

    def after_spaces(position: int) -> int:
        spaces = _SPACES.match(text, position, end)
        return spaces.end() if spaces else position

    start = after_spaces(start)
    address = parseLinkDestination(text, start, end)
    if not address.ok:
        return []
    parts: list[Inner] = []
    if address.str.startswith("#"):
        bracket = text[start] == "<"
        parts.append(Inner("fragment", start + 1 + bracket, address.pos - bracket))
    start = after_spaces(address.pos)
    title = parseLinkTitle(text, start, end)
    if title.ok and title.str.strip():
        first, last = start + 1, title.pos - 1
        piece = ProsePiece("text", first, last, unescapeAll(text[first:last]))
        if not TAG.search(piece.text):
            parts.append(Inner("link title", first, last, [piece], text[start] + text[last]))
    return parts


class Parser:
    def __init__(self, mdx: bool, as_version_1: bool = False) -> None:
        self.mdx = mdx
        self._as_version_1 = as_version_1
        self._parser = _parser(mdx, as_version_1)
        self._references: dict[str, Any] = {}

    def blocks(self, text: str) -> list[Token]:
        """Also learns the link definitions in `text`."""
        env: dict[str, Any] = {"mdx": self.mdx, "references": self._references}
        return self._parser.block.parse(text, self._parser, env, []) or []

    def is_paragraph(self, text: str) -> bool:
        tokens = self._parser.block.parse(text, self._parser, {"mdx": self.mdx}, []) or []
        return [token.type for token in tokens] == ["paragraph_open", "inline", "paragraph_close"]

    def pieces(self, text: str, kind: str = "") -> list[ProsePiece]:
        """Leaves out what marks a task, an alert or a heading's anchor."""
        start, end = 0, len(text)
        if kind == "heading" and (anchor := _ANCHOR.search(text)):
            end = anchor.start() + (self._as_version_1 and anchor[0].startswith("\\"))
        elif kind == "paragraph" and (marker := _MARKER.match(text)):
            start = marker.end()
        # Without its spaces, a template tag can be a link's address.
        masked = _TEMPLATED_ADDRESS.sub(lambda m: m[0].replace(" ", FILLER), text[:end])
        env = {"mdx": self.mdx, "references": self._references}
        tokens = self._parser.inline.parse(" " * start + masked[start:], self._parser, env, [])
        return list(self._pieces(tokens, text, start, end, 0))

    def _pieces(
        self, tokens: Sequence[Token], text: str, position: int, end: int, shift: int
    ) -> Iterator[ProsePiece]:
        for token in tokens:
            if "span" in token.meta and token.type not in ("text", "softbreak"):
                piece = self._piece(token, text, shift)
                yield from _texts(text, position, piece.start)
                yield piece
                position = piece.end
        yield from _texts(text, position, end)

    def _piece(self, token: Token, text: str, shift: int) -> ProsePiece:
        start, end = (offset + shift for offset in token.meta["span"])
        name, _, side = token.type.partition("_")
        if token.type == "text_special":
            return ProsePiece("text", start, end, token.content)
        if token.type == "opaque":
            found: ProsePiece = token.meta["piece"]
            return ProsePiece("placeholder", start, end) if shift else found
        if token.type == "html_inline":
            if token.content[1] in "!?":
                return ProsePiece("placeholder", start, end, loose=True)
            return tag_piece(Templates(text[start:end]), 0, end - start, shift=start)
        if token.type == "hardbreak":
            while text[start] != "\\" and text[start - 1 : start] == " ":
                start -= 1
            return ProsePiece("placeholder", start, end, "\\\n", "br", loose=True, native=True)
        if name in EMPHASIS:
            extra = name == "strong"
            if side == "open":
                return ProsePiece("open", start - extra, end, EMPHASIS[name], name, native=True)
            return ProsePiece("close", start, end + extra, EMPHASIS[name], name, native=True)
        if token.type == "image":
            alt_end = start + 2 + len(token.content)
            alt = list(self._pieces(token.children or [], text, start + 2, alt_end, start + 2))
            image = _link_end(text, start + 2, alt_end, end)
            image.role, image.name, image.start = "placeholder", "image", start
            image.text = image.text and f"![…{image.text}"
            image.inner = [Inner("image text", start + 2, alt_end, alt), *image.inner]
            return image
        if token.type == "link_open":
            return ProsePiece("open", start, end, name="link", native=True)
        if "text_start" in token.meta:
            return _link_end(text, token.meta["text_start"] + shift, start, end)
        return ProsePiece("placeholder", start, end, name=name)


def _link_end(text: str, text_start: int, start: int, end: int) -> ProsePiece:
    piece = ProsePiece("close", start, end, name="link", native=True)
    if text[start:end] in ("]", "][]"):
        # Its text is its label, which a translation has to spell out.
        piece.text = f"][{collapsed(text[text_start:start])}]"
    elif text[start + 1] == "(":
        piece.inner = destination_parts(text, start + 2, end - 1)
    return piece


def _texts(text: str, start: int, end: int) -> Iterator[ProsePiece]:
    for marker in _LINE_MARKER.finditer(text, start, end):
        yield ProsePiece("text", start, marker.start(), text[start : marker.start()])
        yield ProsePiece("boundary", *marker.span())
        start = marker.end()
    if start < end:
        yield ProsePiece("text", start, end, text[start:end])
