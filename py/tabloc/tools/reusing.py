"""What of a text is known already, and what is left to send.

The quote, the plan and the run all read this one decision.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from tabloc.inline.liberties import breakages
from tabloc.inline.plurals import PLURAL_FORM
from tabloc.inline.validate import problems
from tabloc.memory.exact import Recycler
from tabloc.memory.paragraphs import (
    ParagraphPair,
    SentencePair,
    assembled,
    cut,
    has_own_cuts,
    is_kept_by_sentence,
    overlay_of,
    source_sentences,
)
from tabloc.memory.standing import (
    empty_sentences,
    former_segments,
    standing_sentences,
    with_source_for_gaps,
)
from tabloc.model.blocks import Block, SetTarget
from tabloc.model.runs import Runs
from tabloc.model.states import Need
from tabloc.model.targets import UNREAD, Maker, Review, Status, Target, came_from_file
from tabloc.store.grid import NOT_PROSE, SENTENCES
from tabloc.store.session import COMPLETION, Basis, Session
from tabloc.tools.briefing import Briefing
from tabloc.tools.scope import Scope

PastSource: TypeAlias = Callable[[Block, str], Runs | None]
"""A block's earlier source, by its hash."""


class Decision(NamedTuple):
    need: Need
    paragraph: ParagraphPair
    pairs: Sequence[SentencePair] = ()
    """Its sentences, with a target for those that are known. Empty if it is sent whole."""
    former: Sequence[SentencePair] = ()
    """Its sentences before the source changed."""

    @property
    def is_filled(self) -> bool:
        return bool(self.pairs) and all(pair.target for pair in self.pairs)

    @property
    def is_recycled(self) -> bool:
        """Whether all of it is a memory's or a person's."""
        is_persons = bool(self.paragraph.target and self.paragraph.target.by_person)
        return self.is_filled and (is_persons or all(pair.match for pair in self.pairs))

    def write(
        self, session: Session, producer: str, made: Target, pairs: Sequence[SentencePair]
    ) -> bool:
        """Save these sentences as `made`, or into the person's paragraph that they complete."""
        block, locale, old, stored = self.paragraph
        review = Review.ADAPTED if any(pair.adapted for pair in pairs) else made.review
        target = made._replace(runs=assembled(pairs), review=review)
        if old and old.by_person:
            producer, is_stale = COMPLETION, old.source != block.hash
            target = old._replace(
                runs=target.runs,
                source=block.hash,
                status=Status.TRANSLATED,
                config=UNREAD * any(pair.unread for pair in pairs),
                review=Review.REWORDED if is_stale else old.review or review,
                alternative=old.runs if is_stale else old.alternative,
            )
        elif len(pairs) == 1 and not pairs[0].adapted:
            return session.write(block, producer, SetTarget(locale, target))
        overlay = overlay_of(self.paragraph, pairs)
        basis = Basis(old, SENTENCES + locale, json.loads(stored or "null"), overlay)
        return session.write(block, producer, SetTarget(locale, target), basis)


class Reuse:
    """Without a `recycler`, only a paragraph's own sentences are known."""

    def __init__(
        self,
        scope: Scope,
        briefing: Briefing,
        recycler: Recycler | None = None,
        past_source: PastSource = lambda *_: None,
    ) -> None:
        self._scope = scope
        self._briefing = briefing
        self._recycler = recycler
        self._past_source = past_source

    def has_memory(self, block: Block, locale: str) -> bool:
        source_locale = self._scope.source_locale(block)
        return bool(self._recycler and self._recycler.has_entries(source_locale, locale))

    async def decide(
        self, session: Session, locale: str, targets: Mapping[Block, Target | None]
    ) -> dict[Block, Decision]:
        """For each block that a run has to work on."""
        prose = [block.key for block in targets if block.kind not in NOT_PROSE]
        overlays = session.list_overlays(SENTENCES + locale, prose) if prose else {}
        decisions: dict[Block, Decision] = {}
        wanting: dict[str, list[Decision]] = defaultdict(list)
        for block, target in targets.items():
            stored = json.dumps(overlays[block.key]) if block.key in overlays else ""
            if decision := self._own(ParagraphPair(block, locale, target, stored)):
                decisions[block] = decision
                if self._may_recycle(decision) and self.has_memory(block, locale):
                    wanting[self._scope.source_locale(block)].append(decision)
        for source_locale, some in wanting.items():
            assert self._recycler
            known = {one.paragraph: one.pairs for one in some}
            found = await self._recycler.completed(known, source_locale, locale)
            for paragraph, pairs in found.items():
                block = paragraph.block
                decision = decisions[block]._replace(pairs=pairs)
                if decision.is_filled or decision.need is not Need.REFUSED:
                    decisions[block] = decision
        return decisions

    def _may_recycle(self, decision: Decision) -> bool:
        block, _, target, _ = decision.paragraph
        # Forms that differ in a translation have the same source.
        if (
            decision.need is Need.ASKED_AGAIN
            or self._scope.again
            or PLURAL_FORM in block.properties
        ):
            return False
        return bool(decision.pairs) or not (target and target.by_person)

    def _own(self, paragraph: ParagraphPair) -> Decision | None:
        """With the sentences that it has itself."""
        block, locale, target, _ = paragraph
        need = self._scope.need(block, locale, target, self._briefing)
        if target and target.by_person and not need:
            return self._of_person(paragraph, target) if paragraph.sentences else None
        if need is not Need.SOURCE_CHANGED or self._scope.again or not target:
            return self._with_nothing_known(need, paragraph) if need else None
        if len(source_sentences(paragraph)) > 1 and not block.max_length:
            former = former_segments(paragraph, self._past_source(block, target.source))
            pairs = standing_sentences(paragraph, former)
            is_kept = any(pair.target for pair in pairs) and self._has_recipe(paragraph, target)
            if is_kept and not problems(block.source, with_source_for_gaps(pairs), locale):
                return Decision(need, paragraph, pairs, former)
        return self._with_nothing_known(need, paragraph)

    def _with_nothing_known(self, need: Need, paragraph: ParagraphPair) -> Decision:
        """It is sent whole, unless a person cut it where the answer would have no stop."""
        block, _, target, _ = paragraph
        is_afresh = need in (Need.ASKED_AGAIN, Need.REFUSED) or self._scope.again
        if is_afresh or block.max_length or (target and target.by_person):
            return Decision(need, paragraph)
        pairs = empty_sentences(paragraph) if has_own_cuts(paragraph) else []
        return Decision(need, paragraph, pairs if len(pairs) > 1 else ())

    def _has_recipe(self, paragraph: ParagraphPair, target: Target) -> bool:
        if target.origin.maker is Maker.MEMORY or self._scope.keep_machine:
            return True
        old = paragraph.block.with_source(self._past_source(paragraph.block, target.source) or ())
        return self._briefing.is_current(old, paragraph.locale, target.config)

    def _of_person(self, paragraph: ParagraphPair, target: Target) -> Decision | None:
        """What they wrote in a file, or as one text, is left to them."""
        block, locale, *_ = paragraph
        is_stale = target.source != block.hash
        if not (is_stale or target.status is Status.DRAFT) or not is_kept_by_sentence(paragraph):
            return None
        if came_from_file(target) or target.review is Review.CONFLICT:
            return None
        old_source = self._past_source(block, target.source) if is_stale else None
        former = former_segments(paragraph, old_source)
        if is_stale and (not former or (len(former) == 1 and len(cut(former[0].source)) > 1)):
            return None  # Nothing says which of their sentences are for the source that changed.
        pairs = standing_sentences(paragraph, former)
        whole = with_source_for_gaps(pairs)
        if not any(pair.target for pair in pairs) or breakages(block, whole, locale):
            return None
        if all(pair.target for pair in pairs):
            if whole == target.runs or not is_stale:
                return None
        elif _loses_a_persons_sentence(former, pairs):
            return None  # A machine's would take its place.
        return Decision(Need.SOURCE_CHANGED if is_stale else Need.MISSING, paragraph, pairs, former)


def _loses_a_persons_sentence(
    former: Sequence[SentencePair], pairs: Sequence[SentencePair]
) -> bool:
    kept = {pair.target for pair in pairs}
    return any(pair.maker is Maker.PERSON and pair.target not in kept for pair in former)
