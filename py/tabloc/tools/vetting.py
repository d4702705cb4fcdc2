"""Puts the answers for a block through the gate, with all that is known of the block."""

from collections.abc import Sequence

from tabloc.inline.italics import without_lost_ids
from tabloc.inline.wire import reply_problem
from tabloc.model.blocks import Block
from tabloc.model.runs import Runs
from tabloc.terms.masking import with_kept_as_text
from tabloc.tools.briefing import Brief
from tabloc.tools.scope import Scope
from tabloc.translator.answers import Vet


class Vetting:
    def __init__(self, scope: Scope, block: Block, locale: str, brief: Brief) -> None:
        self.brief = brief
        self._gate = scope.gate
        self._block = block
        self._locales = scope.source_locale(block), locale
        self._causes: dict[tuple[int, str], str | None] = {}

    @property
    def is_whole(self) -> bool:
        """Whether one answer is the whole text."""
        return len(self.brief.sent) == 1

    def of_answer(self, index: int, answer: str) -> str | None:
        if (index, answer) not in self._causes:
            self._causes[index, answer] = self._of_answer(index, answer)
        return self._causes[index, answer]

    def of_text(self, runs: Runs) -> str | None:
        return self._gate.text(self._block, runs, *self._locales)

    def _of_answer(self, index: int, answer: str) -> str | None:
        masked = self.brief.masks[index]
        text = without_lost_ids(masked, answer)
        if problem := reply_problem(text, answer, masked.optional, masked.ordered):
            return problem
        if self.is_whole:
            return self.of_text(self.brief.assemble([answer]))
        forms = zip(self.brief.layout.segments, self.brief.sent, strict=True)
        segment, sent = [(segment, sent) for segment, sent in forms if sent][index]
        runs = with_kept_as_text(sent.embedded.restored(sent.masked.restore(answer)))
        return self._gate.form(self._block, segment.runs, runs, *self._locales)


def vet_of(vettings: Sequence[Vetting]) -> Vet:
    """For an order of these blocks' items, one block after another."""
    slots = [(one, index) for one in vettings for index in range(len(one.brief.items))]
    return lambda position, answer: slots[position][0].of_answer(slots[position][1], answer)
