"""Searching the memory: fuzzy matches for a text, and concordance for a phrase."""

import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tabloc.memory.collection import ProjectMemory
from tabloc.memory.entries import LanguagePair, MemoryEntry
from tabloc.memory.fitting import fitted
from tabloc.memory.shapes import comparable, shape, trimmed
from tabloc.memory.trigrams import LONGEST
from tabloc.model.runs import Runs, load_runs, plain_text
from tabloc.pace import breathe, pages

FLOOR = 60
_MOST_REPEATS = 200


class Match(NamedTuple):
    score: int
    """100 only where the sources differ in nothing but the spelling of their codes."""
    entry: MemoryEntry
    """For a sentence of a longer entry, its source and target are that sentence's."""
    runs: Runs
    """The entry's target, with the codes of the text that was looked up."""


class Memory:
    """A project's collection, followed by those that it borrows."""

    def __init__(self, collections: Sequence[ProjectMemory]) -> None:
        self.collections = collections

    async def matches(
        self,
        source: Runs,
        source_locale: str,
        locale: str,
        *,
        floor: int = FLOOR,
        row: int = 0,
        limit: int = 5,
    ) -> list[Match]:
        """The best first, each translation once. `row` is a block that must not match itself."""
        found: list[tuple[int, MemoryEntry]] = []
        for collection in self.collections:
            own_row = 0 if collection.lender else row
            search = _Search(collection, source, (source_locale, locale), own_row)
            found += await search.best(floor, limit)
        matches: dict[Runs, Match] = {}
        for score, entry in sorted(found, key=lambda pair: (-pair[0], pair[1].locale != locale)):
            if len(matches) < limit:
                runs = fitted(entry.source, entry.target, source).runs
                matches.setdefault(runs, Match(score, entry, runs))
        await breathe()
        return list(matches.values())

    async def best_score(
        self, source: Runs, source_locale: str, locale: str, *, floor: int = FLOOR, row: int = 0
    ) -> int:
        """0 where nothing reaches the floor."""
        best = await self.matches(source, source_locale, locale, floor=floor, row=row, limit=1)
        return best[0].score if best else 0

    async def concordance(
        self, phrase: str, source_locale: str, locale: str, limit: int
    ) -> list[MemoryEntry]:
        """The entries whose source or target holds the phrase, whatever its case. Each once."""
        wanted = _searchable((phrase,))
        found: dict[tuple[Runs, Runs], MemoryEntry] = {}
        for collection in self.collections:
            pair = LanguagePair(collection.database, source_locale, locale)
            for page in pages(pair.references()):
                hits = [
                    reference
                    for reference, source, target in pair.stored_texts(page)
                    if wanted in _searchable(load_runs(source))
                    or wanted in _searchable(load_runs(target))
                ]
                for entry in collection.entries(pair, hits):
                    if wanted in _searchable(entry.source) or wanted in _searchable(entry.target):
                        found.setdefault((entry.source, entry.target), entry)
                if len(found) >= limit:
                    return list(found.values())[:limit]
                await breathe()
        return list(found.values())


def _searchable(runs: Runs) -> str:
    text = runs[0] if len(runs) == 1 and isinstance(runs[0], str) else plain_text(runs)
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())


class _Search:
    def __init__(
        self, collection: ProjectMemory, source: Runs, locales: tuple[str, str], row: int
    ) -> None:
        self._collection = collection
        self._locales = locales
        self._pair = LanguagePair(collection.database, *locales)
        self._text = comparable(source)
        self._shape = shape(trimmed(source))
        self._whole_shape = shape(source)
        self._row = row

    async def best(self, floor: int, limit: int) -> list[tuple[int, MemoryEntry]]:
        if len(self._text) > LONGEST:
            references = (await self._collection.by_shape()).get(self._whole_shape, [])
            return list(self._scored(100, self._text, references))
        trigrams, by_form = await self._collection.by_similarity(*self._locales)
        if not by_form or not self._text:
            return []
        scores = trigrams.similar(self._text, floor)
        if self._text in by_form:  # Found for certain, even if all its trigrams are common.
            scores = {**scores, self._text: 100}
        found: list[tuple[int, MemoryEntry]] = []
        targets: set[Runs] = set()
        for score, form in sorted(((score, form) for form, score in scores.items()), reverse=True):
            if len(targets) >= limit:
                break
            found += self._scored(score, form, by_form[form])
            targets = {entry.target for _, entry in found}
        return [(score, entry) for score, entry in found if score >= floor]

    def _scored(
        self, score: int, form: str, references: list[int]
    ) -> Iterator[tuple[int, MemoryEntry]]:
        others = [reference for reference in references if reference != self._row]
        for entry in self._collection.entries(self._pair, others[-_MOST_REPEATS:]):
            parts = [entry]
            if comparable(entry.source) != form:
                parts = [part for part in entry.sentences() if comparable(part.source) == form]
            for part in parts:
                yield 100 if shape(trimmed(part.source)) == self._shape else min(score, 99), part
