"""Which side a sheet's columns start on."""

from collections.abc import Iterable, Iterator

from tabloc.formats.text import Splice, spliced
from tabloc.formats.xlsx.contents import SheetContents
from tabloc.formats.xlsx.sheets import index_of, is_on
from tabloc.formats.xml import Element, XmlFile

_BEFORE_VIEWS = ("sheetPr", "dimension")


def direction_splices(xml: XmlFile, rtl: bool) -> Iterator[Splice]:
    root, x = xml.root, xml.root.prefix
    if root.name != "worksheet":
        return
    if views := root.find("sheetViews"):
        for view in views.find_all("sheetView"):
            if is_on(view, "rightToLeft") != rtl:
                yield from xml.set_attributes(view, {"rightToLeft": "1" if rtl else None})
    elif rtl and (after := next((c for c in root.children if c.name not in _BEFORE_VIEWS), None)):
        view_markup = f'<{x}sheetView rightToLeft="1" workbookViewId="0"/>'
        yield Splice(after.start, after.start, f"<{x}sheetViews>{view_markup}</{x}sheetViews>")


def spill_splices(
    sheets: Iterable[SheetContents], styles: XmlFile, side: str
) -> Iterator[tuple[str, list[Splice]]]:
    """Aligns hidden columns' texts to the `side` on which the sheets now start.

    LibreOffice would let them overflow into the columns that it prints. "" stands for the styles.
    """
    holder = styles.root.find("cellXfs")
    formats = holder.children if holder else []
    copies: dict[int, int] = {}
    for sheet in sheets:
        for cell in sheet.texts:
            index = index_of(cell.element.attributes.get("s", "")) or 0
            if index < len(formats) and sheet.hiding(None, cell.place.column):
                new = copies.setdefault(index, len(formats) + len(copies))
                yield sheet.part, sheet.xml.set_attributes(cell.element, {"s": str(new)})
    if holder and copies:
        added = styles.append(holder, [_aligned(styles, formats[index], side) for index in copies])
        yield (
            "",
            [*styles.set_attributes(holder, {"count": str(len(formats) + len(copies))}), added],
        )


def _aligned(styles: XmlFile, format_: Element, side: str) -> str:
    edits = styles.set_attributes(format_, {"applyAlignment": "1"})
    if own := format_.find("alignment"):
        edits += styles.set_attributes(own, {"horizontal": side})
    else:
        alignment = f'<{format_.prefix}alignment horizontal="{side}"/>'
        edits.append(styles.fill(format_, alignment + format_.inner))
    start = format_.start
    return spliced(format_.outer, [Splice(e.start - start, e.end - start, e.text) for e in edits])
