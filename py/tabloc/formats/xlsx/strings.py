"""A workbook's strings, which spell awkward characters as `_x000D_`."""

import re

from tabloc.formats.xml import Element, XmlFile, escape

_ESCAPE = re.compile(r"_x((?![dD][89a-fA-F])[0-9a-fA-F]{4})_")


def unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text).replace("\r\n", "\n")


def escaped(text: str) -> str:
    """As the content of a `<t>`."""
    text = re.sub(r"_(?=x[0-9a-fA-F]{4}_)", "_x005F_", text)
    return escape(text, unfit=lambda character: f"_x{ord(character):04X}_")


def attribute_value(text: str) -> str:
    """Excel spells a line break in an attribute so, and compares a table's headings by it."""
    text = re.sub(r"_(?=x[0-9a-fA-F]{4}_)", "_x005F_", text)
    return re.sub(r"[\x00-\x1f]", lambda match: f"_x{ord(match[0]):04x}_", text)


def string_of(xml: XmlFile, item: Element | None, *, struck: bool = True) -> str:
    """Without its phonetic guide. Unless `struck`, also without the words that are struck out."""
    pieces = (
        child if child.name == "t" else child.find("t")
        for child in (item.children if item else ())
        if child.name == "t" or (child.name == "r" and (struck or not _is_struck(child)))
    )
    return unescaped("".join(map(xml.text_of, pieces)))


def _is_struck(run: Element) -> bool:
    marks = run.descendants("strike")
    return any(mark.attributes.get("val") not in ("0", "false") for mark in marks)
