"""What formats have in common whose files are a flat list of keys and values."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from tabloc.formats.base import Document, Found, Output, ReadOptions, Shape, Written
from tabloc.formats.placing import Placer, removals
from tabloc.formats.text import LINE_END, Splice, TextFile, spliced
from tabloc.inline.strings import GENERAL, Grammar, parse, render
from tabloc.model.blocks import Block


class KeyValue(NamedTuple):
    key: str
    value: str
    note: str
    start: int
    """Where its first line starts, with the comment that belongs to it alone."""
    value_start: int
    value_end: int
    end: int
    """Where its last line ends, before the line end."""
    joiner: str = ""
    """What must go before a value, where the key stands alone."""


class PairFile(ABC):
    """One file, source or translation."""

    def __init__(self, file: TextFile) -> None:
        self.file = file
        self.pairs = list(self.scan())
        self.by_key = {pair.key: pair for pair in self.pairs}
        """Of a repeated key, programs use the last."""

    @abstractmethod
    def scan(self) -> Iterator[KeyValue]: ...

    @abstractmethod
    def spell(self, value: str, source: "PairFile") -> str:
        """A value as this file writes it. `source` gives the style where this file shows none."""

    def adopt(self, text: str, source: "PairFile") -> str:
        """Keys and comments from the source file, as this file writes them."""
        return LINE_END.sub(self.file.newline, text)

    def placed(self, source: "PairFile", new: Mapping[str, str]) -> list[Splice]:
        """Puts new entries, given by key, beside their neighbours in the source."""
        placer = Placer(self.file, (self if len(self.pairs) > 2 else source).gap())
        for key in source.by_key:
            if neighbour := self.by_key.get(key):
                placer.pass_by(neighbour.start, neighbour.end)
            elif key in new:
                placer.add(new[key])
        return placer.splices()

    def gap(self) -> str:
        """What separates one entry from the next."""
        text, pairs = self.file.text, self.pairs
        spaced = sum(
            len(LINE_END.findall(text, before.end, after.start)) > 1
            for before, after in pairwise(pairs)
        )
        return self.file.newline * (2 if spaced * 2 > len(pairs) else 1)


class PairDocument(Document):
    shape = Shape.MONOLINGUAL

    def __init__(self, data: bytes, options: ReadOptions) -> None:
        super().__init__(data, options)
        self._source = self.open(data)
        self.settle_syntax(pair.value for pair in self._source.pairs)
        self._syntaxes: dict[str, Grammar] = {}
        for key, pair in self._source.by_key.items():
            if key and pair.value:
                syntax = self._syntaxes[key] = self.syntax.grammar(pair.value, GENERAL)
                name = "" if key == pair.value else key
                self.blocks.append(Block(key, parse(pair.value, syntax), name, pair.note))

    @abstractmethod
    def open(self, data: bytes) -> PairFile: ...

    def read_translation(self, data: bytes, locale: str) -> dict[str, Found]:
        return {
            key: Found(parse(pair.value, self._syntaxes[key]))
            for key, pair in self.open(data).by_key.items()
            if pair.value and key in self._syntaxes
        }

    def write(
        self,
        locale: str,
        outputs: Mapping[str, Output],
        existing: bytes | None = None,
        *,
        prune: bool = False,
    ) -> Written:
        target = self.open(existing) if existing else self._source
        splices: list[Splice] = []
        removed: list[tuple[int, int]] = []
        for pair in target.pairs:
            syntax, output = self._syntaxes.get(pair.key), outputs.get(pair.key)
            if syntax is not None and output:
                counts = not existing or target.by_key[pair.key] is pair
                if counts and parse(pair.value, syntax) != output.runs:
                    value = target.spell(render(output.runs, syntax), self._source)
                    splices.append(Splice(pair.value_start, pair.value_end, pair.joiner + value))
            elif (
                prune and pair.key not in self._source.by_key
                if existing
                else self.falls_back and syntax is not None
            ):
                removed.append((pair.start, pair.end))
        splices += removals(target.file.text, removed)
        if existing:
            splices += self._insertions(target, outputs)
        return target.file.written(spliced(target.file.text, splices))

    def _insertions(self, target: PairFile, outputs: Mapping[str, Output]) -> list[Splice]:
        source = self._source
        new = {}
        for key, pair in source.by_key.items():
            if key in target.by_key or key not in self._syntaxes:
                continue
            if key in outputs or not self.falls_back:
                output = outputs.get(key)
                value = render(output.runs, self._syntaxes[key]) if output else pair.value
                before = source.file.text[pair.start : pair.value_start] + pair.joiner
                after = source.file.text[pair.value_end : pair.end]
                spelled = target.spell(value, source)
                new[key] = target.adopt(before, source) + spelled + target.adopt(after, source)
        return target.placed(source, new)
