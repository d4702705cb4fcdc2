"""Keeps the workbook that a chart embeds in step with its labels, which "Edit Data" rereads."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from tabloc.errors import FormatError
from tabloc.formats.base import MAX_UNPACKED_BYTES, ReadOptions
from tabloc.formats.ooxml.document import CellLabel
from tabloc.formats.ooxml.package import Package
from tabloc.formats.spreadsheet.areas import CellPlace
from tabloc.formats.xlsx.cell_edits import (
    MAX_CELL_LENGTH,
    CellChange,
    cell_splices,
    table_splices,
    unfit_headings,
)
from tabloc.formats.xlsx.contents import WorkbookContents
from tabloc.formats.xlsx.reliance import dependence_of
from tabloc.formats.xlsx.rich import plain
from tabloc.model.runs import Runs, spelled

Labels = Mapping[str, Mapping[str, str]]
"""By the reference to their cells, each label's translation."""


def workbooks_in_step(
    package: Package, copies: Iterable[CellLabel], targets: Mapping[str, Runs], notices: list[str]
) -> dict[str, bytes]:
    """The new parts. Labels that their workbooks cannot take are added to `notices`."""
    wanted: defaultdict[str, defaultdict[str, dict[str, str]]] = defaultdict(
        lambda: defaultdict(dict)
    )
    for block, workbook, cells in copies:
        wanted[workbook][cells][spelled(block.source).strip()] = spelled(targets[block.id])
    replaced, left, size = {}, [], 0
    for name, labels in wanted.items():
        try:
            data = package.data_of(name) if name else b""
            size += Package(data).unpacked_size
            if size > MAX_UNPACKED_BYTES:
                raise FormatError("the workbooks are over the limit together")
            replaced[name], own = _in_step(WorkbookContents(data, ReadOptions()), labels)
        except FormatError:
            own = [label for texts in labels.values() for label in texts]
        left += own
    if left := list(dict.fromkeys(left)):
        listed = ", ".join(f"“{label[:40]}”" for label in left[:5]) + ", …" * (len(left) > 5)
        notices.append(
            f"These chart labels are translated, but come back if the data is edited: {listed}."
            " Their workbook is linked or cannot be read, or its formulas or tables need them."
        )
    return replaced


def _in_step(contents: WorkbookContents, labels: Labels) -> tuple[bytes, list[str]]:
    dependence = dependence_of(contents)
    cells = {cell.place: (sheet, cell) for sheet in contents.sheets for cell in sheet.texts}
    changes: dict[CellPlace, CellChange] = {}
    places: defaultdict[tuple[str, str], list[CellPlace]] = defaultdict(list)
    for reference, texts in labels.items():
        for place in (p for a in dependence.areas_of(reference) for p in dependence.places_in(a)):
            if place in cells and (text := texts.get(cells[place][1].text.strip())):
                sheet, cell = cells[place]
                places[reference, cell.text.strip()].append(place)
                is_held = dependence.reason(place, cell.text) or dependence.reason(place, text)
                if not is_held and len(text) <= MAX_CELL_LENGTH:
                    changes[place] = CellChange(sheet, cell, plain(text, cell.element.prefix), text)
    tables = [
        (s.name, *table) for s in contents.sheets for table in contents.related(s.part, "table")
    ]
    for sheet_name, _, xml in tables:
        for place in unfit_headings(sheet_name, xml, changes):
            del changes[place]
    splices = cell_splices(contents, changes.values())
    files = {sheet.part: sheet.xml for sheet in contents.sheets}
    if shared := contents.book.shared:
        files[shared.part] = shared.xml
    for sheet_name, name, xml in tables:
        files[name] = xml
        splices[name] += table_splices(sheet_name, xml, changes)
    parts = {name: files[name].written(own).data for name, own in splices.items() if own}
    left = [
        label
        for reference, texts in labels.items()
        for label in texts
        if not any(place in changes for place in places[reference, label])
    ]
    return contents.package.repacked(parts) if parts else contents.data, left
