"""The texts in a Word document's body, headers, footers and notes."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from tabloc.errors import FormatError
from tabloc.formats.base import Output, ReadOptions, Written, name_by_content
from tabloc.formats.docx.items import ItemReader, value_of
from tabloc.formats.docx.language import LanguageMarker, proofing_locale
from tabloc.formats.docx.paragraph import WordParagraph, read_text
from tabloc.formats.keyless import KeylessDocument
from tabloc.formats.ooxml.edits import flattened
from tabloc.formats.ooxml.package import Package
from tabloc.formats.xml import Element, XmlFile
from tabloc.inline.prose import has_text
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
_NOT_READ = {
    "comments": "reviewers' comments",
    "chart": "charts",
    "diagramData": "SmartArt",
    "aFChunk": "embedded pages",
}
_CONTAINER_KINDS = {"tc": "cell", "txbxContent": "text box"}
_TRACKED = ("ins", "del", "moveFrom", "moveTo", "rPrChange", "pPrChange")
_TRACKED_NOTICE = (
    "This document has tracked changes. Inserted text is translated, and deleted text stays as it "
    "is. Accept or reject the changes in Word first for a clean result."
)


@dataclass(slots=True)
class _Part:
    name: str
    xml: XmlFile
    paragraphs: list[tuple[Block, WordParagraph]] = field(default_factory=list)
    pictures: list[tuple[Block, Element]] = field(default_factory=list)


class WordDocument(KeylessDocument):
    def __init__(self, data: bytes, options: ReadOptions) -> None:
        super().__init__(data, options)
        self._package = Package(data)
        self._latest: dict[Runs, Block] = {}
        top = self._package.related("")
        main = next((name for name, kind in top.items() if kind == "officeDocument"), None)
        if main is None or (body := self._package.xml(main)).root.name != "document":
            raise FormatError("this is not a Word document: it has no main text")
        related = self._package.related(main) | {main: "officeDocument"}
        self._parts: list[_Part] = []
        for wanted in (*_PARTS_WITH_TEXT, *_PARTS_WITH_LANGUAGE):
            for name in sorted(name for name, kind in related.items() if kind == wanted):
                self._parts.append(_Part(name, body if name == main else self._package.xml(name)))
                if wanted in _PARTS_WITH_TEXT:
                    self._read(self._parts[-1], _PARTS_WITH_TEXT[wanted])
        name_by_content(self.blocks)
        self.proofing_locale = proofing_locale(part.xml for part in self._parts)
        self.notices += self._warnings(related)

    def _read(self, part: _Part, kind: str) -> None:
        reader = ItemReader(part.xml)
        for element in part.xml.root.descendants("p", "docPr"):
            if element.name == "docPr":
                source = read_text(element.attributes.get("descr", ""))
                if has_text(source):
                    part.pictures.append((self._block(source, "alt", element), element))
            elif element.prefix == part.xml.root.prefix:
                paragraph = WordParagraph(element, reader.items(element))
                if has_text(paragraph.source):
                    block = self._block(paragraph.source, _kind(element, kind), element)
                    part.paragraphs.append((block, paragraph))

    def _block(self, source: Runs, kind: str, element: Element) -> Block:
        # Word stores a text box twice, the second time for older programs.
        if source not in self._latest or "Fallback" not in _ancestors(element):
            self._latest[source] = Block("", source, kind=kind)
            self.blocks.append(self._latest[source])
        return self._latest[source]

    def _warnings(self, related: Mapping[str, str]) -> Iterator[str]:
        if any(next(part.xml.root.descendants(*_TRACKED), None) for part in self._parts):
            yield _TRACKED_NOTICE
        left = dict.fromkeys(
            _NOT_READ[kind]
            for name, kind in related.items()
            if kind in _NOT_READ and (kind != "comments" or self._package.xml(name).root.children)
        )
        if left:
            yield f"The text in this document's {' and '.join(left)} is not translated."

    def write(
        self,
        locale: str,
        outputs: Mapping[str, Output],
        existing: bytes | None = None,
        *,
        prune: bool = False,
    ) -> Written:
        targets = {
            block.id: outputs[block.id].runs
            for block in self.blocks
            if block.id in outputs and outputs[block.id].runs != block.source
        }
        replaced: dict[str, bytes] = {}
        notices: list[str] = []
        for part in self._parts:
            language = LanguageMarker(part.xml, locale)
            splices = list(language.splices())
            for block, picture in part.pictures:
                if block.id in targets:
                    splices += part.xml.set_attributes(
                        picture, {"descr": spelled(targets[block.id])}
                    )
            rewrites = []
            for block, paragraph in part.paragraphs:
                if block.id not in targets:
                    continue
                if rewrite := paragraph.translated(targets[block.id], language):
                    rewrites.append(rewrite)
                else:
                    text = spelled(block.source)[:60]
                    notices.append(f"“{text}” was not translated, because its codes differ.")
            if splices or rewrites:
                written = part.xml.written(flattened(part.xml.text, splices, rewrites))
                replaced[part.name] = written.data
        return Written(self._package.repacked(replaced) if replaced else self.data, tuple(notices))


def _ancestors(element: Element) -> Iterator[str]:
    while element.parent:
        element = element.parent
        yield element.name


def _kind(paragraph: Element, otherwise: str) -> str:
    properties = paragraph.find("pPr")
    style = properties.find("pStyle") if properties else None
    if style and (value_of(style) or "").lower().startswith(("heading", "title")):
        return "heading"
    kinds = (_CONTAINER_KINDS[name] for name in _ancestors(paragraph) if name in _CONTAINER_KINDS)
    return next(kinds, otherwise)
