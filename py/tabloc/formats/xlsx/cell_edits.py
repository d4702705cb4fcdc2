"""Edits to text cells, and to the tables and charts that keep a copy of their text."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from tabloc.formats.ooxml.document import XmlPart
from tabloc.formats.ooxml.graphics import chart_labels
from tabloc.formats.spreadsheet.areas import CellPlace, area_of
from tabloc.formats.spreadsheet.dependence import Dependence
from tabloc.formats.text import Splice
from tabloc.formats.xlsx.contents import SheetContents, TextCell, WorkbookContents
from tabloc.formats.xlsx.reliance import column_name
from tabloc.formats.xlsx.sheets import index_of
from tabloc.formats.xlsx.strings import attribute_value
from tabloc.formats.xml import Element, XmlFile

MAX_CELL_LENGTH = 32_767
MAX_HEADING_LENGTH = 255


class CellChange(NamedTuple):
    sheet: SheetContents
    cell: TextCell
    content: str
    """Of its string item."""
    text: str


def shared_index(cell: Element) -> int | None:
    value = cell.find("v") if cell.attributes.get("t") == "s" else None
    return index_of(value.inner.strip()) if value else None


def inline_splices(xml: XmlFile, cell: Element, content: str) -> list[Splice]:
    """Make it a cell that holds its own text, which no program reads as a formula or a number."""
    x = cell.prefix
    kind = "inlineStr" if content else None
    markup = content and f"<{x}is>{content}</{x}is>"
    return [*xml.set_attributes(cell, {"t": kind}), xml.fill(cell, markup)]


def cell_splices(
    contents: WorkbookContents, changes: Iterable[CellChange]
) -> defaultdict[str, list[Splice]]:
    """By part. A shared string changes where it is, unless a cell still needs it as it was."""
    splices: defaultdict[str, list[Splice]] = defaultdict(list)
    by_item: defaultdict[int, list[CellChange]] = defaultdict(list)
    for change in changes:
        sheet, cell = change.sheet, change.cell.element
        if (index := shared_index(cell)) is not None:
            by_item[index].append(change)
        elif item := cell.find("is"):
            splices[sheet.part].append(sheet.xml.fill(item, change.content))
        else:
            splices[sheet.part] += inline_splices(sheet.xml, cell, change.content)
    if not (by_item and (shared := contents.book.shared)):
        return splices
    part, xml, items = shared
    cells = (cell for sheet in contents.sheets for cell in (*sheet.texts, *sheet.formulas))
    uses = Counter(shared_index(cell.element) for cell in cells)
    added: dict[str, int] = {}
    for index, own in by_item.items():
        in_place = own[0].content if len(own) == uses[index] else None
        if in_place:
            splices[part].append(xml.fill(items[index], in_place))
        for sheet, user, content, _ in own:
            if content != in_place and (value := user.element.find("v")):
                new = added.setdefault(content, len(items) + len(added))
                splices[sheet.part].append(sheet.xml.fill(value, str(new)))
    if added:
        tag, end = items[-1].tag, items[-1].end
        splices[part].append(Splice(end, end, "".join(f"<{tag}>{c}</{tag}>" for c in added)))
        if "uniqueCount" in xml.root.attributes:
            count = str(len(items) + len(added))
            splices[part] += xml.set_attributes(xml.root, {"uniqueCount": count})
    return splices


def _table_columns(sheet: str, xml: XmlFile) -> Iterator[tuple[Element, CellPlace, CellPlace]]:
    """Each with the cells at its top and its foot."""
    if area := area_of(sheet, xml.root.attributes.get("ref", "")):
        for column, element in enumerate(xml.root.descendants("tableColumn"), area.left):
            yield element, CellPlace(sheet, area.top, column), CellPlace(sheet, area.bottom, column)


def unfit_headings(
    sheet: str, xml: XmlFile, changes: Mapping[CellPlace, CellChange]
) -> list[CellPlace]:
    """Excel refuses a table with two columns of one name, or with a very long name."""
    if xml.root.attributes.get("headerRowCount") == "0":
        return []
    old = {top: column_name(column) for column, top, _ in _table_columns(sheet, xml)}
    new = {top: changes[top].text for top in old if top in changes}
    while True:  # One that stays as it was may take the name from another.
        taken = {name.casefold() for top, name in old.items() if top not in new}
        fitting = {}
        for top, name in new.items():
            if name.casefold() not in taken and 0 < len(name) <= MAX_HEADING_LENGTH:
                taken.add(name.casefold())
                fitting[top] = name
        if fitting == new:
            return [top for top in old if top in changes and top not in new]
        new = fitting


def table_splices(
    sheet: str, xml: XmlFile, changes: Mapping[CellPlace, CellChange]
) -> Iterator[Splice]:
    has_header = xml.root.attributes.get("headerRowCount") != "0"
    has_totals = xml.root.attributes.get("totalsRowCount", "0") != "0"
    for column, top, foot in _table_columns(sheet, xml):
        values = {}
        if has_header and top in changes:
            values["name"] = attribute_value(changes[top].text)
        if has_totals and foot in changes and "totalsRowLabel" in column.attributes:
            values["totalsRowLabel"] = attribute_value(changes[foot].text)
        yield from xml.set_attributes(column, values)


def chart_splices(
    part: XmlPart, dependence: Dependence, changes: Mapping[CellPlace, CellChange]
) -> Iterator[Splice]:
    """A chart may skip hidden cells, so its copies are known by their text and not their index."""
    known: dict[str, dict[str, str]] = {}
    for label, cells in chart_labels(part):
        if cells not in known:
            places = (p for a in dependence.areas_of(cells) for p in dependence.places_in(a))
            known[cells] = {changes[p].cell.text: changes[p].text for p in places if p in changes}
        if text := known[cells].get(part.xml.text_of(label)):
            yield part.xml.fill(label, part.xml.escape(text))
