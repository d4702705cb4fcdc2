"""How much room each paragraph has in its shape or its table, for the overflow check."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from tabloc.formats.fitting import GROWTHS, TextRoom, count_lines, font_factor
from tabloc.formats.ooxml.drawing import looks_of
from tabloc.formats.pptx.geometry import Bounds, Neighbourhood, number, points
from tabloc.formats.pptx.inheritance import ParagraphStyle, below
from tabloc.formats.xml import Element, XmlFile
from tabloc.model.blocks import Block

_LEADING = 1.2
_WHOLE = 100_000
_UNWRAPPED = 1e9
_FITS = {"noAutofit": "", "normAutofit": "shrink", "spAutoFit": "grow"}
# The share of a shape's width and height that its text may take.
_TEXT_AREAS = {
    "ellipse": (0.71, 0.71),
    "wedgeEllipseCallout": (0.71, 0.71),
    "flowChartConnector": (0.71, 0.71),
    "diamond": (0.5, 0.5),
    "flowChartDecision": (0.5, 0.5),
    "triangle": (0.5, 0.5),
    "hexagon": (0.7, 0.7),
    "cloud": (0.65, 0.65),
    "cloudCallout": (0.65, 0.65),
    "rightArrow": (0.85, 0.5),
    "leftArrow": (0.85, 0.5),
    "chevron": (0.7, 1.0),
    "homePlate": (0.9, 1.0),
    "roundRect": (0.97, 0.92),
}


class SlideParagraph(NamedTuple):
    element: Element
    style: ParagraphStyle
    block: Block | None


class _Set(NamedTuple):
    """A paragraph as it is set in type."""

    block: Block | None
    room: TextRoom
    heights: list[float]
    """Now, and at each of `GROWTHS`."""


class RoomFinder:
    """For one slide. It notes a `TextRoom` on each block that it is shown."""

    def __init__(self, xml: XmlFile, fonts: Mapping[str, str], around: Neighbourhood) -> None:
        self._xml, self._fonts, self._around = xml, fonts, around

    def in_shape(
        self, lineage: Sequence[Element], box: Bounds, paragraphs: Sequence[SlideParagraph]
    ) -> None:
        bodies = [body for shape in lineage if (body := below(shape, "txBody", "bodyPr"))]
        own = {name: value for body in reversed(bodies) for name, value in body.attributes.items()}
        autofit = next((c for body in bodies for c in body.children if c.name in _FITS), None)
        fit, scales = (_FITS[autofit.name], autofit.attributes) if autofit else ("", {})
        outline = below(lineage[0], "spPr", "prstGeom")
        preset = outline.attributes.get("prst") if outline and not lineage[0].find("txXfrm") else ""
        across, down = _TEXT_AREAS.get(preset or "", (1, 1))
        width = box.width * across - points(own.get("lIns"), 7.2) - points(own.get("rIns"), 7.2)
        height = box.height * down - points(own.get("tIns"), 3.6) - points(own.get("bIns"), 3.6)
        wraps = own.get("wrap") != "none"
        if own.get("vert", "horz") != "horz":
            width, height = height, width
        elif fit == "grow" and wraps:
            height += self._around.free_height(box, own.get("anchor", "t"))
        elif fit == "grow" and paragraphs:
            width += self._around.free_width(box, paragraphs[0].style.attribute("algn") or "l")
        columns = max(number(own.get("numCol")), 1)
        width = (width - (columns - 1) * points(own.get("spcCol"))) / columns
        if width > 0:
            texts = self._set(paragraphs, width, wraps, scales)
            total = _total(texts)
            _note(texts, height * columns - total[0], _gains(total), fit)

    def in_table(
        self, table: Element, box: Bounds, cells: Mapping[Element, Sequence[SlideParagraph]]
    ) -> None:
        """A row grows with its tallest cell, so it is the table that may not fit."""
        grid = (points(column.attributes.get("w")) for column in table.descendants("gridCol"))
        edges = list(accumulate(grid, initial=0.0))
        rows = []
        for row in table.find_all("tr"):
            heights, texts = [points(row.attributes.get("h"))] * (len(GROWTHS) + 1), []
            for index, cell in enumerate(row.find_all("tc")[: len(edges) - 1]):
                own = margins.attributes if (margins := cell.find("tcPr")) else {}
                span = max(int(number(cell.attributes.get("gridSpan"))), 1)
                width = edges[min(index + span, len(edges) - 1)] - edges[index]
                width -= points(own.get("marL"), 7.2) + points(own.get("marR"), 7.2)
                is_tall = number(cell.attributes.get("rowSpan")) > 1
                if width > 0 and not is_tall and own.get("vert", "horz") == "horz":
                    inside = self._set(cells.get(cell, ()), width, True, {})
                    margin = points(own.get("marT"), 3.6) + points(own.get("marB"), 3.6)
                    needs = [height + margin for height in _total(inside)]
                    heights = list(map(max, heights, needs))
                    texts.append((inside, needs))
            rows.append((heights, texts))
        whole = [sum(step) for step in zip(*(heights for heights, _ in rows), strict=True)]
        for heights, texts in rows:
            free = self._around.free_height(box._replace(height=whole[0]), "t")
            for inside, needs in texts:
                steps = zip(_gains(whole), _gains(heights), _gains(needs), strict=True)
                gains = [table - row + cell for table, row, cell in steps]
                _note(inside, free + heights[0] - needs[0], gains, "row")

    def _set(
        self,
        paragraphs: Sequence[SlideParagraph],
        width: float,
        wraps: bool,
        scales: Mapping[str, str],
    ) -> list[_Set]:
        found = []
        for index, (element, style, block) in enumerate(paragraphs):
            pieces = [child for child in element.children if child.name in ("r", "fld", "br")]
            words = ["\n" if p.name == "br" else self._xml.text_of(p.find("t")) for p in pieces]
            longest = pieces[words.index(max(words, key=len))] if pieces else None
            own = longest.find("rPr") if longest else element.find("endParaRPr")
            looks = style.looks | looks_of(own)
            size = number(looks.get("size")) / 100 * number(scales.get("fontScale"), _WHOLE)
            size = max(size / _WHOLE, 1)
            font = looks.get("font", "+mn-lt")
            em = size * font_factor(self._fonts.get(font, font), looks.get("b") == "1")
            indent = points(style.attribute("marL")) + points(style.attribute("marR"))
            natural = size * _LEADING
            line = _spacing(style.child("lnSpc"), natural) or natural
            line *= 1 - number(scales.get("lnSpcReduction")) / _WHOLE
            gap = _spacing(style.child("spcBef"), natural) * bool(index)
            gap += _spacing(style.child("spcAft"), natural) * (index < len(paragraphs) - 1)
            capitals = looks.get("caps") == "all"
            room = TextRoom(max((width - indent) / em, 1), line, 0, (), wraps, capitals)
            text = "".join(words).upper() if capitals else "".join(words)
            widths = (room.width / by if wraps else _UNWRAPPED for by in (1, *GROWTHS))
            found.append(_Set(block, room, [gap + line * count_lines(text, w) for w in widths]))
        # Empty paragraphs at the end may overflow unseen.
        while found and not self._xml.text_of(paragraphs[len(found) - 1].element).strip():
            found.pop()
        return found


def _spacing(element: Element | None, line: float) -> float:
    if not (element and element.children):
        return 0
    value = number(element.children[0].attributes.get("val"))
    return value / 100 if element.children[0].name == "spcPts" else line * value / _WHOLE


def _total(texts: Sequence[_Set]) -> list[float]:
    return [sum(text.heights[step] for text in texts) for step in range(len(GROWTHS) + 1)]


def _gains(heights: Sequence[float]) -> list[float]:
    return [height - heights[0] for height in heights[1:]]


def _note(texts: Sequence[_Set], spare: float, gains: Sequence[float], fit: str) -> None:
    for block, room, heights in texts:
        if block:
            others = tuple(every - own for every, own in zip(gains, _gains(heights), strict=True))
            room = room._replace(spare=max(spare, 0), others=others, fit=fit)
            block.properties = {**block.properties, **room.as_property()}
