"""Keeps a hidden column's text out of sight when its sheet changes direction.

LibreOffice lets a text overflow from the first hidden column after those that it prints, if its
alignment points back at them. Without one, a text's script decides that, and not the sheet.
"""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

from tabloc.formats.odf.hidden import Concealment, lines_of, repeats
from tabloc.formats.odf.styles import OdfStyles
from tabloc.formats.odf.writing import CELL_SIDES, empty_element
from tabloc.formats.text import Splice
from tabloc.formats.xml import Element, XmlFile

_FAMILY = "table-cell"
_STYLE = "table:style-name"
_DEFAULT_STYLE = "table:default-cell-style-name"


def spill_splices(xml: XmlFile, styles: OdfStyles, side: str) -> Iterator[Splice]:
    """Aligns those texts to the `side` on which the sheet now starts."""
    holder = xml.root.find("automatic-styles")
    if holder is None:
        return
    automatic = {style.attributes.get("style:name", ""): style for style in holder.children}
    added: dict[str, str] = {}
    for cell, name in _in_hidden_columns(xml, styles):
        if "fo:text-align" not in styles.properties(_FAMILY, name, "paragraph"):
            new = f"{name}_{side}"
            while new in automatic:
                new += "_"
            added[new] = added.get(new) or _aligned(new, name, automatic.get(name), side)
            yield from xml.set_attributes(cell, {_STYLE: new})
    if added:
        yield xml.append(holder, ["".join(added.values())])


def _in_hidden_columns(xml: XmlFile, styles: OdfStyles) -> Iterator[tuple[Element, str]]:
    """Each cell with a text, and the name of its style."""
    concealment = Concealment(styles, frozenset())
    for table in xml.root.descendants("table"):
        concealment.of(table)
        columns = list(lines_of(table, "column"))
        starts = list(accumulate((repeats(column, "columns") for column in columns), initial=0))
        for row in lines_of(table, "row"):
            place = 0
            for cell in row.children:
                is_text = cell.attributes.get("office:value-type", "string") == "string"
                if is_text and cell.find("p") and concealment.of(cell) == "hidden columns":
                    column = columns[min(bisect_right(starts, place), len(columns)) - 1]
                    default = (column.attributes | row.attributes).get(_DEFAULT_STYLE, "Default")
                    yield cell, cell.attributes.get(_STYLE, default)
                place += repeats(cell, "columns")


def _aligned(new: str, name: str, own: Element | None, side: str) -> str:
    """An automatic style cannot be a parent, so it is copied."""
    attributes = own.attributes if own else {"style:parent-style-name": name}
    start = empty_element("style:style", attributes | {"style:name": new, "style:family": _FAMILY})
    changes = {
        "table-cell-properties": {"style:text-align-source": "fix"},
        "paragraph-properties": {"fo:text-align": CELL_SIDES[side]},
    }
    markup = "".join(
        empty_element(f"style:{kind}", (old.attributes if old else {}) | values)
        for kind, values in changes.items()
        for old in [own.find(kind) if own else None]
    )
    others = "".join(
        child.outer for child in (own.children if own else ()) if child.name not in changes
    )
    return f"{start[:-2]}>{markup}{others}</style:style>"
