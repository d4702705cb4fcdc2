"""The texts of charts and SmartArt, which are the same parts in every kind of Office file."""

from collections.abc import Iterator, Mapping

from tabloc.formats.ooxml.document import (
    CellLabel,
    PackageDocument,
    PlainWriter,
    Value,
    XmlPart,
    ancestors,
    is_fallback,
)
from tabloc.formats.ooxml.drawing import DrawingWriter, drawing_paragraphs, read_paragraph
from tabloc.formats.xml import Element

# SmartArt's drawing repeats its data, laid out, so it comes after that.
_KINDS = {
    "chart": "chart",
    "chartEx": "chart",
    "chartUserShapes": "chart",
    "diagramData": "diagram",
    "diagramDrawing": "diagram",
}
_STRINGS = ("strCache", "strLit", "multiLvlStrCache", "strDim", "txData", "dlblRangeCache")


def add_graphics(
    document: PackageDocument, related: Mapping[str, str], *, with_cells: bool = True
) -> None:
    """Those among `related`, as `Package.related` gives them. None is read twice.

    A chart keeps a copy of the cells that name its series and categories. Without `with_cells`
    it is left to the caller, whose workbook holds the cells themselves.
    """
    for wanted, kind in _KINDS.items():
        for name in sorted(name for name, its in related.items() if its == wanted):
            if name in document.parts:
                continue
            part = document.open_part(name, DrawingWriter)
            for element in drawing_paragraphs(part.xml.root):
                is_copy = wanted == "diagramDrawing" or is_fallback(element)
                paragraph = read_paragraph(part.xml, element)
                document.add_paragraph(part, paragraph, kind, is_copy=is_copy)
            if kind == "chart":
                _add_labels(document, part, with_cells)
                add_graphics(document, document.package.related(name), with_cells=with_cells)
            if with_cells and not (part.paragraphs or part.values):
                part.writer = PlainWriter


def chart_labels(part: XmlPart) -> Iterator[tuple[Element, str]]:
    """Each name of a series or a category, with the reference to its cells, or ""."""
    for element in part.xml.root.descendants("v", "pt"):
        outer = list(ancestors(element))
        holder = next((each for each in outer if each.name in _STRINGS), None)
        if not element.children and (holder or outer[0].name == "tx"):
            places = (holder, holder.parent) if holder and holder.parent else ()
            cells = next(filter(None, (place.find("f") for place in places)), None)
            yield element, part.xml.text_of(cells)


def _add_labels(document: PackageDocument, part: XmlPart, with_cells: bool) -> None:
    """Each series repeats the categories."""
    seen: set[tuple[str, str, str]] = set()
    related = document.package.related(part.name)
    workbook = next((name for name, kind in related.items() if kind == "package"), "")
    has_data = next(part.xml.root.descendants("externalData"), None) is not None
    for element, cells in chart_labels(part):
        if (with_cells or not cells) and not _skips_filtered(document, element):
            index = element.inherited("idx") or ""
            label = cells, index, element.inner
            block = document.add_value(part, Value(element), "chart", is_copy=label in seen)
            seen.add(label)
            if block and cells and has_data:
                document.cell_labels.append(CellLabel(block, workbook, cells))
    for trendline in part.xml.root.descendants("trendline"):
        if name := trendline.find("name"):
            document.add_value(part, Value(name), "chart")


def _skips_filtered(document: PackageDocument, label: Element) -> bool:
    names = (outer.name for outer in ancestors(label))
    is_filtered = any(name.startswith("filtered") and name.endswith("Series") for name in names)
    return is_filtered and document.left_out.skips_hidden("hidden chart series")
