"""Exact matches: the texts that the memory may fill in without a review."""

from collections.abc import Sequence
from typing import TypeAlias

from tabloc.inline.validate import problems
from tabloc.memory.collection import ProjectMemory
from tabloc.memory.entries import LanguagePair, MemoryEntry
from tabloc.memory.fitting import fitted
from tabloc.memory.shapes import is_short, sentences_of, shape, trimmed
from tabloc.model.blocks import Block
from tabloc.model.locales import region, sentence_gap
from tabloc.model.runs import Run, Runs, joined, longest_length
from tabloc.store.grid import NOT_PROSE
from tabloc.terms.glossary import NO_TERMS, Glossary

_REPEATED = 4

_Precedents: TypeAlias = dict[tuple[str, str] | None, dict[tuple[Runs, Runs], set[str]]]
"""The distinct sources and targets of one shape: by key and note, and all of them under None.

Each has the extensions of the project's own files that hold it, or "" if it is from elsewhere.
"""


class Recycler:
    """Finds exact matches for one plan or run. A repeated source's entries are read only once."""

    def __init__(self, collections: Sequence[ProjectMemory], glossary: Glossary = NO_TERMS) -> None:
        self._collections = collections
        self._glossary = glossary
        self._pairs: dict[tuple[str, str], list[tuple[ProjectMemory, LanguagePair]]] = {}
        self._known: dict[tuple[str, str], dict[str, _Precedents]] = {}

    def has_entries(self, source_locale: str, locale: str) -> bool:
        if (source_locale, locale) not in self._pairs:
            pairs = (
                (c, LanguagePair(c.database, source_locale, locale)) for c in self._collections
            )
            self._pairs[source_locale, locale] = [(c, p) for c, p in pairs if p.has_entries()]
        return bool(self._pairs[source_locale, locale])

    async def fills(
        self, blocks: Sequence[Block], source_locale: str, locale: str
    ) -> dict[Block, Runs]:
        if not blocks or not self.has_entries(source_locale, locale):
            return {}
        pieces = {
            block: [] if block.kind in NOT_PROSE else sentences_of(block.source) for block in blocks
        }
        shapes = {shape(text) for block in blocks for text in (block.source, *pieces[block])}
        entries = await self._entries(shapes, source_locale, locale)
        fills = {}
        for block in blocks if entries else ():
            if found := entries.get(shape(block.source)):
                runs = _agreed(block, block.source, found)
            else:
                runs = _by_sentence(block, pieces[block], entries, locale)
            if runs and self._is_fit(block, runs, locale):
                fills[block] = runs
        return fills

    async def _entries(
        self, shapes: set[str], source_locale: str, locale: str
    ) -> dict[str, _Precedents]:
        known = self._known.setdefault((source_locale, locale), {})
        wanted = shapes - known.keys()
        found: dict[str, list[MemoryEntry]] = {}
        is_repeated = set()
        for collection, pair in self._pairs[source_locale, locale]:
            by_shape = await collection.by_shape()
            references = {reference for form in wanted for reference in by_shape.get(form, ())}
            is_repeated |= {form for form in wanted if len(by_shape.get(form, ())) > _REPEATED}
            for entry in collection.entries(pair, list(references)):
                if _may_fill(entry, locale):
                    found.setdefault(shape(entry.source), []).append(entry)
        read = {form: _precedents(found.get(form, ()), locale) for form in wanted}
        known.update((form, read[form]) for form in is_repeated)
        return {form: some for form in shapes if (some := read.get(form) or known.get(form))}

    def _is_fit(self, block: Block, runs: Runs, locale: str) -> bool:
        return not (
            problems(block.source, runs, locale, block.syntax)
            or (block.max_length and longest_length(runs) > block.max_length)
            or self._glossary.forbidden_in(block.source, runs, locale)
            or self._glossary.missing_from(block.source, runs, locale)
        )


def _may_fill(entry: MemoryEntry, locale: str) -> bool:
    """Another's `de-DE` will do for `de`. A project that has both means them to differ."""
    is_foreign = bool(entry.lender or not entry.row)
    return not entry.flagged and (entry.locale == locale or (is_foreign and not region(locale)))


def _precedents(entries: Sequence[MemoryEntry], locale: str) -> _Precedents:
    grouped: _Precedents = {}
    for entry in [entry for entry in entries if entry.locale == locale] or entries:
        kind = _extension(entry.place) if entry.row and not entry.lender else ""
        for context in (None, (entry.key, entry.note)):
            grouped.setdefault(context, {}).setdefault((entry.source, entry.target), set()).add(
                kind
            )
    return grouped


def _extension(path: str) -> str:
    return "." + path.rpartition(".")[2].lower()


def _agreed(block: Block, source: Runs, precedents: _Precedents) -> Runs:
    """The one translation that they all come to, or ()."""
    agreed: Runs = ()
    context = (block.name, block.note) if is_short(source) else None
    for (old_source, target), kinds in precedents.get(context, {}).items():
        # `open` in states.json is not `open` in buttons.json, but it is on another platform.
        if context and block.name and kinds == {_extension(block.path)}:
            continue
        runs, whole = fitted(old_source, target, source)
        if not whole or (agreed and runs != agreed):
            return ()
        agreed = runs
    return agreed


def _by_sentence(
    block: Block, pieces: Sequence[Runs], entries: dict[str, _Precedents], locale: str
) -> Runs:
    """A passage whose every sentence is an entry, as in a TMX from a tool that splits them."""
    runs: list[Run] = []
    for piece in pieces:
        if not (target := _agreed(block, piece, entries.get(shape(piece), {}))):
            return ()
        runs += sentence_gap(locale) if runs else "", *trimmed(target)
    return joined(runs)
