"""The texts in a Word document's body, headers, footers, notes, comments and graphics."""

from collections.abc import Iterator, Mapping
from functools import partial

from tabloc.errors import FormatError
from tabloc.formats.base import ReadOptions, name_by_content
from tabloc.formats.docx.bookmarks import Bookmarks
from tabloc.formats.docx.extras import add_extras
from tabloc.formats.docx.hidden import DELETIONS, HiddenContent
from tabloc.formats.docx.items import ItemReader, Surroundings, quoted_bookmarks
from tabloc.formats.docx.language import proofing_locale
from tabloc.formats.docx.numbers import note_numbers
from tabloc.formats.docx.repeats import Repeat
from tabloc.formats.docx.styles import StyleSheet, inside, value_of
from tabloc.formats.docx.writer import WordWriter
from tabloc.formats.keyless import RepeatedWords
from tabloc.formats.ooxml.document import (
    PackageDocument,
    RunWriter,
    Value,
    XmlPart,
    ancestors,
    is_fallback,
)
from tabloc.formats.ooxml.edits import Rewrite
from tabloc.formats.ooxml.graphics import add_graphics
from tabloc.formats.ooxml.items import Item, markup_of
from tabloc.formats.ooxml.paragraph import Paragraph
from tabloc.formats.xml import Element
from tabloc.model.blocks import Block
from tabloc.model.runs import Runs, spelled

_PARTS_WITH_TEXT = {
    "officeDocument": "paragraph",
    "header": "header",
    "footer": "footer",
    "footnotes": "footnote",
    "endnotes": "endnote",
}
_PARTS_WITH_LANGUAGE = ("styles", "settings")
_CONTAINER_KINDS = {"tc": "cell", "txbxContent": "text box"}
_TRACKED = ("ins", "del", "moveFrom", "moveTo", "rPrChange", "pPrChange")
_TRACKED_NOTICE = (
    "This document has tracked changes. Inserted text is translated, and deleted text counts as "
    "hidden. Accept or reject the changes in Word first for a clean result."
)


class WordDocument(PackageDocument):
    edition = "w"

    def __init__(self, data: bytes, options: ReadOptions) -> None:
        super().__init__(data, options)
        self.untouched: set[Element] = set()
        """Those whose language and direction stay as they are."""
        top = self.package.related("")
        main = next((name for name, kind in top.items() if kind == "officeDocument"), None)
        if main is None or self.open_word_part(main).xml.root.name != "document":
            raise FormatError("this is not a Word document: it has no main text")
        self.related = self.package.related(main) | {main: "officeDocument"}
        self.text_parts = [
            (self.open_word_part(name), kind)
            for wanted, kind in _PARTS_WITH_TEXT.items()
            for name in self.named(wanted)
        ]
        """The body first."""
        for wanted in _PARTS_WITH_LANGUAGE:
            for name in self.named(wanted):
                self.open_word_part(name)
        self.proofing_locale = proofing_locale(part.xml for part in self.parts.values())
        sheet = StyleSheet(self.root_of("styles"), self.root_of("theme"))
        self._hiding = HiddenContent(sheet, self.left_out, is_wanted=options.includes_hidden)
        self.hidden = self._hiding.elements
        self.surroundings = Surroundings(
            sheet,
            note_numbers(self.parts[main].xml.root),
            quoted_bookmarks(part.xml for part, _ in self.text_parts),
            self.hidden,
            {},
        )
        self.repeats: dict[str, list[Repeat]] = {}
        """By part."""
        self._entries: dict[Element, Element] = {}
        self._paragraphs: dict[Element, tuple[Block, Paragraph]] = {}
        self._read_texts()
        name_by_content(self.blocks)

    def named(self, kind: str) -> list[str]:
        return sorted(name for name, its in self.related.items() if its == kind)

    def root_of(self, kind: str) -> Element | None:
        """Of the part that the body has of this kind, such as "numbering"."""
        for name in self.named(kind):
            return (self.parts[name].xml if name in self.parts else self.package.xml(name)).root
        return None

    def open_word_part(self, name: str) -> XmlPart:
        locale = self.options.source_locale
        writer = partial(WordWriter, untouched=self.untouched, source_locale=locale)
        return self.open_part(name, writer)

    def find_hidden(self, part: XmlPart) -> None:
        count = len(self.hidden)
        self._hiding.search(part.xml)
        if len(self.hidden) > count:
            for element in part.xml.root.descendants("p"):
                runs = list(element.descendants("r"))
                if runs and self.hidden.issuperset(runs):
                    own = (each for each in element.descendants() if each.name != "sectPr")
                    self.untouched.update((element, *own))
            self.untouched |= self.hidden

    def shown(self, part: XmlPart, *names: str) -> Iterator[Element]:
        return (each for each in part.xml.root.descendants(*names) if each not in self.hidden)

    def _read_texts(self) -> None:
        """What the first release did not read comes last."""
        first = list(self.text_parts)
        self.text_parts += ((self.open_word_part(n), "comment") for n in self.named("comments"))
        for part, _ in self.text_parts:
            self.find_hidden(part)
        bookmarks = Bookmarks(first[0][0].xml, self.hidden)
        self.surroundings = self.surroundings._replace(headings=bookmarks.around)
        self._entries = bookmarks.entries
        for part, kind in first:
            self._read(part, kind, ItemReader(part.xml, self.surroundings))
        for part, _ in self.text_parts:
            add_graphics(self, self._shown_graphics(part))
        for part, kind in self.text_parts[len(first) :]:
            self._read(part, kind, ItemReader(part.xml, self.surroundings))
        for part, _ in self.text_parts if self.options.includes_hidden else ():
            reader = ItemReader(part.xml, self.surroundings._replace(headings={}))
            for element in part.xml.root.descendants(*DELETIONS):
                paragraph = reader.deletion(element)
                self.add_paragraph(part, paragraph, "deleted", is_copy=is_fallback(element))
        add_extras(self)
        self._report()

    def _read(self, part: XmlPart, kind: str, reader: ItemReader) -> None:
        repeats = self.repeats[part.name] = reader.repeats
        for element in self.shown(part, "p", "docPr"):
            is_copy = is_fallback(element)
            if element.name == "docPr":
                self.add_value(part, Value(element, "descr"), "alt", is_copy=is_copy)
            elif element.prefix == part.xml.root.prefix:
                paragraph, label = reader.paragraph(element), _kind(element, kind)
                if heading := self._entries.get(element):
                    repeats.append(Repeat(heading, paragraph.span, paragraph.items, is_entry=True))
                elif block := self.add_paragraph(part, paragraph, label, is_copy=is_copy):
                    self._paragraphs[element] = block, paragraph
        if reader.has_worded_fields:
            self.left_out.cannot_read("calculated fields (such as dates and citations)")

    def _shown_graphics(self, part: XmlPart) -> dict[str, str]:
        related = self.package.related(part.name)
        frames = part.xml.root.descendants("chart", "relIds") if self.hidden else ()
        keys = [key for e in frames if e in self.hidden for key in e.attributes.values()]
        by_id = self.package.related_by_id(part.name) if keys else {}
        for name in filter(None, map(by_id.get, keys)):
            if related.pop(name, "") == "diagramData":  # It names the drawing that repeats it.
                for link in self.package.xml(name).root.descendants("dataModelExt"):
                    related.pop(by_id.get(value_of(link, "relId") or "", ""), "")
        return related

    def _report(self) -> None:
        parts = [part for part, _ in self.text_parts]
        if any(next(part.xml.root.descendants(*_TRACKED), None) for part in parts):
            self.notices.append(_TRACKED_NOTICE)
        for part in parts:
            if any(value_of(title) for title in self.shown(part, "alias")):
                self.left_out.cannot_read("content controls' titles")
            for equation in self.shown(part, "oMath") if "oMath" in part.xml.text else ():
                if any(sum(map(str.isalpha, t.inner)) > 3 for t in equation.descendants("t")):
                    self.left_out.cannot_read("equations")
        self.report_left_out(part.name for part in parts)

    def followed(
        self, part: XmlPart, targets: Mapping[str, Runs]
    ) -> Iterator[tuple[Repeat, list[Item]]]:
        """Each repeat that these translations change, with its new items."""
        labels = {
            spelled(block.source): spelled(targets[block.id])
            for name in self.named("numbering")
            for block, _ in (self.parts[name].values if name in self.parts else ())
            if block.id in targets
        }
        for repeat in self.repeats.get(part.name, ()):
            if found := self._paragraphs.get(repeat.heading):
                block, heading = found
                target = targets.get(block.id, block.source)
                items = repeat.following(
                    heading, target if heading.fits(target) else block.source, labels
                )
                if items != repeat.items:
                    yield repeat, items

    def repeated_words(self) -> Iterator[RepeatedWords]:
        for repeats in self.repeats.values():
            for repeat in repeats:
                if found := self._paragraphs.get(repeat.heading):
                    yield RepeatedWords(found[0], repeat.words, repeat.agrees_with(found[1]))

    def _derived(
        self, part: XmlPart, targets: Mapping[str, Runs], writer: RunWriter
    ) -> Iterator[Rewrite]:
        for repeat, items in self.followed(part, targets):
            yield Rewrite(*repeat.span, markup_of(items, writer.runs))


def _kind(paragraph: Element, otherwise: str) -> str:
    style = value_of(inside(paragraph, "pPr", "pStyle")) or ""
    if style.lower().startswith(("heading", "title")):
        return "heading"
    names = (outer.name for outer in ancestors(paragraph))
    return next((_CONTAINER_KINDS[name] for name in names if name in _CONTAINER_KINDS), otherwise)
