"""Fills in targets from the translation memory, before any provider is asked."""

from collections.abc import AsyncGenerator, Sequence

from tabloc.flow.tool import Parts, SessionTool, chunks
from tabloc.model.blocks import Block, Part
from tabloc.model.targets import Maker, Origin, Target
from tabloc.pace import breathe
from tabloc.store.session import COMPLETION, Session
from tabloc.tools.briefing import Briefing
from tabloc.tools.reusing import Reuse
from tabloc.tools.scope import Scope, Tally, load_targets, prose_blocks

RECYCLE = "recycle"


class Recycle(SessionTool):
    """Fills the texts of which nothing is left to send. Retranslate passes it by."""

    def __init__(
        self, reuse: Reuse, scope: Scope, briefing: Briefing, tally: Tally | None = None
    ) -> None:
        self._reuse = reuse
        self._scope = scope
        self._briefing = briefing
        self.tally = tally or Tally()

    async def session_process(self, session: Session, parts: Parts) -> AsyncGenerator[Part, None]:
        async for chunk in chunks(parts, 100):
            for locale in () if self._scope.again else self._scope.locales:
                await self._fill(session, chunk, locale)
                await breathe()
            for part in chunk:
                yield part

    async def _fill(self, session: Session, chunk: Sequence[Part], locale: str) -> None:
        covered = (p for p in chunk if isinstance(p, Block) and self._scope.covers(p, locale))
        blocks = prose_blocks([block for block in covered if self._reuse.has_memory(block, locale)])
        if not blocks:
            return
        load_targets(session, blocks, locale)
        targets = {block: block.targets.get(locale) for block in blocks}
        for block, decision in (await self._reuse.decide(session, locale, targets)).items():
            if decision.is_recycled:
                origin = Origin(Maker.MEMORY, context=self._briefing.context(block, locale))
                made = Target((), origin, block.hash)
                self.tally.recycled[locale] += decision.write(
                    session, RECYCLE, made, decision.pairs
                )


def was_recycled(block: Block, locale: str) -> bool:
    """In this run."""
    producers = (edit.producer for edit in block.history if edit.change.locale == locale)
    return any(producer in (RECYCLE, COMPLETION) for producer in producers)
