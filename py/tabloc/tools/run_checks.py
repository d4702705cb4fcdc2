"""Keeps each block's findings in `annotations/quality.findings`. A clean block stores nothing."""

from collections import defaultdict
from collections.abc import AsyncGenerator, Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from tabloc.checks.base import Finding, Translation, language_of
from tabloc.checks.consistency import INCONSISTENT, differences
from tabloc.checks.matches import UNLIKE_MEMORY, ExactMatches, departures
from tabloc.checks.opinions import opinions_of
from tabloc.checks.registry import CHECKS
from tabloc.checks.runner import findings_of
from tabloc.checks.waivers import restamp, with_waivers
from tabloc.flow.tool import Parts, SessionTool, chunks
from tabloc.inline.evidence import NOTHING_SUPPLIED, Supplied
from tabloc.model.blocks import Block, Part
from tabloc.model.runs import Runs
from tabloc.model.targets import Maker, Status, Target
from tabloc.pace import breathe
from tabloc.store.overlays import FINDINGS, Payload
from tabloc.store.session import Session
from tabloc.terms.glossary import NO_TERMS, Glossary

_CHUNK = 100


@dataclass(slots=True)
class Checks(SessionTool):
    """Checks the targets that earlier steps wrote, and not those that they only loaded."""

    source_locale: Callable[[Block], str] = lambda _: "en"
    glossary: Glossary = NO_TERMS
    repeats: Callable[[Sequence[str]], Iterable[Block]] | None = None
    """The blocks that share one of these source hashes, if the store can say so in one query."""
    skip: Collection[str] = ()
    """The ids of checks that are switched off. The validator's errors cannot be."""
    has_key: Callable[[str], bool] = lambda _: True
    address: Callable[[str], str] = lambda _: ""
    """A locale's form of address."""
    supplied: Supplied = NOTHING_SUPPLIED
    exact_matches: ExactMatches | None = None
    checked: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    """By locale, the keys of the blocks that it has checked."""
    _uncompared: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))

    async def session_process(self, session: Session, parts: Parts) -> AsyncGenerator[Part, None]:
        writable = session.capabilities.writable
        async for chunk in chunks(parts, _CHUNK):
            for locale, blocks in _edited(chunk).items() if writable else ():
                self.check(session, locale, [(b, b.targets.get(locale)) for b in blocks])
                await breathe()
            for part in chunk:
                yield part
        # At the end, so that a source with many repeats is compared once.
        while self.compare_some(session):
            await breathe()

    def translation(self, block: Block, locale: str, target: Target) -> Translation:
        return Translation(
            block.fresh_copy(),
            target.runs,
            language_of(self.source_locale(block)),
            language_of(locale),
            self.glossary,
            target.status is Status.CONFIRMED,
            self.has_key,
            target.origin.maker is Maker.MACHINE,
            self.address(locale),
            self.supplied if target.by_person else NOTHING_SUPPLIED,
        )

    def findings(self, block: Block, locale: str, target: Target | None) -> list[Finding]:
        """All but those that come from comparing. A machine's stale text is to be replaced."""
        if target is None or target.origin.maker is Maker.PSEUDO:
            return []
        if target.source != block.hash and not target.by_person:
            return []
        wanted = [c for c in CHECKS.values() if c.id not in self.skip] if self.skip else None
        found = findings_of(self.translation(block, locale, target), wanted)
        if (
            self.exact_matches
            and UNLIKE_MEMORY not in self.skip
            and target.status is not Status.DRAFT
        ):
            locales = self.source_locale(block), locale
            return found + departures(block, target.runs, locales, self.exact_matches)
        return found

    def flagged(
        self, session: Session, locale: str, texts: Sequence[tuple[Block, Target | None]]
    ) -> list[tuple[Block, Runs, list[Finding]]]:
        """The texts that have `findings` or a reviewer's opinions, each with both."""
        present = [(block, target) for block, target in texts if target]
        opinions = opinions_of(session, locale, [(b, target.runs) for b, target in present])
        flagged = []
        for block, target in present:
            found = self.findings(block, locale, target)
            found += (opinion.finding() for opinion in opinions.get(block.key, ()))
            if found:
                flagged.append((block, target.runs, found))
        return flagged

    def check(
        self, session: Session, locale: str, texts: Sequence[tuple[Block, Target | None]]
    ) -> None:
        """This drops the blocks' earlier comparisons, so `compare_some` must follow."""
        flagged = self.flagged(session, locale, texts)
        restamp(session, locale, [(block, runs) for block, runs, _ in flagged])
        keys = [block.key for block, _ in texts]
        _store(session, locale, keys, with_waivers(session, locale, flagged))
        self.checked[locale].update(keys)
        self._uncompared[locale].update(block.hash for block, _ in texts)

    def compare_some(self, session: Session) -> bool:
        """Compares a few of the checked blocks with their repeats. False once none is left."""
        for locale, waiting in self._uncompared.items():
            if hashes := [waiting.pop() for _ in range(min(len(waiting), 5 * _CHUNK))]:
                if blocks := self._repeats(session, hashes):
                    found = self.compared(session, locale, blocks)
                    _store(session, locale, [block.key for block in blocks], found, INCONSISTENT)
                return True
        return False

    def _repeats(self, session: Session, hashes: Sequence[str]) -> list[Block]:
        if self.repeats:
            return list(self.repeats(hashes))
        return [block for each in hashes for block in session.list_blocks(each)]

    def compared(
        self, session: Session, locale: str, blocks: Sequence[Block]
    ) -> dict[str, list[Finding]]:
        if INCONSISTENT in self.skip:
            return {}
        targets = session.get_targets(locale, [block.key for block in blocks])
        differing = differences((b, targets[b.key]) for b in blocks if b.key in targets)
        return with_waivers(session, locale, [(b, runs, [found]) for b, runs, found in differing])


def _edited(chunk: Sequence[Part]) -> dict[str, list[Block]]:
    edited: dict[str, list[Block]] = defaultdict(list)
    for part in chunk:
        if isinstance(part, Block):
            for locale in {
                edit.change.locale
                for edit in part.history
                if edit.producer != "store" and edit.origin.maker is not Maker.PSEUDO
            }:
                edited[locale].append(part)
    return edited


def _payload(finding: Finding, locale: str) -> Payload:
    _, severity, message, _, waived, grade = finding
    payload = {
        "check": finding.kind,
        "locale": locale,
        "severity": str(severity),
        "message": message,
    }
    if grade:
        payload["grade"] = grade
    return {**payload, "waived": True} if waived else payload


def _store(
    session: Session,
    locale: str,
    keys: Sequence[str],
    found: Mapping[str, list[Finding]],
    only: str = "",
) -> None:
    """Replaces the blocks' findings in one locale: all of them, or those of one check."""
    stored = session.list_overlays(FINDINGS, keys)
    for key in stored.keys() | found.keys():
        old = stored[key]["findings"] if key in stored else []
        kept = [f for f in old if f["locale"] != locale or (only and f["check"] != only)]
        new = kept + [_payload(finding, locale) for finding in found.get(key, ())]
        new.sort(key=lambda finding: finding["locale"])
        if not new:
            session.delete_overlay(FINDINGS, key)
        elif new != old:
            session.put_overlay(FINDINGS, key, {"findings": new})
