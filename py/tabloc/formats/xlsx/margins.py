"""A printed sheet's header or footer, whose sections, fields and fonts are codes such as `&P`."""

import re

from tabloc.formats.ooxml.edits import MarkupSpan
from tabloc.formats.ooxml.items import MARK, Item, Object, RunStyle, RunText, markup_of
from tabloc.formats.ooxml.paragraph import Paragraph
from tabloc.model.runs import Runs

MARGINS = tuple(f"{page}{end}" for page in ("odd", "even", "first") for end in ("Header", "Footer"))
MAX_MARGIN_LENGTH = 255

_TOKEN = re.compile(
    r'(?P<text>(?:[^&]|&&)++)|&(?:"[^"]*"|\d+|K[\w+-]{6}|P(?:[+-]\d+)?|\[\w+\]|.?)', re.DOTALL
)
_SECTIONS = ("&L", "&C", "&R")
_FIELDS = {
    **{"P": "page", "N": "pages", "D": "date", "T": "time"},
    **{"F": "file", "Z": "folder", "A": "sheet", "G": "picture", "[": "field"},
}
_ENDS_IN_A_NUMBER = re.compile(r"&(?:P[+-])?\d+").fullmatch


def margin_sections(text: str) -> list[Paragraph]:
    sections: list[list[Item]] = [[]]
    for token in _TOKEN.finditer(text):
        if token["text"]:
            sections[-1].append(RunText((token[0],), token[0].replace("&&", "&"), RunStyle()))
        elif token[0] in _SECTIONS:
            sections.append([Object((token[0],), MARK)])
        elif shown := _FIELDS.get(token[0][1:2]):
            sections[-1].append(Object((token[0],), "field", shown=shown))
        else:
            sections[-1].append(Object((token[0],), MARK))
    return [Paragraph(items, MarkupSpan(0, 0)) for items in sections]


def section_text(section: Paragraph, target: Runs | None) -> str:
    rewrite = target and section.translated(target, lambda text, _: text.replace("&", "&&"))
    pieces = [str(piece) for piece in (rewrite.markup if rewrite else markup_of(section.items))]
    # A digit straight after a font size would become part of it.
    return "".join(
        f" {piece}"
        if index and _ENDS_IN_A_NUMBER(pieces[index - 1]) and piece[:1].isdigit()
        else piece
        for index, piece in enumerate(pieces)
    )
