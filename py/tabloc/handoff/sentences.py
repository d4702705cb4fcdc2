"""Merges the sentences of a paragraph that come back into those that stand now."""

from collections.abc import Mapping

from tabloc.handoff.outcomes import Ruling, UnitOutcome, breakage, is_same, unknown_tag
from tabloc.handoff.outgoing import as_handed_off
from tabloc.handoff.past import Past
from tabloc.handoff.returned import UNFINISHED, ReturnedSentence, ReturnedText
from tabloc.handoff.tables.cells import shown_text
from tabloc.handoff.units import FlatForms, short_stamp, words_stamp
from tabloc.memory.paragraphs import SentencePair, assembled, overlay_of, sentence_pairs_of
from tabloc.model.runs import Runs
from tabloc.model.targets import UNREAD, Maker, Origin, Review, Status, Target
from tabloc.project.editing.rows import Row

_UNCHANGED = Ruling(UnitOutcome.UNCHANGED)


class SentenceMerge:
    def __init__(self, row: Row, returned: ReturnedText, past: Past) -> None:
        self._row, self._returned, self._past = as_handed_off(row), returned, past
        self.pairs = sentence_pairs_of(self._row)
        target = self._row.target
        self._forms = FlatForms(row.block, row.locale, target.runs if target else ())
        self.flat = self._forms.sentences(self.pairs) if self.pairs else []
        self._theirs: dict[int, SentencePair] = {}
        self.decisions: dict[int, Ruling] = {}

    @property
    def is_possible(self) -> bool:
        """Whether the paragraph is still cut where it was."""
        masked, sentences = self._forms.sources[0], self._returned.sentences
        return len(self.pairs) == self._returned.sent_sentences and all(
            sentence.source in (words_stamp(source), words_stamp(shown_text(source, masked)))
            for index, sentence in sentences.items()
            for source in [self.flat[index][0]]
        )

    def has_changed(self, index: int) -> bool:
        """Whether a person's text stands in place of the sentence that was sent."""
        is_other = short_stamp(self.flat[index][1]) != self._returned.sentences[index].sent.target
        return is_other and self.pairs[index].maker is Maker.PERSON

    def decide(self, *, is_sequel: bool) -> None:
        for index, sentence in self._returned.sentences.items():
            self.decisions[index] = self._decide(index, sentence, is_sequel)
        # A tag may have moved to another sentence, which is fine if the whole is.
        if self._theirs and self._breakage(self._theirs):
            for index, pair in list(self._theirs.items()):
                if cause := self._breakage({index: pair}, alone=True):
                    self._refuse(index, cause)
        if self._theirs and (cause := self._breakage(self._theirs)) and not self._breakage({}):
            for index in list(self._theirs):
                self._refuse(index, cause)

    def _refuse(self, index: int, cause: str) -> None:
        del self._theirs[index]
        self.decisions[index] = Ruling(UnitOutcome.BROKEN, cause=cause)

    def _breakage(self, theirs: Mapping[int, SentencePair], *, alone: bool = False) -> str:
        """The source stands in for a sentence that is missing, and for all others if `alone`."""
        pairs = [
            theirs.get(n)
            or (pair._replace(target=pair.source) if alone or not pair.target else pair)
            for n, pair in enumerate(self.pairs)
        ]
        return breakage(self._row, self._past.sent, assembled(pairs))

    def _runs(self, index: int, text: str) -> Runs:
        is_last, source = index == len(self.pairs) - 1, self.pairs[index].source
        return self._past.forms.sentence(text, source, is_first=not index, is_last=is_last)

    def _decide(self, index: int, sentence: ReturnedSentence, is_sequel: bool) -> Ruling:
        form, pair, past = sentence.form, self.pairs[index], self._past
        if not sentence.has_news:
            return _UNCHANGED
        if cause := form.problem or unknown_tag(past.forms.sources[0], form.text):
            return Ruling(UnitOutcome.BROKEN, cause=cause)
        runs, is_signed = self._runs(index, form.text), sentence.status is Status.CONFIRMED
        if is_same(runs, pair.target, keeps_spaces=form.keeps_spaces):
            is_conflict = self._row.target and self._row.target.review is Review.CONFLICT
            if not is_signed or is_conflict or (pair.confirmed and not pair.stale):
                return _UNCHANGED
            self._theirs[index] = pair.as_confirmed()
            return Ruling(UnitOutcome.SIGNED_OFF)
        is_copy = form.stage in UNFINISHED and is_same(runs, pair.source, keeps_spaces=False)
        has_changed = self.has_changed(index)
        if is_copy or past.was_taken_in(runs, is_sentence=True):
            return _UNCHANGED
        if has_changed and not sentence.is_edited:
            return _UNCHANGED
        is_unread = sentence.status is Status.DRAFT
        self._theirs[index] = SentencePair(pair.source, runs, pair.gap, is_signed, is_unread)
        if has_changed and not (is_sequel and past.came_back(pair.target, is_sentence=True)):
            return Ruling(UnitOutcome.CONFLICT)
        return Ruling(UnitOutcome.APPLIED if sentence.is_edited else UnitOutcome.SIGNED_OFF)

    def merged(self, origin: Origin) -> tuple[Target, dict[str, object]] | None:
        """The paragraph's new target and overlay, if anything is taken in."""
        if not self._theirs:
            return None
        row, old = self._row, self._row.target
        pairs = [self._theirs.get(index, pair) for index, pair in enumerate(self.pairs)]
        is_stale = any(pair.stale for pair in pairs)
        source = old.source if old and is_stale else row.block.hash
        config = UNREAD * any(pair.unread for pair in pairs)
        target = Target(assembled(pairs), origin, source, self._status(pairs), config=config)
        conflicts = {n for n, d in self.decisions.items() if d.outcome is UnitOutcome.CONFLICT}
        if conflicts:
            ours = assembled([self.pairs[n] if n in conflicts else p for n, p in enumerate(pairs)])
            target = target._replace(review=Review.CONFLICT, alternative=ours)
        elif old and (old.review is Review.CONFLICT or target.status is not Status.CONFIRMED):
            target = target._replace(review=old.review, alternative=old.alternative)
        return target, overlay_of(row, pairs)

    def _status(self, pairs: list[SentencePair]) -> Status:
        is_doubted = any(pair.unread for pair in self._theirs.values())
        if is_doubted or not all(pair.target for pair in pairs) or self._breakage(self._theirs):
            return Status.DRAFT
        return Status.CONFIRMED if all(pair.confirmed for pair in pairs) else Status.TRANSLATED
