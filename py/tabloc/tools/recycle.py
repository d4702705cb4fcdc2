"""Fills in targets from the translation memory, before any provider is asked."""

from collections import defaultdict
from collections.abc import AsyncGenerator, Sequence

from tabloc.flow.tool import Parts, SessionTool, chunks
from tabloc.inline.plurals import PLURAL_FORM
from tabloc.memory.exact import Recycler
from tabloc.model.blocks import Block, Part, SetTarget
from tabloc.model.runs import Runs
from tabloc.model.targets import Maker, Origin, Target
from tabloc.pace import breathe
from tabloc.store.session import Session
from tabloc.tools.briefing import Briefing
from tabloc.tools.scope import Scope, Tally, load_targets, may_recycle, prose_blocks

RECYCLE = "recycle"


class Recycle(SessionTool):
    """Fills only what the provider would otherwise be sent. Retranslate passes it by."""

    def __init__(
        self, recycler: Recycler, scope: Scope, briefing: Briefing, tally: Tally | None = None
    ) -> None:
        self._recycler = recycler
        self._scope = scope
        self._briefing = briefing
        self.tally = tally or Tally()

    async def session_process(self, session: Session, parts: Parts) -> AsyncGenerator[Part, None]:
        async for chunk in chunks(parts, 100):
            for locale in self._scope.locales:
                for block, runs in (await self._fills(session, chunk, locale)).items():
                    origin = Origin(Maker.MEMORY, context=self._briefing.context(block, locale))
                    change = SetTarget(locale, Target(runs, origin, block.hash))
                    self.tally.recycled[locale] += session.write(block, RECYCLE, change)
                await breathe()
            for part in chunk:
                yield part

    async def _fills(
        self, session: Session, chunk: Sequence[Part], locale: str
    ) -> dict[Block, Runs]:
        scope = self._scope
        by_language: dict[str, list[Part]] = defaultdict(list)
        for part in () if scope.again else chunk:
            if isinstance(part, Block) and scope.covers(part, locale):
                by_language[scope.source_locale(part)].append(part)
        fills: dict[Block, Runs] = {}
        for source_locale, parts in by_language.items():
            if self._recycler.has_entries(source_locale, locale):
                blocks = prose_blocks(parts)
                load_targets(session, blocks, locale)
                wanting = [block for block in blocks if self._is_needed(block, locale)]
                fills |= await self._recycler.fills(wanting, source_locale, locale)
        return fills

    def _is_needed(self, block: Block, locale: str) -> bool:
        if PLURAL_FORM in block.properties:
            return False  # Forms that differ in a translation have the same source.
        target = block.targets.get(locale)
        return may_recycle(self._scope.need(block, locale, target, self._briefing), target)


def was_recycled(block: Block, locale: str) -> bool:
    """In this run."""
    return any(edit.producer == RECYCLE and edit.change.locale == locale for edit in block.history)
