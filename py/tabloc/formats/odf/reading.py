"""The texts of one part of an OpenDocument file, in reading order."""

import posixpath
import re
from collections.abc import Callable
from typing import NamedTuple

from tabloc.formats.left_out import EMBEDDED_OBJECTS, PICTURES
from tabloc.formats.odf.derived import Echo, OdfListLabel, as_entry, shown_text
from tabloc.formats.odf.hidden import CELLS, Concealment
from tabloc.formats.odf.items import BARE, OdfItemReader
from tabloc.formats.odf.sheets import OdfSheets
from tabloc.formats.odf.styles import OdfStyles
from tabloc.formats.ooxml.document import PackageDocument, Value, XmlPart
from tabloc.formats.ooxml.edits import MarkupSpan
from tabloc.formats.ooxml.items import RunStyle, RunText
from tabloc.formats.ooxml.paragraph import Paragraph
from tabloc.formats.xml import Element
from tabloc.inline.prose import is_prose
from tabloc.model.blocks import Block

_KINDS = {
    "table-cell": "cell",
    **dict.fromkeys(("text-box", "custom-shape", "rect", "ellipse"), "text box"),
    "annotation": "comment",
    "notes": "notes",
    "chart": "chart",
}
_FIXED_KINDS = {"notes", "comment", "chart", "header", "footer"}
_HEADER = re.compile(r"(header|footer)(-left|-first)?")
_CONTENTS = {
    "svg:title": "alt",
    "svg:desc": "alt",
    "presentation:header-decl": "header",
    "presentation:footer-decl": "footer",
    "text:note-continuation-notice-forward": "footnote",
    "text:note-continuation-notice-backward": "footnote",
}
_INDEX_KEYS = ("text:string-value", "text:key1", "text:key2")
_ATTRIBUTES = {
    **dict.fromkeys(("text:alphabetical-index-mark", "text:toc-mark"), _INDEX_KEYS),
    "text:alphabetical-index-mark-start": _INDEX_KEYS,
    "text:a": ("office:title",),
    "table:help-message": ("table:title",),
    "table:error-message": ("table:title",),
}
_NOT_SHOWN = {"tracked-changes", "scripts", "binary-data", "variable-decls", "user-field-decls"}
_PROMPTS = {"title", "subtitle", "outline", "notes"}
_STORED_WORDS = {
    *("conditional-text", "hidden-text", "drop-down", "variable-set", "variable-get"),
    *("variable-input", "user-field-get", "user-defined", "subject", "description", "keywords"),
}
_QUOTES = {"title", "bookmark-ref", "reference-ref", "chapter", "index-title-template"}
_WORD = re.compile(r"[^\W\d_]{3}|[\u3040-\u9fff]")
_SLIDE_ORDER = {"title": 0, "subtitle": 1}


class OdfContext(NamedTuple):
    """What the parts of one file share."""

    document: PackageDocument
    quoted: frozenset[str]
    """The names of the ranges whose words a field repeats."""
    layers: frozenset[str]
    originals: dict[str, tuple[Block, Paragraph]]
    """By their words, the paragraphs that a field or a table of contents may repeat."""
    sheets: OdfSheets | None
    add_chart: Callable[[str], bool]
    """Answers whether the folder holds a chart or a formula."""


class OdfPartReader:
    def __init__(self, context: OdfContext, part: XmlPart, styles: OdfStyles) -> None:
        self._context, self._part, self._styles = context, part, styles
        self._document, self._xml = context.document, part.xml
        self._left_out = context.document.left_out
        self._concealment = Concealment(styles, context.layers)
        self.cells: dict[Element, list[Block]] = {}
        """Those of a sheet that are translated."""
        self.echoes: list[tuple[Block, Echo]] = []
        self._entries: list[Paragraph] = []
        self._quotes: list[Element] = []

    def read(self, element: Element, kind: str = "paragraph") -> None:
        if self._is_left(element):
            return
        self._add(element, kind := self._kind(element, kind))
        children = element.children
        if element.tag == "draw:page":
            children = sorted(
                children,
                key=lambda e: _SLIDE_ORDER.get(e.attributes.get("presentation:class", ""), 2),
            )
        is_computed = element.name in CELLS and self._keeps_its_text(element)
        for child in children:
            is_empty_cell = child.name in CELLS and not child.children
            if not is_empty_cell and not (is_computed and child.prefix == "text:"):
                self.read(child, kind)

    def _is_left(self, element: Element) -> bool:
        attributes = element.attributes
        if element.name in _NOT_SHOWN or attributes.get("presentation:placeholder") == "true":
            return True
        if attributes.get("presentation:class") in _PROMPTS and self._part.name == "styles.xml":
            return True
        if self._context.sheets and self._context.sheets.is_unchosen(element):
            return True
        what = self._concealment.of(element)
        if not what:
            return False
        if _HEADER.fullmatch(element.name):
            # Every spreadsheet has some, with its program's own words.
            return not self._document.options.includes_hidden
        return not self._xml.text_of(element).strip() or self._left_out.skips_hidden(what)

    def _keeps_its_text(self, cell: Element) -> bool:
        attributes = cell.attributes
        is_value = attributes.get("office:value-type", "string") != "string"
        sheets = self._context.sheets
        return is_value or "table:formula" in attributes or bool(sheets and sheets.holds(cell))

    def _kind(self, element: Element, outer: str) -> str:
        if outer in _FIXED_KINDS:
            return outer
        if element.tag == "text:note":
            return (
                "endnote" if element.attributes.get("text:note-class") == "endnote" else "footnote"
            )
        if element.prefix == "style:" and (header := _HEADER.fullmatch(element.name)):
            return header[1]
        if element.name == "h" or element.attributes.get("presentation:class") == "title":
            return "heading"
        is_title = outer == "heading" and element.name == "text-box"
        return outer if is_title else _KINDS.get(element.name, outer)

    def _add(self, element: Element, kind: str) -> None:
        document, part, tag = self._document, self._part, element.tag
        if tag in ("text:p", "text:h"):
            self._add_paragraph(element, kind)
        elif tag in _CONTENTS:
            # A chart notes in descriptions which cells its data came from.
            if kind != "chart":
                document.add_value(part, Value(element), _CONTENTS[tag])
        elif element.name in _QUOTES and element.prefix == "text:":
            self._quotes.append(element)
        elif tag == "draw:object":
            folder = posixpath.normpath(element.attributes.get("xlink:href", ""))
            if not self._context.add_chart(folder):
                self._left_out.cannot_read(EMBEDDED_OBJECTS)
        elif tag in ("draw:object-ole", "draw:plugin"):
            self._left_out.cannot_read(EMBEDDED_OBJECTS)
        elif tag == "draw:image":
            # One that follows an object or a table is only its preview.
            if element.parent and element.parent.children[0] is element:
                self._left_out.cannot_read(PICTURES)
        elif element.prefix == "form:":
            if any(name in element.attributes for name in ("form:label", "form:current-value")):
                self._left_out.cannot_read("form controls")
        elif element.name in _STORED_WORDS and _WORD.search(self._xml.text_of(element)):
            self._left_out.cannot_read("variables")
        for name in _ATTRIBUTES.get(tag, ()):
            document.add_value(part, Value(element, name), "attribute")

    def _add_paragraph(self, element: Element, kind: str) -> None:
        if element.content_start == element.content_end:
            return
        context, part = self._context, self._part
        reader = OdfItemReader(self._xml, element, self._styles, context.quoted, self._left_out)
        span = MarkupSpan(element.content_start, element.content_end)
        paragraph = Paragraph(reader.items(), span)
        parent = element.parent
        assert parent
        if parent.name == "index-body":
            self._entries.append(paragraph)
            return
        if kind == "chart" and parent.name in CELLS and context.sheets:
            # It is a copy of a sheet's cell, which may be hidden or left alone.
            self._quotes.append(element)
            return
        if kind == "paragraph" and self._is_title(element):
            kind = "heading"
        document, is_in_sheet = self._document, bool(context.sheets) and parent.name in CELLS
        if not (block := document.add_paragraph(part, paragraph, kind)):
            return
        words = shown_text(paragraph.items).strip()
        if kind == "heading" or words not in context.originals:
            context.originals[words] = block, paragraph
        if is_in_sheet:
            self.cells.setdefault(parent, []).append(block)
        if "office:string-value" in parent.attributes and element is parent.find("p"):
            # Programs show this in place of the paragraphs.
            document.add_value(part, Value(parent, "office:string-value"), kind, is_copy=True)

    def _is_title(self, paragraph: Element) -> bool:
        styles = self._styles.lineage("paragraph", paragraph.attributes.get("text:style-name"))
        return any(style.attributes.get("style:name") in ("Title", "Heading") for style in styles)

    def add_list_labels(self) -> None:
        for name in ("styles", "automatic-styles"):
            holder = self._xml.root.find(name)
            for level in holder.descendants() if holder else ():
                words = (level.attributes.get(f"style:num-{e}", "") for e in ("prefix", "suffix"))
                if _WORD.search(" ".join(words)):
                    label = OdfListLabel(self._xml, level)
                    self._document.add_paragraph(self._part, label, "attribute")
                elif level.tag == "number:text" and _WORD.search(self._xml.text_of(level)):
                    self._left_out.cannot_read("number formats")

    def add_repetitions(self) -> None:
        """After all parts are read."""
        part, originals = self._part, self._context.originals
        for entry in self._entries:
            if found := as_entry(entry.items, originals):
                block, original = originals[found[0]]
                self.echoes.append((block, Echo(original, found[1], entry.span, found[2])))
            else:
                self._document.add_paragraph(part, entry, "paragraph")
        for field in self._quotes:
            text = self._xml.text_of(field).strip()
            if text in originals and not field.children:
                block, original = originals[text]
                words = RunText((), text, RunStyle(properties=(BARE,)))
                span = MarkupSpan(field.content_start, field.content_end)
                self.echoes.append((block, Echo(original, [words], span, words)))
            elif field.name == "index-title-template" and is_prose((text,)):
                self._document.add_value(part, Value(field), "title")
            elif field.name == "p" and _WORD.search(text):
                self._left_out.cannot_read("chart labels that are in no translated cell")
