"""The dictionaries and strings of an XML property list, read and edited in place."""

from collections.abc import Mapping
from typing import TypeAlias

from tabloc.errors import FormatError
from tabloc.formats.text import Splice
from tabloc.formats.xml import Element, XmlFile

Value: TypeAlias = "str | Table"
Table: TypeAlias = dict[str, Value]


def open_plist(data: bytes) -> tuple[XmlFile, Element]:
    if data.startswith(b"bplist"):
        raise FormatError("this is a binary property list; convert it with plutil -convert xml1", 1)
    xml = XmlFile(data)
    xml.expect_root("plist", "a property list")
    top = xml.root.find("dict")
    if top is None:
        raise xml.error("the property list holds no <dict>", xml.root)
    return xml, top


def members(xml: XmlFile, table: Element) -> dict[str, tuple[Element, Element]]:
    """Each key's two elements."""
    found = {}
    children = table.children
    for index in range(0, len(children), 2):
        key = children[index]
        if key.name != "key":
            raise xml.error(f"this <{key.tag}> has no <key>", key)
        if index + 1 == len(children) or children[index + 1].name == "key":
            raise xml.error("this <key> has no value", key)
        found[xml.text_of(key)] = (key, children[index + 1])
    return found


def table_of(xml: XmlFile, table: Element) -> Table:
    return {
        key: table_of(xml, value) if value.name == "dict" else xml.text_of(value)
        for key, (_, value) in members(xml, table).items()
    }


def edits(xml: XmlFile, table: Element, wanted: Mapping[str, Value]) -> list[Splice]:
    """What makes a <dict> hold `wanted`."""
    present = members(xml, table)
    line_break = xml.child_break(table)
    splices: list[Splice] = []
    markups: dict[str, list[str]] = {}
    for key, value in wanted.items():
        markups[key] = []
        old = present[key][1] if key in present else None
        if old is None:
            markups[key] = _member(xml, key, value, line_break)
        elif isinstance(value, dict) != (old.name == "dict"):
            splices.append(Splice(old.start, old.end, _member(xml, key, value, line_break)[1]))
        elif isinstance(value, dict):
            splices += edits(xml, old, value)
        elif xml.text_of(old) != value:
            splices.append(xml.fill_text(old, xml.escape(value)))
    return splices + xml.rearrange(table, present, markups)


def _member(xml: XmlFile, key: str, value: Value, line_break: str) -> list[str]:
    if isinstance(value, str):
        markup = f"<string>{xml.escape(value)}</string>"
    else:
        inner = line_break and line_break + xml.indent
        lines = (inner + line for item in value.items() for line in _member(xml, *item, inner))
        markup = f"<dict>{''.join(lines)}{line_break}</dict>"
    return [f"<key>{xml.escape(key)}</key>", markup]
