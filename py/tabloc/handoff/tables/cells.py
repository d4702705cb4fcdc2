"""What the cells of a review table hold, in Word and in Excel alike."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tabloc.formats.xml.escaping import UNFIT
from tabloc.handoff.detection import UNIT_ID
from tabloc.handoff.outgoing import OutgoingFile, OutgoingText
from tabloc.handoff.units import CODE_ID, short_stamp, words_stamp
from tabloc.inline.wire import Masked
from tabloc.model.comments import Comment
from tabloc.model.locales import is_rtl, locale_name
from tabloc.pace import breathe
from tabloc.store.numbering import segment_label

NUMBER, SOURCE, TARGET = "No.", "Source", "Target"
ADVICE = (
    "Correct the Target column, and put any remarks under Comment. Keep coloured marks such as"
    " <1> and {name}: they stand for formatting, or for values that are filled in later."
)
ROW_ID = re.compile(
    rf"(?P<unit>{UNIT_ID.pattern})/(?P<index>[0-9]{{1,5}})/(?P<count>[0-9]{{1,5}})"
    r"/(?P<source>[0-9a-f]{6})(?P<target>[0-9a-f]{6})(?P<lines>(?:[0-9a-f]{6})*)/"
)
"""A unit's id, the sentence's place, and stamps of the two cells and of each line of comment."""

_UPRIGHT = re.compile(r"\u200e(?=[%$:@][A-Za-z0-9({@.#])")
# Neither markup, nor anything that a word processor would correct.
_is_readable = re.compile(r"[^\s<\"'][^\r\n\t<\"']{0,38}[^\s<\"']|[#$%]").fullmatch


class CellPiece(NamedTuple):
    text: str
    is_code: bool = False


class TableLine(NamedTuple):
    number: str
    id: str
    source: list[CellPiece]
    target: list[CellPiece]
    context: list[str]
    comments: list[str]
    source_locale: str


class ReviewTable(NamedTuple):
    title: str
    locale: str
    headings: tuple[str, str, str, str]
    lines: list[TableLine]


class ReadRow(NamedTuple):
    """A row of a table that has come back."""

    cells: dict[int, str]
    notes: list[tuple[str, str]]
    """The author and text of each comment in the margin."""
    formulas: frozenset[int] = frozenset()


def shown(flat: str, masked: Masked, source: str = "") -> list[CellPiece]:
    """A placeholder is spelled out if it will be known again by that, in this `source`."""
    own = Counter(match[0] for match in CODE_ID.finditer(source or masked.text))
    words, position = CODE_ID.sub("", flat), 0
    pieces: list[CellPiece] = []
    for match in CODE_ID.finditer(flat):
        codes, text = masked.codes.get(int(match[2]), ()), match[0]
        own[text] -= 1
        if len(codes) == 1 and own[text] >= 0 and codes[0].type not in ("literal", "character"):
            data = codes[0].data
            if _is_readable(data) and data.isprintable() and data not in words:
                text = data
        pieces += CellPiece(flat[position : match.start()]), CellPiece(text, is_code=True)
        position = match.end()
    return [piece for piece in (*pieces, CellPiece(flat[position:])) if piece.text]


def shown_text(flat: str, masked: Masked) -> str:
    return text_of(shown(flat, masked))


def text_of(pieces: Sequence[CellPiece]) -> str:
    return "".join(piece.text for piece in pieces)


def _upright(piece: CellPiece) -> CellPiece:
    """Among words that run from right to left, `%s` would show as `s%`."""
    marked = f"\u200e{piece.text}"
    return piece._replace(text=marked) if piece.is_code and _UPRIGHT.match(marked) else piece


def without_direction(text: str) -> str:
    return _UPRIGHT.sub("", text)


def cell_stamp(text: str) -> str:
    return short_stamp(re.sub(r"\r\n?", "\n", without_direction(text)).strip())


async def review_table(title: str, files: Sequence[OutgoingFile], locale: str) -> ReviewTable:
    lines: list[TableLine] = []
    for file in files:
        for place, text in enumerate(file.texts):
            about = [f"File: {file.record.path}"] if files[1:] and not place else []
            lines += _lines(text, about, file.record.locale)
            await breathe()
    sources = ", ".join(dict.fromkeys(locale_name(file.record.locale) for file in files))
    headings = (NUMBER, f"{SOURCE}: {sources}", f"{TARGET}: {locale_name(locale)}", "Comment")
    return ReviewTable(title, locale, headings, lines)


def _lines(text: OutgoingText, about: list[str], source_locale: str) -> Iterator[TableLine]:
    block, count = text.row.block, len(text.segments)
    limit = f"At most {block.max_length} characters" if block.max_length else ""
    for index, segment in enumerate(text.segments):
        context = _split(
            [
                *(
                    []
                    if index
                    else [*about, block.name and f"Key: {block.name}", block.note, limit]
                ),
                *segment.remarks,
            ]
        )
        comments = _split([_said(c) for c in text.comments if _place(c, text) == index])
        source = shown(segment.source, segment.masked)
        target = shown(segment.target, segment.masked, segment.source)
        target = list(map(_upright, target)) if is_rtl(text.row.locale) else target
        if text.is_by_sentence:
            place = f"{text.sent.unit_id(0, [segment.sent])}/{index}/{count}"
        else:
            place = f"{text.sent.unit_id(index)}/0/0"
        stamps = words_stamp(text_of(source)) + cell_stamp(text_of(target))
        stamps += "".join(map(words_stamp, (*context, *comments)))
        number = segment_label(text.number, index if count > 1 else None)
        yield TableLine(
            number, f"{place}/{stamps}/", source, target, context, comments, source_locale
        )


def _place(comment: Comment, text: OutgoingText) -> int:
    return min(comment.sentence or 0, len(text.segments) - 1) if text.is_by_sentence else 0


def _said(comment: Comment) -> str:
    return f"{comment.author}: {comment.text}" if comment.author else comment.text


def _split(texts: Sequence[str]) -> list[str]:
    return [line for text in texts for line in UNFIT.sub(" ", text).splitlines() if line.strip()]
