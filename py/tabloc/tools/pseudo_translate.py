"""Accented text in place of a translation, to show what an app has left untranslatable."""

from collections.abc import AsyncGenerator

from tabloc.flow.tool import Parts, SessionTool, chunks
from tabloc.inline.pseudo import pseudo
from tabloc.model.blocks import Block, Part, SetTarget
from tabloc.model.states import Need
from tabloc.model.targets import Maker, Origin, Target
from tabloc.store.session import Session
from tabloc.tools.scope import Scope, Tally, load_targets, prose_blocks

PSEUDO = "pseudo"
_ORIGIN = Origin(Maker.PSEUDO)


def pseudo_need(block: Block, target: Target | None) -> Need | None:
    if target is None:
        return Need.MISSING
    is_stale = target.origin.maker is Maker.PSEUDO and target.source != block.hash
    return Need.SOURCE_CHANGED if is_stale else None


class PseudoTranslate(SessionTool):
    """Free and offline, so it writes no journal. It never replaces a real target."""

    def __init__(self, scope: Scope, tally: Tally | None = None) -> None:
        self._scope = scope
        self.tally = tally or Tally()

    async def session_process(self, session: Session, parts: Parts) -> AsyncGenerator[Part, None]:
        async for chunk in chunks(parts, 250):
            blocks = prose_blocks(chunk)
            for locale in self._scope.locales:
                self._fill(session, [b for b in blocks if self._scope.covers(b, locale)], locale)
            for part in chunk:
                yield part

    def _fill(self, session: Session, blocks: list[Block], locale: str) -> None:
        load_targets(session, blocks, locale)
        wanting = [
            block
            for block in blocks
            if pseudo_need(block, block.targets.get(locale))
            and not self._scope.inherits(block, locale)
        ]
        for block in wanting:
            target = Target(
                pseudo(block.source, locale, block.syntax), _ORIGIN, block.hash, provider=PSEUDO
            )
            session.write(block, "pseudo-translate", SetTarget(locale, target))
        self.tally.translated[locale] += len(wanting)
        self.tally.kept[locale] += len(blocks) - len(wanting)
