"""A text file's characters, and the way back to bytes in the form that it came in."""

import codecs
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cached_property
from operator import itemgetter
from typing import NamedTuple

from tabloc.errors import FormatError
from tabloc.formats.base import MAX_NESTING, Written
from tabloc.formats.decoding import encoding_of

LINE_END = re.compile(r"\r\n|\r|\n")
TOO_DEEP = f"nested deeper than the limit of {MAX_NESTING} levels"

_BOM = "\ufeff"

# The codecs that leave a byte order mark in the text, so that it is written back as it was.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
)


class Splice(NamedTuple):
    """Replace `text[start:end]`; with equal offsets, insert."""

    start: int
    end: int
    text: str


_splicings: ContextVar[list[tuple[str, list[Splice]]]] = ContextVar("splicings")


@contextmanager
def noting_splices() -> Iterator[list[tuple[str, list[Splice]]]]:
    """Collects each text that is spliced, with its splices."""
    token = _splicings.set([])
    try:
        yield _splicings.get()
    finally:
        _splicings.reset(token)


def note_splices(text: str, splices: Iterable[Splice]) -> None:
    if (noted := _splicings.get(None)) is not None:
        noted.append((text, list(splices)))


def line_starts(text: str) -> list[int]:
    return [0, *(end.end() for end in LINE_END.finditer(text))]


def space_before(text: str, offset: int) -> int:
    while offset and text[offset - 1] in " \t":
        offset -= 1
    return offset


def indent_at(text: str, offset: int) -> str | None:
    """The indentation, if nothing else is before `offset` on its line."""
    start = space_before(text, offset)
    return text[start:offset] if start == 0 or text[start - 1] in "\r\n" else None


def whole_characters(text: str) -> str:
    """Joins the surrogate pairs that escapes spell. No provider or database takes half of one."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def spliced(text: str, splices: Iterable[Splice]) -> str:
    """Insertions at one offset keep their order, and go before a replacement that starts there."""
    ordered = sorted(splices, key=itemgetter(0, 1))
    note_splices(text, ordered)
    pieces: list[str] = []
    position = 0
    for start, end, replacement in ordered:
        if start < position:
            raise ValueError(f"overlapping splices at offset {start}")
        pieces += (text[position:start], replacement)
        position = end
    pieces.append(text[position:])
    return "".join(pieces)


class TextFile:
    """`text` has no byte order mark, and its line ends are untouched."""

    def __init__(
        self,
        data: bytes,
        declared_encoding: str | None = None,
        locales: Collection[str] = (),
        legacy: str = "",
    ) -> None:
        encoding = declared_encoding or encoding_of(data, locales, legacy)
        try:
            self.encoding = codecs.lookup(
                next((codec for mark, codec in _MARKS if data.startswith(mark)), encoding)
            ).name
            text = data.decode(self.encoding)
        except UnicodeDecodeError as error:
            line = data.count(b"\n", 0, error.start) + 1
            raise FormatError(f"this is not valid {self.encoding} text", line) from None
        except (LookupError, ValueError):
            raise FormatError(f"the encoding {encoding!r} is unknown", 1) from None
        self.has_bom = text.startswith(_BOM)
        self.text = text.removeprefix(_BOM)

    @cached_property
    def newline(self) -> str:
        first = LINE_END.search(self.text)
        return first.group() if first else "\n"

    @property
    def is_utf8(self) -> bool:
        """Other encodings may have to give way to it, or spell two characters alike."""
        return self.encoding == "utf-8"

    def error(self, cause: str, offset: int) -> FormatError:
        return FormatError(cause, len(LINE_END.findall(self.text, 0, offset)) + 1)

    def written(self, text: str, declare_utf8: Callable[[str], str] = str) -> Written:
        """Encode as the file was, or in UTF-8 where that cannot hold `text`.

        `declare_utf8` then corrects the text's own statement of its encoding, if it has one.
        """
        try:
            return Written((_BOM * self.has_bom + text).encode(self.encoding))
        except UnicodeEncodeError:
            notice = f"Saved as UTF-8, because {self.encoding} cannot hold the translation."
            return Written(declare_utf8(text).encode(), (notice,))
