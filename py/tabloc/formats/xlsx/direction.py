"""Which side a sheet's columns start on."""

from collections.abc import Iterator

from tabloc.formats.text import Splice
from tabloc.formats.xlsx.sheets import is_on
from tabloc.formats.xml import XmlFile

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
