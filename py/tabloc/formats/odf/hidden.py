"""What an OpenDocument file holds and does not show."""

from bisect import bisect_right
from collections.abc import Iterator

from tabloc.formats.odf.items import is_hidden_text
from tabloc.formats.odf.styles import OdfStyles
from tabloc.formats.xml import Element

CELLS = ("table-cell", "covered-table-cell")


def repeats(element: Element, what: str) -> int:
    count = element.attributes.get(f"table:number-{what}-repeated", "1")[:9]
    return max(int(count), 1) if count.isdecimal() else 1


def lines_of(table: Element, name: str) -> Iterator[Element]:
    """Its rows or columns, in whatever groups they are."""
    for child in table.children:
        if child.name == f"table-{name}":
            yield child
        elif name in child.name:
            yield from lines_of(child, name)


def _is_folded(line: Element) -> bool:
    return line.attributes.get("table:visibility", "visible") != "visible"


class Concealment:
    def __init__(self, styles: OdfStyles, layers: frozenset[str]) -> None:
        """`layers` are the names of those that are neither shown nor printed."""
        self._styles, self._layers = styles, layers
        self._in_hidden_columns: set[Element] = set()

    def of(self, element: Element) -> str:
        """What kind of hidden thing it is, if any. Ask about a table before its cells."""
        name, attributes, styles = element.name, element.attributes, self._styles
        if name in CELLS:
            if name == "covered-table-cell":
                return "text under merged cells"
            return "hidden columns" * (element in self._in_hidden_columns)
        if name in ("p", "h"):
            fields = element.descendants("hidden-paragraph")
            is_hidden = any(field.attributes.get("text:is-hidden") == "true" for field in fields)
            style = attributes.get("text:style-name")
            return "hidden text" * (is_hidden or styles.hides("paragraph", style))
        if name == "table-row":
            return "hidden rows" * _is_folded(element)
        if name == "table":
            self._note_columns(element)
            own = styles.properties("table", attributes.get("table:style-name", ""), "table")
            return "hidden sheets" * (own.get("table:display") == "false")
        if name == "section":
            is_hidden = attributes.get("text:is-hidden") == "true"
            return "hidden sections" * (is_hidden or attributes.get("text:display") == "none")
        if element.tag == "draw:page":
            style = attributes.get("draw:style-name")
            own = styles.properties("drawing-page", style, "drawing-page")
            return "hidden slides" * (own.get("presentation:visibility") == "hidden")
        if attributes.get("style:display") == "false":
            return "hidden headers or footers"
        display = attributes.get("draw:display") or attributes.get("drawooo:display")
        if display == "none" or attributes.get("draw:layer") in self._layers:
            return "hidden shapes"
        return "hidden text" * is_hidden_text(element, styles)

    def _note_columns(self, table: Element) -> None:
        columns = list(lines_of(table, "column"))
        if not any(map(_is_folded, columns)):
            return
        starts, shown_before = [0], [0]
        for column in columns:
            starts.append(starts[-1] + repeats(column, "columns"))
            shown_before.append(shown_before[-1] + (not _is_folded(column)))
        shown_before.append(shown_before[-1] + 1)
        for row in lines_of(table, "row"):
            place = 0
            for cell in row.children:
                first = bisect_right(starts, place) - 1
                place += repeats(cell, "columns")
                if shown_before[first] == shown_before[bisect_right(starts, place - 1)]:
                    self._in_hidden_columns.add(cell)
