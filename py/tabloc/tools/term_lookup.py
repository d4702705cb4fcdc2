"""Notes beside each block which of the glossary's terms occur in it."""

from collections.abc import AsyncGenerator, Sequence

from tabloc.flow.tool import Parts, SessionTool, chunks
from tabloc.model.blocks import Block, Part
from tabloc.store.overlays import Payload
from tabloc.store.session import Session
from tabloc.terms.glossary import Glossary

TERM_HITS = "annotations/terms"
"""`{"source": hash, "terms": {locale: [{"rule", "source", "target"}]}}`, where there is a hit."""


class TermLookup(SessionTool):
    def __init__(self, glossary: Glossary, locales: Sequence[str]) -> None:
        self._glossary = glossary
        self._locales = locales

    async def session_process(self, session: Session, parts: Parts) -> AsyncGenerator[Part, None]:
        has_work = bool(self._glossary or session.list_overlays(TERM_HITS))
        async for chunk in chunks(parts, 100):
            if has_work and session.capabilities.writable:
                self._annotate(session, [part for part in chunk if isinstance(part, Block)])
            for part in chunk:
                yield part

    def _annotate(self, session: Session, blocks: Sequence[Block]) -> None:
        stored = session.list_overlays(TERM_HITS, [block.key for block in blocks])
        for block in blocks:
            old = stored.get(block.key)
            new = self._payload(block, old)
            if new is None and old is not None:
                session.delete_overlay(TERM_HITS, block.key)
            elif new != old:
                session.put_overlay(TERM_HITS, block.key, new)

    def _payload(self, block: Block, old: Payload | None) -> Payload | None:
        if not self._glossary.mentions(block.source):
            return None
        by_locale = dict(old["terms"]) if old and old["source"] == block.hash else {}
        for locale in self._locales:
            by_locale[locale] = [
                {"rule": str(term.rule), "source": term.source, "target": term.target}
                for term in self._glossary.terms_in(block.source, locale)
            ]
        terms = {locale: found for locale, found in by_locale.items() if found}
        return {"source": block.hash, "terms": terms} if terms else None
