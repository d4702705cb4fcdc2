"""A workbook as a document: its cells, comments, messages, margins, text boxes and charts."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple, TypeAlias

from tabloc.formats.base import ReadOptions, name_by_content
from tabloc.formats.ooxml.document import PackageDocument, Value, XmlPart, ancestors, is_fallback
from tabloc.formats.ooxml.drawing import DrawingWriter, drawing_paragraphs, read_paragraph
from tabloc.formats.ooxml.graphics import add_graphics
from tabloc.formats.ooxml.items import RunStyle
from tabloc.formats.ooxml.paragraph import Paragraph, read_text
from tabloc.formats.spreadsheet.areas import CellPlace, area_of
from tabloc.formats.spreadsheet.dependence import held_notice
from tabloc.formats.text import Splice
from tabloc.formats.xlsx.cell_edits import (
    MAX_CELL_LENGTH,
    CellChange,
    cell_splices,
    chart_splices,
    shared_index,
    table_splices,
    unfit_headings,
)
from tabloc.formats.xlsx.comments import comment_splices, stand_in_splices
from tabloc.formats.xlsx.contents import SheetContents, TextCell, WorkbookContents
from tabloc.formats.xlsx.direction import direction_splices, spill_splices
from tabloc.formats.xlsx.margins import MARGINS, MAX_MARGIN_LENGTH, margin_sections, section_text
from tabloc.formats.xlsx.reliance import areas_in, dependence_of
from tabloc.formats.xlsx.rich import StringItem, plain
from tabloc.formats.xlsx.sheets import index_of, is_on
from tabloc.formats.xlsx.strings import attribute_value, escaped, unescaped
from tabloc.formats.xml import Element, XmlFile
from tabloc.inline.prose import has_text, is_prose
from tabloc.model.blocks import PLACE, Block
from tabloc.model.locales import is_rtl
from tabloc.model.runs import Runs, spelled

# Excel refuses a file in which one is longer.
_MESSAGES = {"promptTitle": 32, "prompt": 255, "errorTitle": 32, "error": 255, "tooltip": 255}
_UNREAD = {"pivotTable": "pivot tables", "slicer": "slicers", "ctrlProp": "form controls"}
_QUOTES_WORDS = re.compile(r'[^"]*(?:"[^"]*"[^"]*)*?"[^"]*?[^\W\d_]{2}').match
_is_default_name = re.compile(r"(?:Sheet|Chart|Tabelle|Feuil|Hoja|Foglio|Blad|Лист) ?\d*").fullmatch

Refuse: TypeAlias = Callable[[Block, str], None]
_Edits: TypeAlias = Iterator[tuple[XmlPart, Iterable[Splice]]]


class _Unchanged:
    """For a part that names no language, and whose texts `own_edits` writes."""

    def __init__(self, xml: XmlFile, locale: str) -> None:
        pass

    def runs(self, text: str, style: RunStyle) -> str:
        return escaped(text)

    def splices(self) -> Iterable[Splice]:
        return ()


class _CellText(NamedTuple):
    block: Block
    sheet: SheetContents
    cell: TextCell
    item: StringItem | None


class _Held(NamedTuple):
    """A text other than a cell's, and the element that holds it."""

    block: Block
    part: XmlPart
    element: Element


class WorkbookDocument(PackageDocument):
    def __init__(self, contents: WorkbookContents, options: ReadOptions) -> None:
        super().__init__(contents.data, options)
        self._contents = contents
        self._dependence = dependence_of(contents)
        self._items: dict[tuple[int, Element | None], StringItem] = {}
        self._cells: list[_CellText] = []
        self._kept: list[tuple[CellPlace, str, str]] = []
        self._notes: list[tuple[_Held, StringItem]] = []
        self._threads: defaultdict[CellPlace, list[_Held]] = defaultdict(list)
        self._stand_ins: list[tuple[CellPlace, XmlPart, Element]] = []
        self._messages: list[tuple[_Held, str]] = []
        self._margins: list[tuple[XmlPart, Element, list[tuple[Block | None, Paragraph]]]] = []
        self._tables: list[tuple[str, XmlPart]] = []
        self._sheets = [sheet for sheet in contents.chosen if not self._skips_sheet(sheet)]
        if shared := contents.book.shared:
            self.parts[shared.part] = XmlPart(shared.part, shared.xml, _Unchanged)
        for sheet in self._sheets:
            self._read(sheet)
        self._charts = [
            self.open_part(name, _Unchanged)
            for sheet in contents.sheets
            for drawing in _of_kind(sheet.related, "drawing")
            for name in _of_kind(self.package.related(drawing), "chart", "chartEx")
        ]
        self._report()
        name_by_content(self.blocks)

    def _skips_sheet(self, sheet: SheetContents) -> bool:
        is_asked_for = sheet.name in self._contents.named
        return sheet.is_hidden and not is_asked_for and self.left_out.skips_hidden("hidden sheets")

    def _skips(self, sheet: SheetContents, place: CellPlace) -> bool:
        columns = self._contents.columns
        if columns is not None and (sheet.name, place.column) not in columns:
            return True
        hiding = sheet.hiding(place.row, place.column)
        return bool(hiding) and self.left_out.skips_hidden(hiding)

    def _add(self, source: Runs, kind: str, place: object) -> Block | None:
        if not has_text(source):
            return None
        self.blocks.append(Block("", source, kind=kind, properties={PLACE: str(place)}))
        return self.blocks[-1]

    def _read(self, sheet: SheetContents) -> None:
        part = self.parts[sheet.part] = XmlPart(sheet.part, sheet.xml, _Unchanged)
        self._tables += (
            (sheet.name, self.open_part(name, _Unchanged))
            for name in _of_kind(sheet.related, "table")
        )
        for cell in sheet.texts:
            if cell.text.strip() and not self._skips(sheet, cell.place):
                self._read_cell(sheet, cell)
        self._read_comments(sheet)
        self._read_messages(sheet, part)
        if self._contents.columns is None:
            self._read_margins(sheet, part)
            for name in _of_kind(sheet.related, "drawing"):
                self._read_drawing(sheet, self.open_part(name, DrawingWriter))

    def _read_cell(self, sheet: SheetContents, cell: TextCell) -> None:
        item = self._item(sheet, cell.element)
        source = item.source if item else read_text(cell.text)
        if reason := self._dependence.reason(cell.place, cell.text):
            self._kept += [(cell.place, cell.text, reason)] * is_prose(source)
        elif block := self._add(source, "cell", cell.place):
            self._cells.append(_CellText(block, sheet, cell, item))

    def _item(self, sheet: SheetContents, cell: Element) -> StringItem | None:
        index, shared = shared_index(cell), self._contents.book.shared
        xml, element = sheet.xml, cell.find("is")
        if index is not None and shared:
            xml, element = shared.xml, shared.items[index]
        if element is None:
            return None
        font = self._contents.font_of(cell) if element.find("r") else None
        if index is None:
            return StringItem(xml, element, font)
        if (index, font) not in self._items:
            self._items[index, font] = StringItem(xml, element, font)
        return self._items[index, font]

    def _commented(
        self, sheet: SheetContents, part: XmlPart, name: str
    ) -> Iterator[tuple[Element, Element, CellPlace]]:
        for comment in part.xml.root.descendants(name):
            area, text = (
                area_of(sheet.name, comment.attributes.get("ref", "")),
                comment.find("text"),
            )
            if area and text and not self._skips(sheet, area.first):
                yield comment, text, area.first

    def _read_comments(self, sheet: SheetContents) -> None:
        for name in _of_kind(sheet.related, "threadedComment"):
            part = self.open_part(name, _Unchanged)
            for comment, text, place in self._commented(sheet, part, "threadedComment"):
                thread = self._threads[place]
                source = read_text(unescaped(part.xml.text_of(text)))
                if block := self._add(source, "comment", place):
                    thread.append(_Held(block, part, comment))
        for name in _of_kind(sheet.related, "comments"):
            part = self.open_part(name, _Unchanged)
            authors = dict(enumerate(map(part.xml.text_of, part.xml.root.descendants("author"))))
            for comment, text, place in self._commented(sheet, part, "comment"):
                if place in self._threads:
                    self._stand_ins.append((place, part, comment))
                    continue
                author = authors.get(index_of(comment.attributes.get("authorId", "")) or 0, "")
                item = StringItem(part.xml, text, author=author)
                if block := self._add(item.source, "comment", place):
                    self._notes.append((_Held(block, part, text), item))

    def _read_messages(self, sheet: SheetContents, part: XmlPart) -> None:
        for element in sheet.outside_cells("dataValidation", "hyperlink"):
            names = [name for name in _MESSAGES if name in element.attributes]
            areas = areas_in(sheet, element) if names else []
            if area := next((a for a in areas if not self._skips(sheet, a.first)), None):
                for name in names:
                    source = read_text(unescaped(element.attributes[name]))
                    if block := self._add(source, "message", area.first):
                        block.max_length = _MESSAGES[name]
                        self._messages.append((_Held(block, part, element), name))

    def _read_margins(self, sheet: SheetContents, part: XmlPart) -> None:
        for element in sheet.outside_cells(*MARGINS):
            kind = "header" if element.name.endswith("Header") else "footer"
            sections = []
            for section in margin_sections(unescaped(sheet.xml.text_of(element))):
                if block := self._add(section.source, kind, f"{sheet.name}, {kind}"):
                    block.properties = {**block.properties, **section.properties}
                sections.append((block, section))
            self._margins.append((part, element, sections))

    def _read_drawing(self, sheet: SheetContents, part: XmlPart) -> None:
        first = len(self.blocks)
        for element in drawing_paragraphs(part.xml.root):
            paragraph = read_paragraph(part.xml, element)
            if has_text(paragraph.source) and not self._skips_shape(sheet, element):
                self.add_paragraph(part, paragraph, "text box", is_copy=is_fallback(element))
        for element in part.xml.root.descendants("cNvPr"):
            for name in ("title", "descr"):
                if element.attributes.get(name) and not self._skips_shape(sheet, element):
                    self.add_value(part, Value(element, name), "alt", is_copy=is_fallback(element))
        by_id = self.package.related_by_id(part.name)
        unseen = {
            by_id.get(value)
            for element in part.xml.root.descendants("chart", "relIds")
            if self._skips_shape(sheet, element)
            for value in element.attributes.values()
        }
        related = self.package.related(part.name)
        add_graphics(self, {n: related[n] for n in related if n not in unseen}, with_cells=False)
        for block in self.blocks[first:]:
            block.properties = {**block.properties, PLACE: f"{sheet.name}, {block.kind}"}

    def _skips_shape(self, sheet: SheetContents, element: Element) -> bool:
        for outer in ancestors(element):
            own = outer.children[0].find("cNvPr") if outer.children else None
            if own and is_on(own, "hidden"):
                return self.left_out.skips_hidden("hidden shapes")
            if outer.name == "twoCellAnchor" and (hiding := _hiding(sheet, outer)):
                return self.left_out.skips_hidden(hiding)
        return False

    def _report(self) -> None:
        contents, left_out = self._contents, self.left_out
        self.notices += held_notice(self._kept)
        names = [f"“{sheet.name}”" for sheet in self._sheets if not _is_default_name(sheet.name)]
        if names:
            listed = ", ".join(names[:10]) + ", …" * (len(names) > 10)
            self.notices.append(f"Sheet names stay as they are, since formulas use them: {listed}.")
        if self._dependence.has_own_words:
            left_out.cannot_read("formulas")
        for _, xml in contents.related(contents.book.main, "styles"):
            codes = (
                each.attributes.get("formatCode", "") for each in xml.root.descendants("numFmt")
            )
            if any(map(_QUOTES_WORDS, codes)):
                left_out.cannot_read("number formats")
        for sheet in self._sheets:
            for kind in sheet.related.values():
                if kind in _UNREAD:
                    left_out.cannot_read(_UNREAD[kind])
            rules = sheet.outside_cells("dataValidation")
            if any(rule.attributes.get("type") == "list" for rule in rules):
                left_out.cannot_read("drop-down lists")
            has_more = _of_kind(sheet.related, "drawing") or any(sheet.outside_cells(*MARGINS))
            if contents.columns is not None and has_more:
                left_out.cannot_read(
                    "headers, footers and drawings, which are in no chosen column,"
                )
        if "vbaProject" in self.package.related(contents.book.main).values():
            self.notices.append("Macros stay as they are. Try any that look for a cell's wording.")
        drawings = [name for sheet in self._sheets for name in _of_kind(sheet.related, "drawing")]
        self.report_left_out([*(sheet.part for sheet in self._sheets), *drawings])

    def own_edits(
        self, locale: str, targets: Mapping[str, Runs], notices: list[str]
    ) -> Mapping[str, list[Splice]]:
        def refuse(block: Block, cause: str) -> None:
            text, place = spelled(block.source)[:60], block.properties[PLACE]
            notices.append(f"“{text}” ({place}) was not translated, because {cause}.")

        changes = self._cell_changes(targets, refuse)
        splices = cell_splices(self._contents, changes.values())
        for name, table in self._tables:
            splices[table.name] += table_splices(name, table.xml, changes)
        for chart in {chart.name: chart for chart in self._charts}.values():
            splices[chart.name] += chart_splices(chart, self._dependence, changes)
        for edits in (self._comment_edits, self._message_edits, self._margin_edits):
            for part, own in edits(targets, refuse):
                splices[part.name] += own
        if is_rtl(locale) or is_rtl(self.options.source_locale):
            for sheet in self._sheets:
                splices[sheet.part] += direction_splices(sheet.xml, is_rtl(locale))
        if is_rtl(locale) != is_rtl(self.options.source_locale):
            side = "right" if is_rtl(locale) else "left"
            for name in _of_kind(self.package.related(self._contents.book.main), "styles"):
                styles = self.open_part(name, _Unchanged).xml
                for sheet_part, aligning in spill_splices(self._sheets, styles, side):
                    splices[sheet_part or name] += aligning
        return splices

    def _cell_changes(
        self, targets: Mapping[str, Runs], refuse: Refuse
    ) -> dict[CellPlace, CellChange]:
        changes, blocks = {}, {}
        for block, sheet, cell, item in self._cells:
            if not (target := targets.get(block.id)):
                continue
            content = item.content(target) if item else plain(spelled(target), cell.element.prefix)
            text = item.text_of(target) if item else spelled(target)
            if content is None:
                refuse(block, "its codes differ")
            elif _length(text) > MAX_CELL_LENGTH:
                refuse(block, f"a cell holds at most {MAX_CELL_LENGTH:,} characters")
            elif reason := self._dependence.reason(cell.place, text):
                refuse(block, f"{reason} looks for “{text[:60]}”")
            else:
                changes[cell.place] = CellChange(sheet, cell, content, text)
                blocks[cell.place] = block
        for name, table in self._tables:
            for place in unfit_headings(name, table.xml, changes):
                del changes[place]
                refuse(blocks[place], "a table's headings must differ, and fit in 255 characters")
        return changes

    def _comment_edits(self, targets: Mapping[str, Runs], refuse: Refuse) -> _Edits:
        for (block, part, element), item in self._notes:
            if block.id not in targets:
                continue
            if content := item.content(targets[block.id]):
                yield part, [part.xml.fill(element, content)]
            else:
                refuse(block, "its codes differ")
        written: defaultdict[CellPlace, list[tuple[str, str]]] = defaultdict(list)
        for place, thread in self._threads.items():
            for block, part, element in (held for held in thread if held.block.id in targets):
                text = spelled(targets[block.id])
                if splices := comment_splices(part.xml, element, text):
                    written[place].append((spelled(block.source), text))
                    yield part, splices
                else:
                    refuse(block, "it must keep the name of each person that it mentions")
        for place, part, note in self._stand_ins:
            yield part, stand_in_splices(part.xml, note, written[place])

    def _message_edits(self, targets: Mapping[str, Runs], refuse: Refuse) -> _Edits:
        for (block, part, element), name in self._messages:
            if _length(text := spelled(targets.get(block.id, ()))) > _MESSAGES[name]:
                refuse(block, f"Excel allows it {_MESSAGES[name]} characters")
            elif text:
                yield part, part.xml.set_attributes(element, {name: attribute_value(text)})

    def _margin_edits(self, targets: Mapping[str, Runs], refuse: Refuse) -> _Edits:
        for part, element, sections in self._margins:
            wanted = [(block, own) for block, own in sections if block and block.id in targets]
            new = {own: targets[block.id] for block, own in wanted}
            text = "".join(section_text(own, new.get(own)) for _, own in sections)
            is_too_long = _length(text) > MAX_MARGIN_LENGTH
            for block, own in wanted:
                if is_too_long:
                    refuse(block, f"Excel allows a {block.kind} {MAX_MARGIN_LENGTH} characters")
                elif not own.fits(targets[block.id]):
                    refuse(block, "its codes differ")
            if wanted and not is_too_long:
                yield part, [part.xml.fill(element, escaped(text))]


def _of_kind(related: Mapping[str, str], *kinds: str) -> list[str]:
    return [name for name, kind in related.items() if kind in kinds]


def _hiding(sheet: SheetContents, anchor: Element) -> str:
    """A shape shrinks to nothing with the rows or columns that it lies in."""
    if anchor.attributes.get("editAs", "twoCell") != "twoCell":
        return ""
    for name in ("row", "col"):
        ends = [index_of(end.inner) or 0 for end in anchor.descendants(name)][:2]
        lines = range(min(ends, default=0), max(ends, default=-1) + 1)
        found = (sheet.hiding(n, None) if name == "row" else sheet.hiding(None, n) for n in lines)
        if (first := next(found, "")) and all(found):
            return first
    return ""


def _length(text: str) -> int:
    """As Excel counts."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
