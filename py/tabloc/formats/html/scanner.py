"""HTML as pieces, at the offsets that the standard library's parser finds."""

import re
from html.parser import HTMLParser
from itertools import pairwise

from tabloc.formats.html.tags import tag_piece
from tabloc.formats.prose.pieces import ProsePiece
from tabloc.formats.prose.templates import FILLER, Templates

# On one line, the parser's column is an offset. With no ampersand, it holds no text back.
_FLATTENED = str.maketrans("\n&", " _")
_COMPUTED_NAME = re.compile(f"(</?){FILLER}(?={FILLER}*+[^<>]*+>)")


class _Starts(HTMLParser):
    CDATA_CONTENT_ELEMENTS = ("script", "style", "title", "textarea", "xmp")  # type: ignore[misc]

    def __init__(self) -> None:
        super().__init__()
        self.starts: list[tuple[int, str]] = []

    def _found(self, kind: str) -> None:
        if kind != "text" or not self.starts or self.starts[-1][1] != "text":
            self.starts.append((self.getpos()[1], kind))

    def handle_data(self, data: str) -> None:
        self._found("text")

    def handle_starttag(self, tag: str, attrs: object = None) -> None:
        self._found("tag")

    def handle_comment(self, data: str) -> None:
        self._found("comment")

    def handle_decl(self, decl: str) -> None:
        self._found("comment")

    handle_startendtag = handle_endtag = handle_starttag
    handle_pi = unknown_decl = handle_comment


def scan(source: Templates) -> tuple[list[ProsePiece], int]:
    """The pieces, and where they stop: early, if a tag or a comment is never closed."""
    flat = source.masked.translate(_FLATTENED).replace("<![", "<!_")
    parser = _Starts()
    # Never closed: that would search the rest of the file again for each unfinished tag.
    parser.feed(_COMPUTED_NAME.sub(r"\1x", flat) + " ")
    stop = min(parser.getpos()[1], len(flat))
    pieces: list[ProsePiece] = []
    for (start, kind), (end, _) in pairwise([*parser.starts, (stop, "")]):
        if kind == "text":
            pieces += source.pieces(start, end)
        elif kind == "tag":
            pieces.append(tag_piece(source, start, end))
        else:
            pieces.append(ProsePiece("placeholder", start, end, loose=True))
    return pieces, stop
