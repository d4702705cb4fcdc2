"""A workbook's sheets as rows of text. Only the cells that hold something take up room."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tabloc.errors import FormatError
from tabloc.formats.ooxml.package import Package
from tabloc.formats.spreadsheet.areas import column_index
from tabloc.formats.xlsx.strings import string_of, unescaped
from tabloc.formats.xml import Element, XmlFile

_REFERENCE = re.compile(r"\$?([A-Z]{1,3})\$?([0-9]{1,7})")
_TABS = ("worksheet", "chartsheet")
_TRUTH = {"0": "FALSE", "1": "TRUE"}


class Worksheet(NamedTuple):
    name: str
    part: str
    is_hidden: bool


class SheetCell(NamedTuple):
    text: str
    """A formula's last result. A number or a date is as it is stored, not as it is shown."""
    is_formula: bool = False


class SheetRow(NamedTuple):
    number: int
    """From 1, as Excel shows it."""
    cells: dict[int, SheetCell]
    """By column, from 0."""


class SharedStrings(NamedTuple):
    part: str
    xml: XmlFile
    items: list[Element]


class CellNote(NamedTuple):
    row: int
    author: str
    text: str


class Workbook:
    def __init__(self, package: Package, *, struck: bool = True) -> None:
        """Unless `struck`, words that are struck out in a cell are left out of it."""
        self.package, self._struck = package, struck
        self.main = main = next(self._parts("", "officeDocument"), "")
        if not main or (xml := package.xml(main)).root.name != "workbook":
            raise FormatError("this is not an Excel workbook")
        self.xml = xml
        kinds, parts = package.related(main), package.related_by_id(main)
        by_part = {
            part: Worksheet(unescaped(sheet.attributes.get("name", "")), part, _is_hidden(sheet))
            for sheet in xml.root.descendants("sheet")
            for name, value in sheet.attributes.items()
            if name.endswith(":id") and kinds.get(part := parts.get(value, "")) in _TABS
        }
        self.tabs = list(by_part.values())
        """With those that hold only a chart."""
        self.sheets = [tab for tab in self.tabs if kinds[tab.part] == "worksheet"]
        self.shared: SharedStrings | None = None
        self._strings: list[str] = []
        if part := next(self._parts(main, "sharedStrings"), ""):
            xml = package.xml(part)
            self.shared = SharedStrings(part, xml, xml.root.find_all("si"))
            self._strings = [string_of(xml, item, struck=struck) for item in self.shared.items]
        self._people = {
            person.attributes.get("id"): person.attributes.get("displayName", "")
            for xml in map(package.xml, self._parts(main, "person"))
            for person in xml.root.children
        }

    def _parts(self, owner: str, kind: str) -> Iterator[str]:
        return (part for part, its in self.package.related(owner).items() if its == kind)

    def rows(self, sheet: Worksheet) -> Iterator[SheetRow]:
        """Without the empty ones."""
        xml = self.package.xml(sheet.part)
        for number, _, elements in self.elements(xml):
            cells = {
                column: found
                for column, cell in elements.items()
                for found in [SheetCell(self.text(xml, cell), cell.find("f") is not None)]
                if found.text.strip() or found.is_formula
            }
            if cells:
                yield SheetRow(number, cells)

    @staticmethod
    def elements(xml: XmlFile) -> Iterator[tuple[int, Element, dict[int, Element]]]:
        """Each row's number, its element, and those of its cells by column."""
        data, number = xml.root.find("sheetData"), 0
        for row in data.find_all("row") if data else ():
            number = index_of(row.attributes.get("r", "")) or number + 1
            cells, column = {}, -1
            for cell in row.find_all("c"):
                place = _place(cell.attributes.get("r", ""))
                column = place[1] if place else column + 1
                cells[column] = cell
            yield number, row, cells

    def text(self, xml: XmlFile, cell: Element) -> str:
        kind, value = cell.attributes.get("t"), xml.text_of(cell.find("v"))
        if kind == "inlineStr":
            return string_of(xml, cell.find("is"), struck=self._struck)
        if kind == "s" and value:
            if (text := _item(self._strings, value)) is None:
                raise FormatError("the workbook is damaged: a cell refers to a text that it lacks")
            return text
        return _TRUTH.get(value, value) if kind == "b" else unescaped(value)

    def notes(self, sheet: Worksheet) -> Iterator[CellNote]:
        """Notes and threaded comments. Excel keeps a stand-in note beside each thread."""
        threaded = set()
        for xml in map(self.package.xml, self._parts(sheet.part, "threadedComment")):
            for comment in xml.root.children:
                if place := _place(comment.attributes.get("ref", "")):
                    threaded.add(place)
                    author = self._people.get(comment.attributes.get("personId"), "")
                    yield CellNote(place[0], author, unescaped(xml.text_of(comment.find("text"))))
        for xml in map(self.package.xml, self._parts(sheet.part, "comments")):
            authors = [xml.text_of(author) for author in xml.root.descendants("author")]
            for comment in xml.root.descendants("comment"):
                if (place := _place(comment.attributes.get("ref", ""))) and place not in threaded:
                    author = _item(authors, comment.attributes.get("authorId", "")) or ""
                    text = string_of(xml, comment.find("text")).removeprefix(f"{author}:")
                    yield CellNote(place[0], author, text.strip())


def is_on(element: Element, attribute: str) -> bool:
    return element.attributes.get(attribute) in ("1", "true")


def _is_hidden(sheet: Element) -> bool:
    return sheet.attributes.get("state", "visible") != "visible"


def index_of(digits: str) -> int | None:
    return int(digits) if digits.isdecimal() and len(digits) < 10 else None


def _item(items: Sequence[str], digits: str) -> str | None:
    index = index_of(digits.strip())
    return items[index] if index is not None and index < len(items) else None


def _place(reference: str) -> tuple[int, int] | None:
    """The row and the column: 7 and 2 for C7."""
    if not (match := _REFERENCE.fullmatch(reference)):
        return None
    return int(match[2]), column_index(match[1])
