"""The texts and sentences that the memory fills in: exact matches, and those it can adapt."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import TypeAlias

from tabloc.inline.liberties import breakages
from tabloc.inline.validate import problems
from tabloc.memory.adapting import adapted, outline
from tabloc.memory.collection import ProjectMemory
from tabloc.memory.distance import SimilarityScorer
from tabloc.memory.entries import LanguagePair, MemoryEntry
from tabloc.memory.fitting import fitted
from tabloc.memory.paragraphs import ParagraphPair, SentencePair, assembled
from tabloc.memory.shapes import comparable, is_short, shape, trimmed
from tabloc.memory.standing import empty_sentences, with_source_for_gaps
from tabloc.memory.trigrams import LONGEST
from tabloc.model.blocks import Block
from tabloc.model.locales import region
from tabloc.model.runs import Runs, longest_length
from tabloc.pace import breathe
from tabloc.store.grid import NOT_PROSE
from tabloc.terms.glossary import NO_TERMS, Glossary

_REPEATED = 4
_MOST_ADAPTED = 8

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
        self._alike: dict[tuple[str, str], dict[str, dict[str, _Precedents]]] = {}

    def has_entries(self, source_locale: str, locale: str) -> bool:
        if (source_locale, locale) not in self._pairs:
            pairs = (
                (c, LanguagePair(c.database, source_locale, locale)) for c in self._collections
            )
            self._pairs[source_locale, locale] = [(c, p) for c, p in pairs if p.has_entries()]
        return bool(self._pairs[source_locale, locale])

    async def completed(
        self, known: Mapping[ParagraphPair, Sequence[SentencePair]], source_locale: str, locale: str
    ) -> dict[ParagraphPair, list[SentencePair]]:
        """The texts that the memory adds to, given the sentences that each has already.

        One that is matched whole comes as a single pair.
        """
        if not known or not self.has_entries(source_locale, locale):
            return {}
        free = [one for one in known if not (one.target and one.target.by_person and known[one])]
        entries = await self._entries(
            {shape(one.block.source) for one in free}, source_locale, locale
        )
        found: dict[ParagraphPair, list[SentencePair]] = {}
        for paragraph in free if entries else ():
            block = paragraph.block
            runs = _agreed(block, entries.get(shape(block.source), {}))
            if runs and self._is_fit(block, runs, locale):
                found[paragraph] = [SentencePair(block.source, runs, unread=True, match=100)]
        begun = {
            one: pairs or empty_sentences(one)
            for one, pairs in known.items()
            if one not in found and one.block.kind not in NOT_PROSE
        }
        outlines = {outline(pair.source) for pairs in begun.values() for pair in pairs}
        alike = await self._sentences(outlines, source_locale, locale) if outlines else {}
        for paragraph, before in begun.items() if alike else ():
            pairs = [self._filled(paragraph, pair, alike) for pair in before]
            if pairs != before and _holds_together(paragraph.block, pairs, locale):
                found[paragraph] = pairs
            await breathe()
        return found

    def _filled(
        self,
        paragraph: ParagraphPair,
        pair: SentencePair,
        alike: Mapping[str, dict[str, _Precedents]],
    ) -> SentencePair:
        """Only in a machine's paragraph does an exact match replace a sentence."""
        if pair.target and paragraph.target and paragraph.target.by_person:
            return pair
        sentence, locale = paragraph.block.with_source(trimmed(pair.source)), paragraph.locale
        by_shape = alike.get(outline(pair.source), {})
        if exact := by_shape.get(shape(sentence.source)):
            runs, match = _agreed(sentence, exact), 100
        elif by_shape and not pair.target:
            runs, match = _adapted(sentence, by_shape, locale)
        else:
            return pair
        if not (runs and self._is_fit(sentence, runs, locale)):
            return pair
        return SentencePair(pair.source, runs, pair.gap, unread=True, match=match)

    async def _sentences(
        self, outlines: set[str], source_locale: str, locale: str
    ) -> dict[str, dict[str, _Precedents]]:
        """By outline, and then by shape."""
        known = self._alike.setdefault((source_locale, locale), {})
        wanted = outlines - known.keys()
        found: dict[str, dict[str, list[MemoryEntry]]] = {form: {} for form in wanted}
        for collection, pair in self._pairs[source_locale, locale]:
            index = await collection.by_outline()
            references = {reference for form in wanted for reference in index.get(form, ())}
            for entry in collection.entries(pair, list(references)):
                whole = entry._replace(source=trimmed(entry.source), target=trimmed(entry.target))
                for part in (whole, *entry.sentences()) if _may_fill(entry, locale) else ():
                    if (form := outline(part.source)) in found:
                        found[form].setdefault(shape(part.source), []).append(part)
        for form, by_shape in found.items():
            known[form] = {key: _precedents(some, locale) for key, some in by_shape.items()}
        return {form: known[form] for form in outlines if known[form]}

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


def _agreed(block: Block, precedents: _Precedents) -> Runs:
    """The one translation that they all come to, or ()."""
    agreed: Runs = ()
    source = block.source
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


def _adapted(block: Block, by_shape: dict[str, _Precedents], locale: str) -> tuple[Runs, int]:
    """The one translation that the adaptable ones come to, and the best one's percentage."""
    context = (block.name, block.note) if is_short(block.source) else None
    texts = (pair for precedents in by_shape.values() for pair in precedents.get(context, ()))
    scorer = SimilarityScorer(comparable(block.source)[:LONGEST])
    scores: dict[Runs, int] = {}
    for old_source, target in islice(texts, _MOST_ADAPTED):
        if runs := adapted(old_source, target, block.source, locale):
            score = min(scorer.score(comparable(old_source)[:LONGEST]), 99)
            scores[runs] = max(scores.get(runs, 1), score)
    return scores.popitem() if len(scores) == 1 else ((), 0)


def _holds_together(block: Block, pairs: Sequence[SentencePair], locale: str) -> bool:
    """A length limit is for the whole, which a provider can keep only if it is sent the whole."""
    if block.max_length and (
        not all(pair.target for pair in pairs)
        or longest_length(assembled(pairs)) > block.max_length
    ):
        return False
    return not breakages(block, with_source_for_gaps(pairs), locale)
