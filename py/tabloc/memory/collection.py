"""One project's translation memory, with its exact and fuzzy indexes.

An index is built on first use and only grows. It leads to references, and the entries are then read
from the database, so what it still holds of a removed or changed text leads to nothing.
"""

import asyncio
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from tabloc.memory.adapting import outline
from tabloc.memory.entries import (
    LanguagePair,
    MemoryEntry,
    imports_of,
    source_references,
    stored_sources,
    unit_references,
)
from tabloc.memory.paragraphs import ParagraphPair, cut, source_sentences
from tabloc.memory.shapes import comparable, sentences_of, stored_shape, trimmed
from tabloc.memory.trigrams import LONGEST, TrigramIndex
from tabloc.model.blocks import Block
from tabloc.model.runs import dump_runs, load_runs
from tabloc.pace import breathe, pages
from tabloc.store.blocks import Blocks
from tabloc.store.database import Database
from tabloc.store.grid import cut_by_hand

_MOST_FUZZY_INDEXES = 3


@dataclass(slots=True)
class _Index:
    """From a form of a source to the references that have had it."""

    forms: Callable[[str], Iterable[str]]
    trigrams: TrigramIndex | None = None
    references: dict[str, list[int]] = field(default_factory=dict)
    sources: dict[int, int] = field(default_factory=dict)
    """The hash of each reference's source, as it was indexed."""
    cuts: set[int] = field(default_factory=set)
    """The hash of each paragraph with cuts of its own, as it was indexed."""
    edition: object = None
    edits: int = 0
    imports: set[int] = field(default_factory=set)
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def add(self, database: Database, references: Sequence[int]) -> None:
        for page in pages(references):
            texts = []
            for reference, stored in stored_sources(database, page):
                if self.sources.get(reference) != hash(stored):
                    self.sources[reference] = hash(stored)
                    texts.append((reference, stored))
            self._file(texts)
            await breathe()

    def add_own_cuts(self, database: Database) -> None:
        """The sentences that a person made by splitting or joining."""
        for found in cut_by_hand(database):
            if hash(found) not in self.cuts:
                self.cuts.add(hash(found))
                row, stored, overlay = found
                block = Block("", load_runs(stored), kind="paragraph")
                pieces = source_sentences(ParagraphPair(block, "", None, overlay))
                own = set(pieces) - set(cut(block.source))
                self._file((row, dump_runs(trimmed(runs))) for runs in own)

    def _file(self, texts: Iterable[tuple[int, str]]) -> None:
        new = []
        for reference, stored in texts:
            for form in self.forms(stored):
                if form not in self.references:
                    new.append(form)
                self.references.setdefault(form, []).append(reference)
        if self.trigrams and new:
            self.trigrams.add(new)


def _fuzzy_forms(stored: str) -> list[str]:
    runs = load_runs(stored)
    forms = dict.fromkeys(map(comparable, (runs, *sentences_of(runs))))
    return [form for form in forms if 0 < len(form) <= LONGEST]


def _outlines(stored: str) -> set[str]:
    runs = load_runs(stored)
    return set(map(outline, (runs, *sentences_of(runs))))


class ProjectMemory:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.lender = ""
        """The project's name, where another project is using it."""
        self.importing = asyncio.Lock()
        self._exact = _Index(lambda stored: [stored_shape(stored)])
        self._outlined = _Index(_outlines)
        self._fuzzy: dict[tuple[str, str], _Index] = {}

    def entries(self, pair: LanguagePair, references: Sequence[int]) -> list[MemoryEntry]:
        found = pair.entries(references)
        return [entry._replace(lender=self.lender) for entry in found] if self.lender else found

    async def by_shape(self) -> dict[str, list[int]]:
        """The exact index. It has every source, translated or not, so all languages share it."""
        return await self._filled(self._exact)

    async def by_outline(self) -> dict[str, list[int]]:
        """Like `by_shape`, for prose: it has each sentence too, whatever its numbers and tags."""
        self._outlined.add_own_cuts(self.database)
        return await self._filled(self._outlined)

    async def _filled(self, index: _Index) -> dict[str, list[int]]:
        database = self.database
        async with index.lock:
            if index.edition is not (edition := Blocks(database).edition):
                await index.add(database, source_references(database))
                index.edition = edition
            for imported in imports_of(database):
                if imported.id not in index.imports:
                    await index.add(database, unit_references(database, imported))
                    index.imports.add(imported.id)
        return index.references

    async def by_similarity(
        self, source_locale: str, locale: str
    ) -> tuple[TrigramIndex, dict[str, list[int]]]:
        """The fuzzy index of the sources translated into this language, and their sentences."""
        database, key = self.database, (source_locale, locale)
        index = self._fuzzy.pop(key, None) or _Index(_fuzzy_forms, TrigramIndex())
        self._fuzzy[key] = index
        if len(self._fuzzy) > _MOST_FUZZY_INDEXES:
            del self._fuzzy[next(iter(self._fuzzy))]
        assert index.trigrams
        pair = LanguagePair(database, source_locale, locale)
        async with index.lock:
            edition, edits = Blocks(database).edition, database.setting("edits") or 0
            if index.edition is not edition or index.edits != edits:
                since = index.edits if index.edition is edition else 0
                await index.add(database, pair.own_references(since))
                index.edition, index.edits = edition, edits
            for imported in pair.imports():
                if imported.id not in index.imports:
                    await index.add(database, pair.imported_references(imported))
                    index.imports.add(imported.id)
            index.add_own_cuts(database)
            index.trigrams.settle()
        return index.trigrams, index.references
