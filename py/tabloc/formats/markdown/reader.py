"""From markdown-it's blocks to passages at their offsets in the file."""

import re
from collections.abc import Sequence
from functools import partial
from itertools import pairwise

from markdown_it.token import Token

from tabloc.errors import FormatError
from tabloc.formats.base import MAX_NESTING
from tabloc.formats.html.elements import Elements
from tabloc.formats.html.reader import attribute_passages, text_passages
from tabloc.formats.html.scanner import scan
from tabloc.formats.markdown.block_rules import MODULE
from tabloc.formats.markdown.jsx import Jsx
from tabloc.formats.markdown.parser import Parser, destination_parts, has_anchor
from tabloc.formats.markdown.spelling import Place, spell_title
from tabloc.formats.prose.passage import Passage
from tabloc.formats.prose.pieces import Excerpt, ProsePiece, passages
from tabloc.formats.prose.templates import Templates
from tabloc.formats.text import LINE_END, TOO_DEEP, TextFile

_DIRECTIVE_TITLE = re.compile(
    r""":::+\s*+(?:[\w-]++(?:\[(.+)\]|\{[^{}]*?title="([^"]+)"|\ ++(?![{:])(.*\S))
        |\{(?:admonition|dropdown)\}\ ++(.*\S))
      | ///+\ *+(?!html\b|[\w-]*caption\b)[\w-]++\ *+\|\ *+(.*\S)""",
    re.VERBOSE,
)
_ADMONITION_TITLE = re.compile(r'(?:!!!|\?\?\?|===)[^"]*"(.+)"')
_VUE_SCRIPT = re.compile(r"<script\b(?=[^<>]*\bsetup\b)[^<>]*>\s*+(.*\S)\s*</script>", re.DOTALL)
_DEFINITION_LABEL = re.compile(r"\[(?:[^\]\\]|\\.)*+\]:", re.DOTALL)


class MarkdownReader:
    def __init__(self, file: TextFile, parser: Parser, start: int) -> None:
        self._file = file
        self._parser = parser
        self._elements = Elements()
        self.passages: list[Passage] = []
        self.headings: list[tuple[int, int]] = []
        """The spans of those whose anchor is made from their text."""
        self.fragments: list[tuple[int, int]] = []
        """The spans of the anchors that in-page links name."""
        self.code: list[tuple[int, int]] = []
        """The spans of the blocks of code."""
        self.modules: list[tuple[int, int]] = []
        """The spans of JavaScript whose names the page can use."""
        self.implied_labels: list[tuple[int, int, int, str]] = []
        """For `![label]`: where its text starts and ends, where it ends, and its end in full."""
        self._lines = LINE_END.split(file.text[start:].replace("\0", "\ufffd"))
        self._starts = [start, *(end.end() for end in LINE_END.finditer(file.text, start))]
        self._cell_end = 0
        tokens = parser.blocks("\n".join(self._lines))
        for before, token in pairwise([Token("", "", 0), *tokens]):
            self._read(token, before)

    def _read(self, token: Token, before: Token) -> None:
        if token.map is None:
            return
        line = token.map[0]
        if token.nesting > 0 and token.level >= MAX_NESTING:
            raise self._file.error(TOO_DEEP, self._starts[line])
        if token.type == "html_block":
            excerpt = self._excerpt(token.content, line)
            self._html(excerpt)
            if script := _VUE_SCRIPT.match(token.content):
                self.modules.append(
                    (excerpt.in_file(script.start(1)), excerpt.in_file(script.end(1)))
                )
        elif token.type == "verbatim" and MODULE.match(token.content):
            self.modules.append(self._lines_of(*token.map))
        elif token.type == "jsx":
            self._jsx(self._excerpt(token.content, line))
        elif token.type in ("fence", "code_block") and token.info.strip() != "mdx-code-block":
            self.code.append(self._lines_of(*token.map))
        elif token.type == "fence" and MODULE.match(token.content):
            self.modules.append(self._lines_of(line + 1, line + 1 + token.content.count("\n")))
        elif token.type == "definition":
            self._definition(*token.map)
        elif self._elements.hidden:
            return
        elif token.type == "directive":
            self._title(_DIRECTIVE_TITLE, line)
        elif token.type == "admonition_open":
            self._title(_ADMONITION_TITLE, line)
        elif token.type == "inline" and token.content:
            self._inline(token.content, line, before)

    def _lines_of(self, first: int, stop: int) -> tuple[int, int]:
        return self._starts[first], self._starts[stop - 1] + len(self._lines[stop - 1])

    def _excerpt(self, content: str, first_line: int) -> Excerpt:
        """Each line of a block's content is the end of a line in the file."""
        offsets: list[int] = []
        file_offsets: list[int] = []
        offset = 0
        for number, line in enumerate(content.split("\n"), first_line):
            if text := line.lstrip(" \t"):
                offsets.append(offset + len(line) - len(text))
                file_offsets.append(self._starts[number] + self._lines[number].rindex(text))
            offset += len(line) + 1
        return Excerpt(content, offsets, file_offsets)

    def _inline(self, content: str, line: int, opener: Token) -> None:
        if opener.type == "paragraph_open":
            self._text(self._excerpt(content, line), Place(self._parser, "paragraph", True))
        elif opener.type == "heading_open":
            excerpt = self._excerpt(content, line)
            underlined = opener.markup in "=-"
            self._text(excerpt, Place(self._parser, "heading", underlined, "|" * underlined))
            if not has_anchor(content):
                self.headings.append((excerpt.in_file(0), excerpt.in_file(len(content))))
        elif opener.type in ("th_open", "td_open"):
            content = content.replace("|", "\\|")
            start = self._starts[line]
            column = self._lines[line].index(content, max(self._cell_end - start, 0))
            self._cell_end = start + column + len(content)
            starts_line = self._lines[line].find("|", 0, column) < 0
            place = Place(self._parser, "cell", starts_line, "|")
            self._text(Excerpt(content, (0,), (start + column,)), place)

    def _title(self, pattern: re.Pattern[str], line: int) -> None:
        if (match := pattern.search(self._lines[line])) and (group := match.lastindex):
            excerpt = Excerpt(match[group], (0,), (self._starts[line] + match.start(group),))
            reserved = "[]" if match[0].endswith(f"[{match[group]}]") else ""
            self._text(excerpt, Place(self._parser, "", False, reserved), "title")

    def _error(self, excerpt: Excerpt, cause: str, offset: int) -> FormatError:
        return self._file.error(cause, excerpt.in_file(offset))

    def _text(self, excerpt: Excerpt, place: Place, kind: str = "") -> None:
        pieces = self._parser.pieces(excerpt.text, place.kind)
        pieces = Elements().visible(pieces, partial(self._error, excerpt))
        self._add(excerpt, pieces, place, kind or place.kind)

    def _add(self, excerpt: Excerpt, pieces: Sequence[ProsePiece], place: Place, kind: str) -> None:
        for group in passages(pieces, excerpt.text, split_strays=False):
            self.passages.append(Passage(excerpt, group, kind, place))
        self._inner(excerpt, pieces, "|" if "|" in place.reserved else "")

    def _inner(self, excerpt: Excerpt, pieces: Sequence[ProsePiece], reserved: str = "") -> None:
        at = excerpt.in_file
        for piece in pieces:
            for inner in piece.inner:
                if inner.kind == "fragment":
                    self.fragments.append((at(inner.start), at(inner.end)))
                elif inner.kind == "image text":
                    place = Place(self._parser, "", False, reserved + "[]")
                    self._add(excerpt, inner.pieces, place, "attribute")
                    if piece.text:
                        end = piece.text.removeprefix("![…")
                        self.implied_labels.append(
                            (at(inner.start), at(inner.end), at(piece.end), end)
                        )
                elif inner.kind == "link title":
                    speller = partial(spell_title, reserved=reserved + inner.quote)
                    for group in passages(inner.pieces, excerpt.text, split_strays=False):
                        self.passages.append(Passage(excerpt, group, "attribute", speller))
                else:
                    self.passages += attribute_passages(excerpt, inner, reserved)

    def _html(self, excerpt: Excerpt) -> None:
        pieces, _ = scan(Templates(excerpt.text))
        pieces = self._elements.visible(pieces, partial(self._error, excerpt))
        # It is the tag at its start that makes this a block of HTML, so that tag stays there.
        if first := next((piece for piece in pieces if piece.role != "text"), None):
            first.role = "boundary"
        self.passages += text_passages(excerpt, pieces, self._elements.kinds)
        self._inner(excerpt, pieces)

    def _jsx(self, excerpt: Excerpt) -> None:
        jsx, pieces, position = Jsx(excerpt.text), [], 0
        while position < len(excerpt.text):
            if piece := jsx.piece(position):
                pieces.append(piece)
            position = piece.end if piece else position + 1
        self._inner(excerpt, self._elements.visible(pieces, partial(self._error, excerpt)))

    def _definition(self, first_line: int, end_line: int) -> None:
        start = self._starts[first_line]
        text = self._file.text[start : self._starts[end_line - 1] + len(self._lines[end_line - 1])]
        label = _DEFINITION_LABEL.search(text)
        # `[//]: # (words)` is how people write a comment.
        if label and text[label.end() :].split()[0] not in ("#", "<>"):
            inner = destination_parts(text, label.end(), len(text))
            self._inner(Excerpt(text, (0,), (start,)), [ProsePiece("boundary", 0, 0, inner=inner)])
