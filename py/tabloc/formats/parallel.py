"""XML files in which each entry holds its text in several languages: memories and glossaries."""

import re
from abc import abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from tabloc.formats.base import UNDECLARED, Document, Found, Output, ReadOptions, Shape, Written
from tabloc.formats.text import Splice
from tabloc.formats.xml import Element, XmlFile, escape_attribute
from tabloc.formats.xml.languages import declared
from tabloc.formats.xml.merge import unique
from tabloc.model.blocks import Block
from tabloc.model.locales import canonical, locale_name, same_language
from tabloc.model.runs import Runs, fingerprint, spelled

_REGION = re.compile(r"-(?:[A-Z]{2}|\d{3})\b")


class Variant(NamedTuple):
    """An entry's part in one language."""

    holder: Element
    """The element that names the language."""
    text: Element | None


class ParallelEntry(NamedTuple):
    element: Element
    key: str
    variants: dict[str, Variant]
    """By canonical locale."""


class ParallelUnit(NamedTuple):
    """An entry that has a source text."""

    entry: ParallelEntry
    source: Variant
    block: Block


def locale_of(element: Element) -> str:
    code = element.attributes.get("xml:lang") or element.attributes.get("lang", "")
    return declared(code) or UNDECLARED


def language_attribute(like: Element, locale: str) -> str:
    name = "lang" if "xml:lang" not in like.attributes else "xml:lang"
    return f'{name}="{escape_attribute(locale)}"'


class ParallelDocument(Document):
    shape = Shape.MULTILINGUAL
    falls_back = True

    def __init__(self, data: bytes, options: ReadOptions) -> None:
        super().__init__(data, options)
        self.xml = XmlFile(data)
        self.body, stated = self._open()
        entries = list(self._entries())
        self._locales = Counter(locale for entry in entries for locale in entry.variants)
        self._locales.pop(UNDECLARED, None)
        self.source_locale = self._source_among(options.source_locale, stated)
        self._units: dict[str, ParallelUnit] = {}
        repeats: dict[str, int] = {}
        for entry in entries:
            source = self._source_of(entry)
            if not source or not source.text or not self.xml.text_of(source.text).strip():
                continue
            runs = self._source_runs(source.text)
            key = entry.key or fingerprint(spelled(runs))[:12]
            block_id = unique(key, self._units, repeats, "#")
            block = Block(block_id, runs, entry.key, self._note(entry, source))
            self.blocks.append(block)
            self._units[block_id] = unit = ParallelUnit(entry, source, block)
            for locale, variant in entry.variants.items():
                if variant is not source and (found := self._found(unit, variant)):
                    self.found.setdefault(locale, {})[block_id] = found
        if skipped := len(entries) - len(self.blocks):
            language = locale_name(self.source_locale or options.source_locale)
            self.notices.append(
                f"Entries with no text in {language} are left as they are: {skipped}."
            )

    @abstractmethod
    def _open(self) -> tuple[Element, str]:
        """Check the root. Gives the parent of the entries, and the declared source language."""

    @abstractmethod
    def _entries(self) -> Iterable[ParallelEntry]: ...

    @abstractmethod
    def _source_runs(self, text: Element) -> Runs: ...

    @abstractmethod
    def _note(self, entry: ParallelEntry, source: Variant) -> str: ...

    @abstractmethod
    def _found(self, unit: ParallelUnit, variant: Variant) -> Found | None: ...

    @abstractmethod
    def _edits(self, unit: ParallelUnit, locale: str, output: Output) -> Iterable[Splice]:
        """Add the variant for `locale`, or change it. What already agrees keeps its bytes."""

    def _source_among(self, *wanted: str) -> str | None:
        by_use = [locale for locale, _ in self._locales.most_common()]
        for code in map(canonical, filter(None, wanted)):
            if code in by_use:
                return code
            for locale in by_use:
                if same_language(locale, code):
                    return locale
        return by_use[0] if by_use else None

    def _source_of(self, entry: ParallelEntry) -> Variant | None:
        return entry.variants.get(self.source_locale or UNDECLARED)

    def _own_name(self, locale: str) -> str:
        """`de` means the file's `de-DE` if that is its only German. `de-CH` never means `de`."""
        locale = canonical(locale)
        if locale in self._locales or _REGION.search(locale):
            return locale
        alike = [own for own in self._locales if same_language(own, locale)]
        return alike[0] if len(alike) == 1 else locale

    def _reopened(self, data: bytes) -> "ParallelDocument":
        if data == self.data:
            return self
        source = self.source_locale or self.options.source_locale
        return type(self)(data, replace(self.options, source_locale=source))

    def read_translation(self, data: bytes, locale: str) -> dict[str, Found]:
        other = self._reopened(data)
        texts = {}
        for key, found in other.found.get(other._own_name(locale), {}).items():
            if key in self._units:
                source = other._units[key].block.source
                differs = source != self._units[key].block.source
                texts[key] = found._replace(source=source) if differs else found
        return texts

    def write(
        self,
        locale: str,
        outputs: Mapping[str, Output],
        existing: bytes | None = None,
        *,
        prune: bool = False,
    ) -> Written:
        file = self if existing is None else self._reopened(existing)
        notices: tuple[str, ...] = ()
        if file is not self and (splices := list(file._following(self, outputs, prune))):
            data, notices, _ = file.xml.written(splices)
            file = self._reopened(data)
        locale = file._own_name(locale)
        edits = [
            splice
            for key, unit in file._units.items()
            if key in outputs and key in self._units and locale != file.source_locale
            for splice in file._edits(unit, locale, outputs[key])
        ]
        written = file.xml.written(edits) if edits else Written(file.data)
        return Written(written.data, notices + written.notices)

    def _following(
        self, source: "ParallelDocument", outputs: Mapping[str, Output], prune: bool
    ) -> Iterator[Splice]:
        """Bring an older copy up to date with the entries of `source` that are to be written."""
        xml = self.xml
        previous: Element | None = None
        first: list[str] = []
        for key, unit in source._units.items():
            markup = xml.borrowed(unit.entry.element.outer, source.xml)
            own = self._units.get(key)
            if own and key in outputs and own.block.source != unit.block.source:
                assert own.source.text and unit.source.text
                yield xml.fill(own.source.text, xml.borrowed(unit.source.text.inner, source.xml))
            if own:
                previous = own.entry.element
            elif key in outputs and previous:
                yield xml.insert_after(previous, markup)
            elif key in outputs:
                first.append(markup)
        if self.body.children:
            start = xml.space_start(self.body.children[0].start)
            line_break = xml.child_break(self.body)
            start = self.body.content_start if not line_break else start
            yield from (Splice(start, start, line_break + markup) for markup in first)
        elif first:
            yield xml.append(self.body, first)
        if prune:
            gone = (unit for key, unit in self._units.items() if key not in source._units)
            yield from (xml.remove(unit.entry.element) for unit in gone)

    def wrapped(self, like: Element, attributes: str, children: Iterable[str]) -> str:
        """A new element with the name and layout of `like`."""
        inner = self.xml.child_break(like)
        content = "".join(inner + child for child in children)
        closing = self.xml.line_break(like) if inner else ""
        return f"<{like.tag}{' ' * bool(attributes)}{attributes}>{content}{closing}</{like.tag}>"
