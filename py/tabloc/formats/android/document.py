"""Strings, plurals and string arrays as blocks, and the values file of another language."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from tabloc.formats.android.resources import (
    ARRAY,
    PLURALS,
    Key,
    is_translatable,
    limit_in,
    note_of,
    quantities,
    resources,
)
from tabloc.formats.android.values import AndroidSpelling, is_reference
from tabloc.formats.base import Document, Found, ItemOrder, Output, ReadOptions, Shape, Written
from tabloc.formats.placing import refilled
from tabloc.formats.text import Splice
from tabloc.formats.xml import Element, XmlFile
from tabloc.formats.xml.forms import form, own_plural
from tabloc.formats.xml.languages import declared, stands_for
from tabloc.formats.xml.merge import Vocabulary, XmlMerge, unique
from tabloc.inline.syntaxes.android import SYNTAX as ANDROID
from tabloc.model.blocks import Block
from tabloc.model.runs import Choice, Runs

_VOCABULARY = Vocabulary(containers=(), entries=(), texts=("string", "item"))
_LOCALE = "tools:locale"
_PERCENT = re.compile(r"%[%n]|(%(?:\d+\$)?)")


class _Text(NamedTuple):
    id: str
    spelling: AndroidSpelling


class AndroidDocument(Document):
    shape = Shape.MONOLINGUAL
    falls_back = True
    usual_syntax = "android"
    has_whole_lists = True

    def __init__(self, data: bytes, options: ReadOptions) -> None:
        super().__init__(data, options)
        self._xml = xml = XmlFile(data)
        self._resources = resources(xml)
        self._texts: dict[Key, dict[int, _Text]] = {}
        """By position in an array; other resources have only position 0."""
        self.source_locale = declared(xml.root.attributes.get(_LOCALE))
        self.settle_syntax(())
        ids: set[str] = set()
        repeats: dict[str, int] = {}
        for key, element in self._resources.items():
            if not (is_translatable(xml.root) and is_translatable(element)):
                continue
            if key.kind == ARRAY:
                self.lists[_prefix(key)] = len(element.find_all("item"))
            for position, name, values in self._values(key, element):
                if all(is_reference(xml, value) for value in values):
                    continue
                spelling = AndroidSpelling(xml, values, self.syntax)
                if not any(spelling.sources):
                    continue
                source = spelling.sources[0]
                if key.kind == PLURALS:
                    source = _plural(zip(quantities(xml, element), spelling.sources, strict=True))
                note = note_of(xml, *dict.fromkeys((element, *values)))
                block = Block(unique(name, ids, repeats), source, name, note, limit_in(note))
                ids.add(block.id)
                self.blocks.append(block)
                self._texts.setdefault(key, {})[position] = _Text(block.id, spelling)

    def _values(self, key: Key, element: Element) -> Iterator[tuple[int, str, list[Element]]]:
        if key.kind == ARRAY:
            for position, item in enumerate(element.find_all("item")):
                if is_translatable(item):
                    yield position, f"{_prefix(key)}{position}]", [item]
        elif key.kind == PLURALS:
            yield 0, key.name, list(quantities(self._xml, element).values())
        else:
            yield 0, key.name, [element]

    def read_translation(self, data: bytes, locale: str) -> dict[str, Found]:
        found: dict[str, Found] = {}
        if not data.strip():
            return found
        xml = XmlFile(data)
        for key, element in resources(xml).items():
            if key not in self._texts:
                continue
            values = element.find_all("item") if key.kind == ARRAY else [element]
            for position, text in self._texts[key].items():
                if key.kind == PLURALS:
                    items = quantities(xml, element).items()
                    runs = _plural((q, text.spelling.read(xml, item)) for q, item in items)
                else:
                    runs = (
                        text.spelling.read(xml, values[position]) if position < len(values) else ()
                    )
                if runs:
                    found[text.id] = Found(runs)
        return found

    def _arrays(self, xml: XmlFile) -> Iterator[tuple[Key, Element]]:
        arrays = ((key, each) for key, each in resources(xml).items() if key.kind == ARRAY)
        return ((key, array) for key, array in arrays if _prefix(key) in self.lists)

    def read_lists(self, data: bytes, locale: str) -> dict[str, list[dict[str, Found]]]:
        xml = XmlFile(data)
        return {
            _prefix(key): [_item_texts(xml, item) for item in array.find_all("item")]
            for key, array in self._arrays(xml)
        }

    def reorder_lists(self, data: bytes, locale: str, orders: Mapping[str, ItemOrder]) -> bytes:
        xml = XmlFile(data)
        merge = XmlMerge(self._xml, xml, _VOCABULARY)
        for key, array in self._arrays(xml):
            if (order := orders.get(_prefix(key))) is None:
                continue
            items, sources = array.find_all("item"), self._resources[key].find_all("item")
            spans = [xml.span_with_comments(item) for item in items]
            texts = [
                f"<item>{sources[at].inner}</item>" if old is None else xml.text[slice(*spans[old])]
                for at, old in enumerate(order)
            ]
            if spans and texts:
                merge.splices += refilled(spans, texts, xml.child_break(array))
            else:
                merge.splices += [xml.append(array, texts)] if texts else map(xml.remove, items)
        return merge.written().data

    def write(
        self,
        locale: str,
        outputs: Mapping[str, Output],
        existing: bytes | None = None,
        *,
        prune: bool = False,
    ) -> Written:
        origin = self._xml
        xml = XmlFile(existing) if existing and existing.strip() else origin
        merge = XmlMerge(origin, xml, _VOCABULARY)
        held = self._resources if xml is origin else resources(xml)
        translated: set[Element] = set()
        for key, source in self._resources.items():
            twin = held.get(key)
            merge.pair(source, twin)
            if any(text.id in outputs for text in self._texts.get(key, {}).values()):
                translated.add(source)
                if twin:
                    merge.splices += self._edits(xml, key, twin, outputs, prune)
                else:
                    merge.add(source, self._edits(origin, key, source, outputs, prune))
        if xml is origin:
            # A copy of anything else, even a colour, would override the app's other variants of it.
            unwanted = [
                c for c in xml.root.children if c not in translated and "name" in c.attributes
            ]
        else:
            unwanted = [
                entry for key, entry in held.items() if prune and key not in self._resources
            ]
        merge.splices += map(xml.remove, unwanted)
        if _LOCALE in xml.root.attributes and not stands_for(
            declared(xml.root.attributes[_LOCALE]), locale
        ):
            merge.splices += xml.set_attributes(xml.root, {_LOCALE: locale})
        return merge.written()

    def _edits(
        self, xml: XmlFile, key: Key, element: Element, outputs: Mapping[str, Output], prune: bool
    ) -> list[Splice]:
        if key.kind == ARRAY:
            return self._array_edits(xml, key, element, outputs, prune)
        block_id, spelling = self._texts[key][0]
        runs = outputs[block_id].runs
        if key.kind == PLURALS:
            return _plural_edits(xml, element, spelling, runs)
        splices = _fill(xml, element, spelling, form(runs))
        if splices and _looks_misformatted(splices[0].text):
            splices[:0] = xml.set_attributes(element, {"formatted": "false"})
        return splices

    def _array_edits(
        self, xml: XmlFile, key: Key, array: Element, outputs: Mapping[str, Output], prune: bool
    ) -> list[Splice]:
        """An array replaces its source whole, so the items with no translation are copied."""
        items, sources = array.find_all("item"), self._resources[key].find_all("item")
        splices: list[Splice] = []
        added = []
        for position, source in enumerate(sources):
            text = self._texts[key].get(position)
            output = outputs.get(text.id) if text else None
            if position >= len(items):
                markup = source.inner
                if text and output:
                    markup = text.spelling.markup(form(output.runs), xml.newline)
                added.append(f"<item>{markup}</item>")
            elif text and output:
                splices += _fill(xml, items[position], text.spelling, form(output.runs))
        if added:
            splices.append(xml.append(array, added))
        return [*splices, *map(xml.remove, items[len(sources) :] if prune else ())]


def _prefix(array: Key) -> str:
    return f"{array.name}["


def _item_texts(xml: XmlFile, item: Element) -> dict[str, Found]:
    runs = () if is_reference(xml, item) else AndroidSpelling(xml, [item], ANDROID).sources[0]
    return {"]": Found(runs)} if runs else {}


def _plural(variants: Iterator[tuple[str, Runs]]) -> Runs:
    filled = tuple(variant for variant in variants if variant[1])
    return (Choice("plural", "", filled),) if filled else ()


def _fill(xml: XmlFile, element: Element, spelling: AndroidSpelling, runs: Runs) -> list[Splice]:
    if spelling.read(xml, element) == runs:
        return []
    return [xml.fill_text(element, spelling.markup(runs, xml.newline))]


def _plural_edits(
    xml: XmlFile, plurals: Element, spelling: AndroidSpelling, runs: Runs
) -> list[Splice]:
    choice = own_plural(runs)
    variants = dict(choice.variants) if choice else {"other": runs}
    items = quantities(xml, plurals)
    if _plural((q, spelling.read(xml, item)) for q, item in items.items()) == runs:
        return []
    wanted = {
        quantity: [f'<item quantity="{quantity}">{spelling.markup(variant, xml.newline)}</item>']
        for quantity, variant in variants.items()
        if not quantity.startswith("=")
    }
    splices = xml.rearrange(plurals, {quantity: [item] for quantity, item in items.items()}, wanted)
    for quantity in items.keys() & variants.keys():
        splices += _fill(xml, items[quantity], spelling, variants[quantity])
    return splices


def _looks_misformatted(markup: str) -> bool:
    """Unless told that a string is not a format, aapt refuses several bare percent signs."""
    signs = [sign for sign in _PERCENT.findall(re.sub(r"<[^!][^>]*>", "", markup)) if sign]
    return len(signs) > 1 and "%" in signs
