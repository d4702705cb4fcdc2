"""A .stringsdict as a source, and the one of another language."""

from collections.abc import Mapping

from tabloc.errors import FormatError
from tabloc.formats.base import Document, Found, Output, ReadOptions, Shape, Written
from tabloc.formats.stringsdict.plist import Table, edits, members, open_plist, table_of
from tabloc.formats.stringsdict.variables import Builder, VariableReader
from tabloc.formats.text import Splice
from tabloc.formats.xml import Element, XmlFile
from tabloc.formats.xml.merge import Vocabulary, XmlMerge
from tabloc.model.blocks import Block
from tabloc.model.runs import Runs

_VOCABULARY = Vocabulary(containers=(), entries=(), texts=("key", "string"))


class StringsdictDocument(Document):
    shape = Shape.MONOLINGUAL
    falls_back = False
    usual_syntax = "apple"

    def __init__(self, data: bytes, options: ReadOptions) -> None:
        super().__init__(data, options)
        self._xml, self._top = open_plist(data)
        self._members = members(self._xml, self._top)
        self._entries: dict[str, Table] = {}
        for name, (key, value) in self._members.items():
            if source := self._runs(self._xml, name, value, options.source_locale):
                self._entries[name] = table_of(self._xml, value)
                comments = (" ".join(c.split()) for c in self._xml.comments_about(key))
                self.blocks.append(Block(name, source, name, "\n".join(comments)))
            elif value.children:
                self.notices.append(f"The entry {name!r} has no text that can be translated.")

    def _runs(self, xml: XmlFile, name: str, value: Element, locale: str) -> Runs:
        if value.name != "dict":
            return ()
        entry = table_of(xml, value)
        try:
            return VariableReader(entry, locale, self._entries.get(name)).runs()
        except FormatError as error:
            raise xml.error(f"in {name!r}, {error.cause}", value) from None

    def read_translation(self, data: bytes, locale: str) -> dict[str, Found]:
        if not data.strip():
            return {}
        xml, top = open_plist(data)
        return {
            name: Found(runs)
            for name, (_, value) in members(xml, top).items()
            if name in self._entries and (runs := self._runs(xml, name, value, locale))
        }

    def write(
        self,
        locale: str,
        outputs: Mapping[str, Output],
        existing: bytes | None = None,
        *,
        prune: bool = False,
    ) -> Written:
        origin = self._xml
        xml, top = open_plist(existing) if existing and existing.strip() else (origin, self._top)
        merge = XmlMerge(origin, xml, _VOCABULARY)
        merge.pair(self._top, top)
        held = members(xml, top)
        for name, (key, value) in self._members.items():
            output = outputs.get(name) if name in self._entries else None
            if name not in held:
                merge.add(key, [])
                merge.add(value, self._edits(origin, name, value, output, locale))
                continue
            twin = held[name][1]
            merge.pair(key, held[name][0])
            merge.pair(value, twin)
            if twin.name == "dict":
                merge.splices += self._edits(xml, name, twin, output, locale)
            elif output:
                merge.replace(twin, value, self._edits(origin, name, value, output, locale))
        for name in held.keys() - self._members.keys() if prune else ():
            merge.splices += map(xml.remove, held[name])
        return merge.written()

    def _edits(
        self, xml: XmlFile, name: str, value: Element, output: Output | None, locale: str
    ) -> list[Splice]:
        if output is None or self._runs(xml, name, value, locale) == output.runs:
            return []
        builder = Builder(self._entries[name], table_of(xml, value), locale)
        return edits(xml, value, builder.entry(output.runs))
