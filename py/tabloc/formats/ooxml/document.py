"""A document that is a package of XML parts."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Protocol

from tabloc.formats.base import Document, Output, ReadOptions, Written
from tabloc.formats.keyless import KeylessDocument
from tabloc.formats.left_out import EMBEDDED_OBJECTS, PICTURES, LeftOut
from tabloc.formats.ooxml.edits import Rewrite, flattened
from tabloc.formats.ooxml.items import RunStyle
from tabloc.formats.ooxml.package import Package
from tabloc.formats.ooxml.paragraph import Paragraph, read_text
from tabloc.formats.ooxml.thumbnails import listings_without, thumbnails_of
from tabloc.formats.text import Splice
from tabloc.formats.xml import Element, XmlFile
from tabloc.inline.prose import has_text
from tabloc.model.blocks import NO_PROPERTIES, Block
from tabloc.model.runs import Runs, spelled

_UNREAD = {
    "image": PICTURES,
    **dict.fromkeys(("oleObject", "package", "control"), EMBEDDED_OBJECTS),
    "aFChunk": "embedded pages",
}


class RunWriter(Protocol):
    """A vocabulary's way to write one part in one language."""

    def runs(self, text: str, style: RunStyle) -> str:
        """The markup of a translation's text."""

    def splices(self) -> Iterable[Splice]:
        """The edits to whatever names the part's language and direction. Asked after `runs`."""


class PlainWriter:
    """For a part that has only values, and names no language."""

    def __init__(self, xml: XmlFile, locale: str) -> None:
        self._xml = xml

    def runs(self, text: str, style: RunStyle) -> str:
        return self._xml.escape(text)

    def splices(self) -> Iterable[Splice]:
        return ()


WriterType = Callable[[XmlFile, str], RunWriter]


class Value(NamedTuple):
    """A text with no formatting: an attribute, or with "" the element's content."""

    element: Element
    attribute: str = ""


class CellLabel(NamedTuple):
    """A chart's copy of a cell."""

    block: Block
    workbook: str
    """The embedded part, or "" for a workbook that is elsewhere."""
    cells: str


@dataclass(slots=True)
class XmlPart:
    name: str
    xml: XmlFile
    writer: WriterType
    paragraphs: list[tuple[Block, Paragraph]] = field(default_factory=list)
    values: list[tuple[Block, Value]] = field(default_factory=list)


class PackageDocument(KeylessDocument):
    """A reader opens parts, adds their texts in reading order, and ends with `name_by_content`."""

    def __init__(self, data: bytes, options: ReadOptions) -> None:
        super().__init__(data, options)
        self.package = Package(data)
        self.parts: dict[str, XmlPart] = {}
        """Those that a translation may change. The others keep their bytes."""
        self.left_out = LeftOut(options)
        self.cell_labels: list[CellLabel] = []
        self._latest: dict[Runs, Block] = {}

    def open_part(self, name: str, writer: WriterType) -> XmlPart:
        if name not in self.parts:
            self.parts[name] = XmlPart(name, self.package.xml(name), writer)
        return self.parts[name]

    def report_left_out(self, names: Iterable[str]) -> None:
        """Once, after reading. Adds the pictures and objects that the parts in `names` show."""
        for name in names:
            for kind in self.package.related(name).values():
                if kind in _UNREAD:
                    self.left_out.cannot_read(_UNREAD[kind])
        self.notices += self.left_out.notices()

    def add_paragraph(
        self, part: XmlPart, paragraph: Paragraph, kind: str, *, is_copy: bool = False
    ) -> Block | None:
        """A copy, such as one for older programs, shares the block of the last equal text."""
        if block := self._block(paragraph.source, kind, is_copy):
            block.properties = block.properties or paragraph.properties or NO_PROPERTIES
            part.paragraphs.append((block, paragraph))
        return block

    def add_value(
        self,
        part: XmlPart,
        value: Value,
        kind: str,
        *,
        is_copy: bool = False,
        read: Callable[[str], Runs] = read_text,
    ) -> Block | None:
        element, attribute = value
        text = element.attributes.get(attribute, "") if attribute else part.xml.text_of(element)
        if block := self._block(read(text), kind, is_copy):
            part.values.append((block, value))
        return block

    def _block(self, source: Runs, kind: str, is_copy: bool) -> Block | None:
        if not has_text(source):
            return None
        if not is_copy or source not in self._latest:
            self._latest[source] = Block("", source, kind=kind)
            self.blocks.append(self._latest[source])
        return self._latest[source]

    def _derived(
        self, part: XmlPart, targets: Mapping[str, Runs], writer: RunWriter
    ) -> Iterable[Rewrite]:
        """The edits to what is no text of its own, but follows from others."""
        return ()

    @cached_property
    def paragraphs_by_block(self) -> dict[Block, Paragraph]:
        return dict(reversed([pair for part in self.parts.values() for pair in part.paragraphs]))

    def with_own_codes(self, block: Block, written: Document, theirs: Block) -> Runs:
        if isinstance(written, PackageDocument):
            own = self.paragraphs_by_block.get(block)
            if own and (other := written.paragraphs_by_block.get(theirs)):
                return own.read_back(other)
        return theirs.source

    def own_edits(
        self, locale: str, targets: Mapping[str, Runs], notices: list[str]
    ) -> Mapping[str, list[Splice]]:
        """By open part, for texts that are neither paragraphs nor values. May add to `notices`."""
        return {}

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
        own = self.own_edits(locale, targets, notices)
        for part in self.parts.values():
            writer = part.writer(part.xml, locale)
            rewrites = list(self._derived(part, targets, writer))
            for block, paragraph in part.paragraphs:
                if block.id not in targets:
                    continue
                if rewrite := paragraph.translated(targets[block.id], writer.runs):
                    rewrites.append(rewrite)
                else:
                    text = spelled(block.source)[:60]
                    notices.append(f"“{text}” was not translated, because its codes differ.")
            splices = [*writer.splices(), *_filled(part, targets), *own.get(part.name, ())]
            if splices or rewrites:
                written = part.xml.written(flattened(part.xml.text, splices, rewrites))
                replaced[part.name] = written.data
        if labels := [label for label in self.cell_labels if label.block.id in targets]:
            # Imported here, as most documents have no chart.
            from tabloc.formats.xlsx.behind_charts import workbooks_in_step

            replaced |= workbooks_in_step(self.package, labels, targets, notices)
        outdated = thumbnails_of(self.package) if targets and replaced else set()
        replaced |= listings_without(self.package, outdated)
        data = self.package.repacked(replaced, outdated) if replaced else self.data
        return Written(data, tuple(notices))


def _filled(part: XmlPart, targets: Mapping[str, Runs]) -> Iterator[Splice]:
    for block, (element, attribute) in part.values:
        if block.id in targets:
            text = spelled(targets[block.id])
            if attribute:
                yield from part.xml.set_attributes(element, {attribute: text})
            else:
                yield part.xml.fill(element, part.xml.escape(text))


def ancestors(element: Element) -> Iterator[Element]:
    while element.parent:
        element = element.parent
        yield element


def is_fallback(element: Element) -> bool:
    """Office stores what is new twice, the second time for older programs."""
    return any(outer.name == "Fallback" for outer in ancestors(element))
