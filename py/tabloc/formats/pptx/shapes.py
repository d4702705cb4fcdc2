"""The texts in the shapes of one slide, layout, master or page of notes."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from tabloc.formats.ooxml.document import PackageDocument, Value, XmlPart, is_fallback
from tabloc.formats.ooxml.drawing import read_paragraph
from tabloc.formats.ooxml.graphics import add_graphics
from tabloc.formats.pptx.geometry import Bounds, Neighbourhood, bounds_of, in_reading_order
from tabloc.formats.pptx.inheritance import (
    FURNITURE,
    Template,
    below,
    identity_of,
    placed,
    role_of,
    style_of,
)
from tabloc.formats.pptx.rooms import RoomFinder, SlideParagraph
from tabloc.formats.pptx.writer import ReadParagraphs, SlideWriter
from tabloc.formats.xml import Element

_SHAPES = ("sp", "grpSp", "graphicFrame", "pic", "cxnSp")
_KINDS = {"title": "heading", "body": "paragraph", "hdr": "header", "": "text box"}
# Programs fill alternative text with the name or the address that a picture came from.
_FILE_NAME = re.compile(r"(?is).*\.(png|jpe?g|gif|bmp|tiff?|[ew]mf|svg|webp|pdf|eps)\s*").fullmatch


class PlacedShape(NamedTuple):
    element: Element
    lineage: list[Element]
    box: Bounds
    members: list["PlacedShape"]
    """A group's, in reading order."""


class SlideReader:
    def __init__(
        self, document: PackageDocument, part: XmlPart, template: Template, page: Bounds, rtl: bool
    ) -> None:
        self._document, self._template, self._page, self._rtl = document, template, page, rtl
        self._read: ReadParagraphs = {}
        self.part = part
        part.writer = partial(SlideWriter, read=self._read)
        self._type = self.part.xml.root.name
        self._by_id = document.package.related_by_id(part.name)
        self._kinds = document.package.related(part.name)

    def read(self) -> None:
        shapes = list(_flattened(self._placed(below(self.part.xml.root, "cSld", "spTree"), [])))
        solid = [s.box for s in shapes if s.element.name not in ("grpSp", "cxnSp")]
        around = Neighbourhood(self._page, solid)
        for shape in shapes:
            self._add_shape(shape, around)

    def _placed(
        self, group: Element | None, frames: Sequence[tuple[Bounds, Bounds]]
    ) -> list[PlacedShape]:
        shapes = []
        for element in _shapes_in(group):
            identity = identity_of(element)
            is_hidden = identity and identity.attributes.get("hidden") in ("1", "true")
            if is_hidden and self._document.left_out.skips_hidden("hidden shapes"):
                continue
            lineage = self._template.lineage(element)
            box = own = placed(lineage)
            for inner, outer in frames:
                box = box.moved(inner, outer)
            members = []
            if element.name == "grpSp":
                inner = bounds_of(below(element, "grpSpPr", "xfrm"), "chOff", "chExt")
                members = self._placed(element, [(inner, own), *frames])
            shapes.append(PlacedShape(element, lineage, box, members))
        titles = [shape for shape in shapes if role_of(shape.element) == "title"]
        rest = [shape for shape in shapes if role_of(shape.element) != "title"]
        ordered = [*titles, *in_reading_order(rest, lambda shape: shape.box, self._rtl)]
        return sorted(ordered, key=lambda shape: is_fallback(shape.element))

    def _add_shape(self, shape: PlacedShape, around: Neighbourhood) -> None:
        element, role = shape.element, role_of(shape.element)
        is_template = self._type not in ("sld", "notes")
        if is_template and role and role not in FURNITURE:
            return
        is_copy = is_fallback(element) or (is_template and bool(role))
        is_measured = self._type != "notes" and not is_copy
        rooms = RoomFinder(self.part.xml, self._template.fonts, around)
        if body := element.find("txBody"):
            kind = _KINDS.get(role, "footer")
            kind = "notes" if self._type == "notes" and role == "body" else kind
            paragraphs = self._add_body(body, shape.lineage, role, kind, is_copy)
            if is_measured:
                rooms.in_shape(shape.lineage, shape.box, paragraphs)
        graphic = below(element, "graphic", "graphicData")
        if table := below(graphic, "tbl"):
            cells = {
                cell: self._add_body(text, [cell], "", "cell", is_copy)
                for cell in table.descendants("tc")
                if (text := cell.find("txBody")) and not self._skips_covered(cell)
            }
            if is_measured:
                rooms.in_table(table, shape.box, cells)
        elif graphic:
            self._add_graphic(graphic, around)
        self._add_descriptions(element)

    def _skips_covered(self, cell: Element) -> bool:
        is_merged = any(cell.attributes.get(way) in ("1", "true") for way in ("hMerge", "vMerge"))
        if not (is_merged and self.part.xml.text_of(cell).strip()):
            return False
        return self._document.left_out.skips_hidden("text under merged cells")

    def _add_body(
        self, body: Element, lineage: Sequence[Element], role: str, kind: str, is_copy: bool
    ) -> list[SlideParagraph]:
        lists = [own for shape in lineage if (own := below(shape, "txBody", "lstStyle"))]
        lists += self._template.list_styles(role)
        is_styled = kind == "cell" or any(shape.find("style") for shape in lineage)
        paragraphs = []
        for element in body.find_all("p"):
            style = style_of(element, lists, is_styled)
            paragraph = read_paragraph(self.part.xml, element, style.looks)
            block = self._document.add_paragraph(self.part, paragraph, kind, is_copy=is_copy)
            paragraphs.append(SlideParagraph(element, style, block))
            if block:
                given = self._read[element] = {"rtl": style.attribute("rtl") or "0"}
                given |= {} if style.attribute("algn") or given["rtl"] != "0" else {"algn": "l"}
            if any(link.attributes.get("tooltip") for link in element.descendants("hlinkClick")):
                self._document.left_out.cannot_read("tips on linked words")
        return paragraphs

    def _add_graphic(self, graphic: Element, around: Neighbourhood) -> None:
        """Only the parts that this frame shows, as another frame may be hidden."""
        document = self._document
        values = (value for child in graphic.children for value in child.attributes.values())
        shown = {part: self._kinds[part] for part in map(self._by_id.get, values) if part}
        add_graphics(document, shown)
        for name in (name for name, kind in shown.items() if kind == "diagramData"):
            for link in document.parts[name].xml.root.descendants("dataModelExt"):
                if drawing := self._by_id.get(link.attributes.get("relId", "")):
                    add_graphics(document, {drawing: "diagramDrawing"})
                    self._measure_diagram(document.parts[drawing], around)

    def _measure_diagram(self, part: XmlPart, around: Neighbourhood) -> None:
        blocks = {paragraph.span: block for block, paragraph in part.paragraphs}
        rooms = RoomFinder(part.xml, self._template.fonts, around)
        for shape in part.xml.root.descendants("sp"):
            paragraphs = [
                SlideParagraph(
                    p, style_of(p, (), True), blocks.get(read_paragraph(part.xml, p).span)
                )
                for p in shape.descendants("p")
            ]
            own = shape.find("txXfrm")
            rooms.in_shape([shape], bounds_of(own) if own else placed([shape]), paragraphs)

    def _add_descriptions(self, shape: Element) -> None:
        if identity := identity_of(shape):
            tips = (Value(link, "tooltip") for link in identity.children)
            for value in (Value(identity, "title"), Value(identity, "descr"), *tips):
                if not _FILE_NAME(value.element.attributes.get(value.attribute, "")):
                    self._document.add_value(self.part, value, "alt", is_copy=is_fallback(shape))


def _shapes_in(group: Element | None) -> Iterator[Element]:
    for child in group.children if group else ():
        if child.name in _SHAPES:
            yield child
        elif child.name in ("AlternateContent", "Choice", "Fallback"):
            yield from _shapes_in(child)


def _flattened(shapes: Sequence[PlacedShape]) -> Iterator[PlacedShape]:
    for shape in shapes:
        yield shape
        yield from _flattened(shape.members)
