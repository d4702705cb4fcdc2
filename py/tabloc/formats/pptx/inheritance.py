"""What a shape's text takes from its layout, its master, the theme and the presentation."""

from collections.abc import Sequence
from typing import NamedTuple

from tabloc.formats.ooxml.drawing import looks_of
from tabloc.formats.ooxml.items import OFF
from tabloc.formats.pptx.geometry import Bounds, bounds_of, number
from tabloc.formats.xml import Element

FURNITURE = ("dt", "ftr", "hdr", "sldNum")
"""The placeholders whose text on a master or a layout is no prompt."""
_PLAIN = {"b": OFF, "i": OFF, "u": OFF, "caps": OFF, "size": "1800"}


def below(element: Element | None, *path: str) -> Element | None:
    for name in path:
        element = element.find(name) if element else None
    return element


def identity_of(shape: Element) -> Element | None:
    """Its `cNvPr`, with its name, its alternative text and whether it is hidden."""
    return below(shape.children[0], "cNvPr") if shape.children else None


def _placeholder(shape: Element) -> Element | None:
    return below(shape.children[0], "nvPr", "ph") if shape.children else None


def role_of(shape: Element) -> str:
    """The type of master's placeholder that it fills, such as "title" or "body", or ""."""
    if (placeholder := _placeholder(shape)) is None:
        return ""
    kind = placeholder.attributes.get("type", "obj")
    return "title" if kind in ("title", "ctrTitle") else kind if kind in FURNITURE else "body"


class Template:
    """A master or a layout, or the presentation as what lies under both."""

    def __init__(self, root: Element, parent: "Template | None", theme: Element | None = None):
        self.parent = parent
        self.fonts: dict[str, str] = dict(parent.fonts) if parent else {}
        for font in theme.descendants("majorFont", "minorFont") if theme else ():
            if latin := font.find("latin"):
                name = "+mj-lt" if font.name == "majorFont" else "+mn-lt"
                self.fonts[name] = latin.attributes.get("typeface", "")
        self._root = root
        self._by_role: dict[str, Element] = {}
        self._by_index: dict[str, Element] = {}
        for shape in root.descendants("sp"):
            if placeholder := _placeholder(shape):
                self._by_role.setdefault(role_of(shape), shape)
                if root.name == "sldLayout":
                    self._by_index.setdefault(placeholder.attributes.get("idx", "0"), shape)

    def lineage(self, shape: Element) -> list[Element]:
        """The shape, and the placeholders that it inherits from."""
        if (placeholder := _placeholder(shape)) is None:
            return [shape]
        role = role_of(shape)
        match = self._by_index.get(placeholder.attributes.get("idx", "0"))
        if match is None or role_of(match) != role:
            match = self._by_role.get(role)
        rest = self.parent.lineage(match or shape) if self.parent else [match or shape]
        return [shape, *rest] if match else rest

    def list_styles(self, role: str) -> list[Element]:
        own = below(self._root, "txStyles", f"{role}Style") or self._root.find("defaultTextStyle")
        own = own or (self._root.find("notesStyle") if role == "body" else None)
        return [*filter(None, [own]), *(self.parent.list_styles(role) if self.parent else ())]


def placed(lineage: Sequence[Element]) -> Bounds:
    for shape in lineage:
        own = below(shape, "spPr", "xfrm") or below(shape, "grpSpPr", "xfrm") or shape.find("xfrm")
        if own:
            return bounds_of(own)
    return Bounds()


class ParagraphStyle(NamedTuple):
    levels: list[Element]
    """Its own properties, then those of its level in each list style."""
    looks: dict[str, str]
    """Those that it inherits."""

    def attribute(self, name: str) -> str | None:
        return next((e.attributes[name] for e in self.levels if name in e.attributes), None)

    def child(self, name: str) -> Element | None:
        return next(filter(None, (level.find(name) for level in self.levels)), None)


def style_of(paragraph: Element, lists: Sequence[Element], is_styled: bool) -> ParagraphStyle:
    """A table's or a shape's own style comes between, so with one less is known of the looks."""
    own = paragraph.find("pPr")
    name = f"lvl{int(number(own.attributes.get('lvl') if own else None)) + 1}pPr"
    levels = [level for style in lists if (level := style.find(name))]
    looks = dict(_PLAIN)
    for level in reversed(levels):
        looks |= looks_of(level.find("defRPr"))
    if is_styled:
        in_cell = _in_cell(paragraph)
        for unknown in ("color", "font", *(("b", "i") if in_cell else ())):
            looks.pop(unknown, None)
    return ParagraphStyle([own, *levels] if own else levels, looks)


def _in_cell(paragraph: Element) -> bool:
    holder = paragraph.parent and paragraph.parent.parent
    return holder is not None and holder.name == "tc"
