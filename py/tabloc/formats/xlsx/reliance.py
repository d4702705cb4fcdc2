"""Tells `Dependence` of all in a workbook that may rely on a cell's wording."""

from collections.abc import Iterator

from tabloc.formats.spreadsheet.areas import Area, area_of, bounds
from tabloc.formats.spreadsheet.dependence import Dependence, NamedTable
from tabloc.formats.spreadsheet.holds import like
from tabloc.formats.xlsx.contents import SheetContents, WorkbookContents
from tabloc.formats.xlsx.sheets import index_of
from tabloc.formats.xlsx.strings import unescaped
from tabloc.formats.xml import Element, XmlFile

_SIGNS = {"equal": "=", "notEqual": "<>"}
_OF_ANY_TEXT = ("containsBlanks", "notContainsBlanks")
_FORMULAS = ("formula", "formula1", "formula2", "f")


def dependence_of(contents: WorkbookContents) -> Dependence:
    dependence = Dependence([sheet.name for sheet in contents.sheets], contents.texts)
    tables = [
        (sheet, xml, area)
        for sheet in contents.sheets
        for _, xml in contents.related(sheet.part, "table")
        if (area := area_of(sheet.name, xml.root.attributes.get("ref", "")))
    ]
    for _, xml, area in tables:
        own = xml.root.attributes
        headings = [column_name(column) for column in xml.root.descendants("tableColumn")]
        table = NamedTable(area, headings, int(own.get("headerRowCount") != "0"))
        dependence.add_table(own.get("displayName") or own.get("name", ""), table)
    dependence.add_names(_names(contents))
    sliced = {
        xml.root.attributes.get("sourceName")
        for _, xml in contents.related(contents.book.main, "slicerCache")
    }
    for _, xml, area in tables:
        _add_table(dependence, xml, area, sliced)
    for sheet in contents.sheets:
        _add_formulas(dependence, sheet)
        _add_rules(dependence, sheet)
        _add_objects(dependence, contents, sheet)
    for _, xml in contents.related(contents.book.main, "pivotCacheDefinition"):
        for source in xml.root.descendants("worksheetSource", "rangeSet"):
            own = source.attributes
            sheet_name, name = unescaped(own.get("sheet", "")), own.get("name")
            for area in dependence.areas_of(f"{name}" if name else own.get("ref", ""), sheet_name):
                # A table's name stands for its rows without their headings.
                top = max(area.top - bool(name), 0)
                dependence.hold(area._replace(top=top), "a pivot table")
    return dependence


def column_name(column: Element) -> str:
    return unescaped(column.attributes.get("name", ""))


def areas_in(sheet: SheetContents, element: Element) -> list[Area]:
    """Those that a rule or a link applies to."""
    own = element.attributes
    cells = own.get("sqref") or own.get("ref") or sheet.xml.text_of(element.find("sqref"))
    return [area for each in cells.split() if (area := area_of(sheet.name, each))]


def _names(contents: WorkbookContents) -> Iterator[tuple[str, str, str]]:
    xml = contents.book.xml
    sheets = [unescaped(each.attributes.get("name", "")) for each in xml.root.descendants("sheet")]
    for name in xml.root.descendants("definedName"):
        index = index_of(name.attributes.get("localSheetId", ""))
        sheet = sheets[index] if index is not None and index < len(sheets) else ""
        yield name.attributes.get("name", ""), unescaped(xml.text_of(name)), sheet


def _add_table(dependence: Dependence, xml: XmlFile, area: Area, sliced: set[str | None]) -> None:
    reason = f"the table {xml.root.attributes.get('displayName', '')}"
    is_fetched = xml.root.attributes.get("tableType", "worksheet") != "worksheet"
    for index, column in enumerate(xml.root.descendants("tableColumn")):
        for formula in column.descendants("calculatedColumnFormula", "totalsRowFormula"):
            cell = area.column(index).row(1)
            dependence.add_formula(unescaped(xml.text_of(formula)), cell, reason)
        if is_fetched:
            dependence.hold(area.column(index).row(0), f"the query behind {reason}")
        if column.attributes.get("name") in sliced:
            dependence.hold(area.column(index).row(0), "a slicer")
    for each in xml.root.find_all("autoFilter"):
        _add_filter(dependence, each, area.sheet)


def _add_filter(dependence: Dependence, element: Element, sheet: str) -> None:
    if not (area := area_of(sheet, element.attributes.get("ref", ""))):
        return
    for column in element.find_all("filterColumn"):
        cells = area.column(index_of(column.attributes.get("colId", "")) or 0)
        cells = cells._replace(top=cells.top + 1)
        for test in column.descendants("filter", "customFilter"):
            value = unescaped(test.attributes.get("val", ""))
            is_equality = test.attributes.get("operator", "equal") in _SIGNS
            wording = value if test.name == "filter" else like(value)
            dependence.hold(cells, "a filter", wording if is_equality else None)


def _add_formulas(dependence: Dependence, sheet: SheetContents) -> None:
    for place, cell, _ in sheet.formulas:
        formula = cell.find("f")
        assert formula
        area = area_of(sheet.name, formula.attributes.get("ref", "")) or place.area
        if formula.attributes.get("t") == "shared":
            # It is written as for its own cell, which need not be its range's corner.
            area = (
                area._replace(top=place.row, left=place.column) if area.has(place) else place.area
            )
        else:
            if area != place.area:  # The other cells hold its results.
                dependence.hold(area, f"the formula in {place}")
            area = place.area
        if text := sheet.xml.text_of(formula):
            dependence.add_formula(unescaped(text), area)


def _add_rules(dependence: Dependence, sheet: SheetContents) -> None:
    def formulas(rule: Element) -> list[str]:
        found = (child for child in rule.children if child.name in _FORMULAS)
        return [unescaped(sheet.xml.text_of(formula)).strip() for formula in found]

    for element in sheet.outside_cells("conditionalFormatting", "dataValidation", "autoFilter"):
        if element.name == "autoFilter":
            _add_filter(dependence, element, sheet.name)
        elif not (areas := areas_in(sheet, element)):
            continue
        elif element.name == "conditionalFormatting":
            for rule in element.find_all("cfRule"):
                _add_format(dependence, rule, formulas(rule), areas)
        elif element.attributes.get("type") == "list":
            for formula in formulas(element)[:1]:
                for area in areas:
                    dependence.add_list(formula, area, f"the list in {area.first}")
        else:
            for formula in formulas(element):
                dependence.add_formula(formula, bounds(areas), f"the rule in {areas[0].first}")


def _add_format(
    dependence: Dependence, rule: Element, formulas: list[str], areas: list[Area]
) -> None:
    kind, reason = rule.attributes.get("type"), f"the conditional format in {areas[0].first}"
    if kind in ("duplicateValues", "uniqueValues"):
        for area in areas:
            dependence.hold(area, reason)
    for formula in formulas if kind not in _OF_ANY_TEXT else ():
        for area in areas if kind == "cellIs" else ():
            sign = _SIGNS.get(rule.attributes.get("operator", ""), "<")
            dependence.add_formula(f"{area.first.cell}{sign}{formula}", area, reason)
        if kind != "cellIs" or len(areas) > 1:
            dependence.add_formula(formula, bounds(areas), reason)


def _add_objects(dependence: Dependence, contents: WorkbookContents, sheet: SheetContents) -> None:
    for _, xml in contents.related(sheet.part, "pivotTable"):
        for location in xml.root.find_all("location"):
            for area in areas_in(sheet, location):
                # Its filters stand above it, with an empty row between.
                filters = index_of(location.attributes.get("rowPageCount", "")) or 0
                top = max(area.top - filters - bool(filters), 0)
                dependence.hold(area._replace(top=top), "a pivot table")
    for _, xml in contents.related(sheet.part, "drawing"):
        for shape in xml.root.descendants("sp"):
            for area in dependence.areas_of(shape.attributes.get("textlink", ""), sheet.name):
                dependence.hold(area, "a text box that shows it")
