"""A presentation's slides in their order, with their notes and comments, and then its masters."""

from collections.abc import Iterator
from contextlib import contextmanager

from tabloc.errors import FormatError
from tabloc.formats.base import ReadOptions, name_by_content
from tabloc.formats.ooxml.document import PackageDocument, PlainWriter, Value, XmlPart
from tabloc.formats.ooxml.drawing import DrawingWriter, drawing_paragraphs, read_paragraph
from tabloc.formats.pptx.geometry import Bounds, points
from tabloc.formats.pptx.inheritance import Template, below
from tabloc.formats.pptx.shapes import SlideReader
from tabloc.formats.pptx.writer import SlideWriter
from tabloc.formats.xml import Element
from tabloc.model.blocks import PLACE

_TEMPLATES = {
    "slideLayout": "Layout",
    "slideMaster": "Master",
    "notesMaster": "Notes master",
    "handoutMaster": "Handout master",
}
_PARENTS = {
    "sld": "slideLayout",
    "sldLayout": "slideMaster",
    "notes": "notesMaster",
}
_UNREAD = {
    **dict.fromkeys(("audio", "video", "media"), "recordings"),
    "customXml": "handwriting",
    "vbaProject": "macros",
}


class DeckDocument(PackageDocument):
    def __init__(self, data: bytes, options: ReadOptions) -> None:
        super().__init__(data, options)
        main = next(self._related("", "officeDocument"), None)
        if main is None or self.open_part(main, SlideWriter).xml.root.name != "presentation":
            raise FormatError("this is not a PowerPoint presentation: it has no list of slides")
        deck = self.parts[main]
        size = own.attributes if (own := deck.xml.root.find("sldSz")) else {}
        self._page = Bounds(0, 0, points(size.get("cx"), 720), points(size.get("cy"), 540))
        self._rtl = deck.xml.root.attributes.get("rtl") in ("1", "true")
        self._base = Template(deck.xml.root, None)
        self._templates: dict[str, Template] = {}
        self._shown: dict[str, None] = {}
        self._add_slides(deck)
        self._add_templates(main)
        for name in self._related("", "core-properties"):
            part = self.open_part(name, PlainWriter)
            for title in part.xml.root.find_all("title"):
                self.add_value(part, Value(title), "title")
        self._note_unread(main)
        name_by_content(self.blocks)

    def _related(self, name: str, kind: str) -> Iterator[str]:
        return (part for part, its in self.package.related(name).items() if its == kind)

    @contextmanager
    def _at(self, place: str) -> Iterator[None]:
        """It is no part of a text's identity, so slides can be moved at no cost."""
        start = len(self.blocks)
        yield
        for block in self.blocks[start:]:
            block.properties = {**block.properties, PLACE: place}

    def _add_slides(self, deck: XmlPart) -> None:
        by_id = self.package.related_by_id(deck.name)
        sections = {
            slide.attributes.get("id"): section
            for section in deck.xml.root.descendants("section")
            for slide in section.descendants("sldId")
        }
        waiting = dict.fromkeys(deck.xml.root.descendants("section"))
        listing = deck.xml.root.find("sldIdLst")
        seen = set(self.parts)
        for number, entry in enumerate(listing.children if listing else (), 1):
            keys = (value for name, value in entry.attributes.items() if name.endswith(":id"))
            name = by_id.get(next(keys, ""))
            if name is None:
                raise FormatError(f"the presentation is damaged: slide {number} is missing")
            if name in seen:
                continue
            seen.add(name)
            root = self.open_part(name, SlideWriter).xml.root
            is_hidden = root.attributes.get("show") in ("0", "false")
            if is_hidden and self.left_out.skips_hidden("hidden slides"):
                del self.parts[name]
                continue
            with self._at(f"Slide {number}"):
                if (section := sections.get(entry.attributes.get("id"))) and section in waiting:
                    del waiting[section]
                    self.add_value(deck, Value(section, "name"), "section")
                self._add_shapes(name)
                for notes in self._related(name, "notesSlide"):
                    self._add_shapes(notes)
                for comments in self._related(name, "comments"):
                    self._add_comments(comments)
        for section in waiting:
            if next(section.descendants("sldId"), None) is None:
                self.add_value(deck, Value(section, "name"), "section")

    def _root(self, name: str) -> Element:
        return self.open_part(name, SlideWriter).xml.root

    def _under(self, name: str, depth: int = 0) -> Template:
        """What a part inherits from."""
        kind = _PARENTS.get(self._root(name).name, "")
        parent = next(self._related(name, kind), None) if kind and depth < 2 else None
        if parent is None:
            return self._base
        if parent not in self._templates:
            theme = next(map(self.package.xml, self._related(parent, "theme")), None)
            self._templates[parent] = Template(
                self._root(parent), self._under(parent, depth + 1), theme.root if theme else None
            )
        return self._templates[parent]

    def _add_shapes(self, name: str) -> None:
        if name not in self._shown:
            self._shown[name] = None
            part = self.open_part(name, SlideWriter)
            SlideReader(self, part, self._under(name), self._page, self._rtl).read()

    def _add_comments(self, name: str) -> None:
        """The older kind is plain text, and the newer has paragraphs."""
        if name in self.parts:
            return
        part = self.open_part(name, DrawingWriter)
        for text in part.xml.root.descendants("text"):
            self.add_value(part, Value(text), "comment")
        for element in drawing_paragraphs(part.xml.root):
            self.add_paragraph(part, read_paragraph(part.xml, element), "comment")

    def _add_templates(self, owner: str) -> None:
        for name, kind in self.package.related(owner).items():
            if kind in _TEMPLATES and name not in self._shown:
                common = below(self._root(name), "cSld")
                own = common.attributes.get("name", "") if common else ""
                with self._at(f"{_TEMPLATES[kind]} {own}".strip()):
                    self._add_shapes(name)
                if kind == "slideMaster":
                    self._add_templates(name)

    def _note_unread(self, main: str) -> None:
        for name in (main, *self._shown):
            for kind in self.package.related(name).values():
                if kind in _UNREAD and (name != main or kind != "customXml"):
                    self.left_out.cannot_read(_UNREAD[kind])
        if self.options.path.lower().endswith((".potx", ".potm")):
            self.left_out.cannot_read("prompts in empty placeholders")
        self.report_left_out(self._shown)
