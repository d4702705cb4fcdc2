"""The string resources of a values file."""

import re
from typing import NamedTuple

from tabloc.formats.xml import Element, XmlFile
from tabloc.inline.plurals import CATEGORIES

STRING, PLURALS, ARRAY = "string", "plurals", "string-array"

_LIMIT = re.compile(r"(?i)CHAR[ _-]?LIMIT\s*[=:]?\s*(\d{1,9})")
_NOT_A_NOTE = re.compile(r"<(?:string|plurals|item)\b|\A(?:suppress|noinspection)\b|\A\W*\Z")


class Key(NamedTuple):
    kind: str
    name: str
    """With the product, for one of a string's variants."""


def resources(xml: XmlFile) -> dict[Key, Element]:
    xml.expect_root("resources", "an Android resource file")
    found: dict[Key, Element] = {}
    for element in xml.root.children:
        attributes = element.attributes
        kind = attributes.get("type") if element.name == "item" else element.name
        if kind not in (STRING, PLURALS, ARRAY):
            continue
        if not (name := attributes.get("name")):
            raise xml.error(f"this <{element.tag}> has no name", element)
        product = attributes.get("product", "default")
        found.setdefault(Key(kind, name if product == "default" else f"{name}@{product}"), element)
    return found


def is_translatable(element: Element) -> bool:
    attributes = element.attributes
    return attributes.get("translatable", attributes.get("translate", "")).lower() != "false"


def quantities(xml: XmlFile, plurals: Element) -> dict[str, Element]:
    items: dict[str, Element] = {}
    for item in plurals.find_all("item"):
        quantity = item.attributes.get("quantity", "").strip()
        if quantity not in CATEGORIES:
            raise xml.error(f"{quantity!r} is not a plural quantity", item)
        items.setdefault(quantity, item)
    return items


def note_of(xml: XmlFile, *elements: Element) -> str:
    comments = (" ".join(c.split()) for element in elements for c in xml.comments_about(element))
    return "\n".join(dict.fromkeys(c for c in comments if not _NOT_A_NOTE.search(c)))


def limit_in(note: str) -> int | None:
    return int(match[1]) or None if (match := _LIMIT.search(note)) else None
