"""A document of passages, some of which lie inside the codes of others."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from tabloc.formats.base import Output, ReadOptions, name_by_content
from tabloc.formats.keyless import KeylessDocument
from tabloc.formats.prose.addresses import Address, addresses_in
from tabloc.formats.prose.passage import Passage
from tabloc.formats.text import Splice, TextFile, note_splices
from tabloc.model.runs import plain_text


class ProseEdit(NamedTuple):
    start: int
    end: int
    parts: Sequence[str | tuple[int, int]]
    """New text, and spans of the file to copy with the edits that lie inside them."""

    @property
    def new_text(self) -> str:
        return "".join(part for part in self.parts if isinstance(part, str))


class Edited:
    """A text with edits that may nest."""

    def __init__(self, text: str, edits: Iterable[ProseEdit]) -> None:
        self._text = text
        self._edits = sorted(edits, key=lambda edit: (edit.start, -edit.end))
        self._starts = [edit.start for edit in self._edits]
        note_splices(text, (Splice(e.start, e.end, e.new_text) for e in self._edits))

    def span(self, start: int, end: int) -> str:
        result: list[str] = []
        for index in range(bisect_left(self._starts, start), bisect_left(self._starts, end)):
            edit = self._edits[index]
            if start <= edit.start and edit.end <= end:
                result.append(self._text[start : edit.start])
                result += (p if isinstance(p, str) else self.span(*p) for p in edit.parts)
                start = edit.end
        return "".join(result) + self._text[start:end]

    def whole(self) -> str:
        return self.span(0, len(self._text))


class ProseDocument(KeylessDocument):
    def __init__(
        self, data: bytes, options: ReadOptions, file: TextFile, passages: Iterable[Passage]
    ) -> None:
        super().__init__(data, options)
        self._file = file
        self._passages = sorted(passages, key=lambda p: p.excerpt.in_file(p.start))
        self.blocks = [passage.block for passage in self._passages]
        name_by_content(self.blocks)

    @property
    def text(self) -> str:
        return self._file.text

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        """Where each block is in `text`."""
        return [(p.excerpt.in_file(p.start), p.excerpt.in_file(p.end)) for p in self._passages]

    @cached_property
    def addresses(self) -> list[Address]:
        return list(addresses_in(self.text, self._code_spans()))

    def _code_spans(self) -> Sequence[tuple[int, int]]:
        return ()

    def encoded(self, text: str) -> bytes:
        """Another version of `text`, saved as this one is."""
        return self._file.written(text).data

    def with_needs_of(self, added: str, source: "ProseDocument") -> bytes:
        """With what else of `source` is needed by the text that was `added` from there."""
        return self.data

    def _edits(self, outputs: Mapping[str, Output]) -> tuple[list[ProseEdit], tuple[str, ...]]:
        """The edits that write `outputs`, and a notice for each one that cannot be written."""
        edits: list[ProseEdit] = []
        notices: list[str] = []
        for passage in self._passages:
            output = outputs.get(passage.block.id)
            if output is None or output.runs == passage.block.source:
                continue
            items = passage.items(output.runs)
            spelled = passage.speller(passage, items) if items else None
            if spelled is None:
                text = plain_text(passage.block.source)[:60]
                notices.append(f"Kept the source of “{text}”: its translation breaks the markup.")
                continue
            at = passage.excerpt.in_file
            parts = [
                i if isinstance(i, str) else i.foreign or (at(i.start), at(i.end)) for i in spelled
            ]
            edits.append(ProseEdit(at(passage.start), at(passage.end), parts))
        return edits, tuple(notices)
