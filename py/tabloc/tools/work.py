"""What is sent for one block: the whole of it, or the sentences that nobody has yet."""

from collections.abc import Sequence
from itertools import islice

from tabloc.memory.distance import SimilarityScorer
from tabloc.memory.paragraphs import SentencePair, assembled, lined_up, paired
from tabloc.memory.shapes import comparable, trimmed
from tabloc.model.runs import Runs
from tabloc.providers.base import Item
from tabloc.tools.briefing import Brief, Briefing
from tabloc.tools.reusing import Decision
from tabloc.tools.scope import Scope, to_complete
from tabloc.tools.vetting import Vetting, vet_of
from tabloc.translator.translator import Translator

_LEAST_LIKENESS = 50
_LONGEST_COMPARED = 1000


class Work:
    def __init__(
        self, decision: Decision, scope: Scope, briefing: Briefing, translator: Translator
    ) -> None:
        self.decision = decision
        self._briefing = briefing
        block, locale, target, _ = decision.paragraph
        self.begun = to_complete(decision.need, target)
        """A person's target, to which it adds what is missing."""
        self.pairs = list(decision.pairs)
        """Empty if the block is sent whole."""
        if self.pairs and target and target.by_person:
            self.begun = target
        brief = briefing.brief(block, locale, None if self.pairs else self.begun)
        self.vettings = [Vetting(scope, block, locale, brief)]
        if self.pairs and not decision.is_filled:
            vet = vet_of(self.vettings)
            saved = translator.look_up(scope.source_locale(block), locale, brief.items, vet)
            if all(saved):
                self._take_from(brief.assemble([result.text for result in saved if result]))
        if self.pairs:
            self.vettings = [
                Vetting(scope, sentence, locale, briefing.brief(sentence, locale))
                for pair in self._gaps
                for sentence in [block.with_source(pair.source)]
            ]
        self.items = [item for one in self.vettings for item in one.brief.items]
        self.vet = vet_of(self.vettings)

    @property
    def _gaps(self) -> list[SentencePair]:
        return [pair for pair in self.pairs if not pair.target]

    def _take_from(self, whole: Runs) -> None:
        """The whole paragraph has been paid for, so none of it is sent again."""
        sources, locale = [pair.source for pair in self.pairs], self.decision.paragraph.locale
        if texts := lined_up(sources, whole):
            self.pairs = [
                pair if pair.target else pair._replace(target=saved.target, unread=True)
                for pair, saved in zip(self.pairs, paired(sources, texts, locale), strict=True)
            ]
        elif not self.begun:
            self.pairs = []

    async def hinted_items(self) -> list[Item]:
        block, locale, *_ = self.decision.paragraph
        if not self.items:
            return []
        briefs = [one.brief for one in self.vettings]
        sent = [one for brief in briefs for one in brief.sent]
        together = Brief(briefs[0].layout, sent, self.items, block.syntax)
        items = (await self._briefing.hinted(block, locale, together)).items
        if not (self.pairs and (hinter := self._briefing.hinter)):
            return items
        gaps = (pair for pair, brief in zip(self._gaps, briefs, strict=True) for _ in brief.items)
        return [
            await hinter.in_paragraph(block, locale, item, gap.source, self._earlier(gap))
            for item, gap in zip(items, gaps, strict=True)
        ]

    def _earlier(self, gap: SentencePair) -> tuple[Runs, Runs] | None:
        """The sentence that was reworded into this one, and its translation."""
        kept = {trimmed(pair.source) for pair in self.pairs}
        scorer = SimilarityScorer(comparable(gap.source)[:_LONGEST_COMPARED])
        scores = {
            old[:2]: scorer.score(comparable(old.source)[:_LONGEST_COMPARED], _LEAST_LIKENESS)
            for old in self.decision.former
            if old.target and trimmed(old.source) not in kept
        }
        return max(scores, key=scores.__getitem__) if any(scores.values()) else None

    def answered(self, answers: Sequence[str]) -> list[SentencePair]:
        remaining = iter(answers)
        texts = (
            one.brief.assemble(list(islice(remaining, len(one.brief.items))))
            for one in self.vettings
        )
        return [
            pair if pair.target else pair._replace(target=next(texts), unread=True)
            for pair in self.pairs
        ]

    def assemble(self, answers: Sequence[str]) -> Runs:
        if self.pairs:
            return assembled(self.answered(answers))
        return self.vettings[0].brief.assemble(answers)
