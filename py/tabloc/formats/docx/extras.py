"""A Word document's texts outside its paragraphs: watermarks, list labels, controls, the title."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from tabloc.formats.docx.items import ItemReader
from tabloc.formats.docx.numbers import ListNumbers
from tabloc.formats.docx.repeats import LEVEL
from tabloc.formats.docx.styles import inside, is_on, value_of
from tabloc.formats.ooxml.document import PlainWriter, Value, is_fallback
from tabloc.formats.xml import Element
from tabloc.model.runs import Code, Runs, joined

if TYPE_CHECKING:
    from tabloc.formats.docx.document import WordDocument

_ATTRIBUTES = {
    "textpath": ("string", "watermark"),
    "hyperlink": ("tooltip", "tip"),
    "listItem": ("displayText", "list item"),
    "listEntry": ("val", "list item"),
}
# The letter in "%1a" or "A.%1" is a number too.
_WORD = re.compile(r"[^\W\d_]{2}|[\u3040-\u9fff\uac00-\ud7af]")
_LAST_STEP = re.compile(r"([\w.-]+)(?:\[\d+\])?$")
_STORES = ("core-properties", "extended-properties", "customXml")


def add_extras(document: "WordDocument") -> None:
    _add_attributes(document)
    _add_list_labels(document)
    _add_prompts(document)
    _add_properties(document)


def _attribute(element: Element, name: str) -> Value:
    keys = (key for key in element.attributes if key.rpartition(":")[2] == name)
    return Value(element, next(keys, name))


def _add_attributes(document: "WordDocument") -> None:
    """Each header has its own copy of a watermark."""
    seen: set[str | None] = set()
    for part, _ in document.text_parts:
        for element in document.shown(part, *_ATTRIBUTES):
            name, kind = _ATTRIBUTES[element.name]
            text = value_of(element, name)
            is_copy = text in seen or is_fallback(element)
            document.add_value(part, _attribute(element, name), kind, is_copy=is_copy)
            seen.add(text)


def _add_list_labels(document: "WordDocument") -> None:
    for name in document.named("numbering")[:1]:
        part, seen = document.open_word_part(name), set()
        if any(_WORD.search(value_of(e) or "") for e in part.xml.root.descendants("lvlText")):
            lists = ListNumbers(part.xml.root, document.surroundings.styles)
            for holder, _ in document.text_parts:
                for paragraph in document.shown(holder, "p"):
                    lists.label(paragraph)
            for element, text in lists.patterns.items():
                if _WORD.search(text):
                    value, is_copy = _attribute(element, "val"), text in seen
                    document.add_value(part, value, "list label", is_copy=is_copy, read=_label)
                    seen.add(text)
        if not part.values:
            document.untouched.update(part.xml.root.descendants("lang"))


def _label(text: str) -> Runs:
    pieces = enumerate(LEVEL.split(text))
    return joined(Code("placeholder", "qt", piece) if n % 2 else piece for n, piece in pieces)


def _controls(document: "WordDocument") -> Iterator[tuple[Element, str]]:
    """The properties and the words of each."""
    for part, _ in document.text_parts:
        for control in document.shown(part, "sdt"):
            if properties := control.find("sdtPr"):
                texts = (t for t in control.descendants("t") if t not in document.hidden)
                yield properties, "".join(map(part.xml.text_of, texts))


def _add_prompts(document: "WordDocument") -> None:
    """Word shows an empty control's prompt afresh from the document's building blocks."""
    wanted = {
        value_of(inside(properties, "placeholder", "docPart"))
        for properties, words in _controls(document)
        if words and is_on(properties.find("showingPlcHdr"))
    }
    for name in document.named("glossaryDocument") if wanted else ():
        part = document.open_word_part(name)
        document.find_hidden(part)
        reader = ItemReader(part.xml, document.surroundings._replace(headings={}))
        for block in part.xml.root.descendants("docPart"):
            if value_of(inside(block, "docPartPr", "name")) in wanted:
                for element in block.descendants("p"):
                    document.add_paragraph(part, reader.paragraph(element), "prompt", is_copy=True)


def _add_properties(document: "WordDocument") -> None:
    """The title, and each value from which Word fills a control when it opens the document."""
    bound = {
        (step[1], words)
        for properties, words in _controls(document)
        if (step := _LAST_STEP.search(value_of(properties.find("dataBinding"), "xpath") or ""))
        and words.strip()
        and not any(map(properties.find, ("dropDownList", "comboBox", "date", "checkbox")))
    }
    related = document.package.related("") | document.related
    for name, kind in sorted(related.items()):
        if kind == "core-properties" or (bound and kind in _STORES):
            part = document.open_part(name, PlainWriter)
            for element in (each for each in part.xml.root.descendants() if not each.children):
                is_bound = (element.name, part.xml.text_of(element)) in bound
                is_title = (kind, element.name) == ("core-properties", "title")
                if is_bound or is_title:
                    label = "title" if is_title else "property"
                    document.add_value(part, Value(element), label, is_copy=is_bound)
