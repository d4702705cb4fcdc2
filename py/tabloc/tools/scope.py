"""Which texts a run covers, and why."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tabloc.checks.answers.gate import Gate
from tabloc.inline.positions import has_other_order
from tabloc.inline.prose import is_prose
from tabloc.model.blocks import STORE, Block, Part, SetTarget, write_as
from tabloc.model.figures import is_figure
from tabloc.model.states import Need, Standing, verdict
from tabloc.model.targets import FROM_FILE, Maker, Target
from tabloc.store.session import Session
from tabloc.terms.glossary import NO_TERMS, Glossary
from tabloc.tools.briefing import Briefing, same_recipe


@dataclass(frozen=True, slots=True)
class Scope:
    locales: Sequence[str]
    source_locale: Callable[[Block], str] = lambda _: "en"
    excluded: Collection[tuple[str, str]] = ()
    """The (path, locale) pairs to leave alone."""
    keep_machine: bool = False
    """Keep machine targets whose recipe alone has changed."""
    again: bool = False
    """Ask the provider again, even where a result is saved."""
    glossary: Glossary = NO_TERMS
    redo: Collection[tuple[str, str]] = ()
    """The (key, locale) pairs to replace, whoever made them."""
    overlays: Collection[tuple[str, str]] = ()
    """The (path, locale) pairs that inherit the texts that they lack."""
    gate: Gate = field(default_factory=Gate)
    is_refused: Callable[[Block, str, Target], bool] = lambda *_: False
    """Whether a machine's stored text, in a locale, fails the gate."""
    resting: Mapping[tuple[str, str], Collection[str]] = field(default_factory=dict)
    """By path and locale, the ids that are known to need nothing."""

    def covers(self, block: Block, locale: str) -> bool:
        pair = block.path, locale
        if pair in self.excluded or block.id in self.resting.get(pair, ()):
            return False
        return locale != self.source_locale(block) and not block.is_locked(locale)

    def inherits(self, block: Block, locale: str) -> bool:
        return (block.path, locale) in self.overlays

    def need(
        self, block: Block, locale: str, target: Target | None, briefing: Briefing
    ) -> Need | None:
        """Why a real provider should translate the block, if it should."""
        if self.redo and (block.key, locale) in self.redo:
            return Need.ASKED_AGAIN
        need = verdict(target, block.hash, inherits=self.inherits(block, locale)).need
        if need or target is None or target.by_person:
            return need
        if self.again:
            return Need.ASKED_AGAIN
        if target.origin.maker is Maker.MEMORY:
            return None
        # A machine's text that a file brought was made elsewhere, with no recipe to compare.
        if not self.keep_machine and target.origin.name != FROM_FILE:
            outdated = not same_recipe(target.config, briefing.config(block, locale))
            outdated = outdated or has_other_order(block, target.runs, locale)
            need = verdict(target, block.hash, outdated=outdated).need
        return need or (Need.REFUSED if self.is_refused(block, locale, target) else None)

    def asks_again(self, need: Need, target: Target | None) -> bool:
        """Whether a saved result would only bring the same text back."""
        return self.again or (need is Need.ASKED_AGAIN and not (target and target.by_person))


def awaits_review(block: Block, target: Target | None) -> bool:
    return verdict(target, block.hash).standing is Standing.REVIEW


def to_complete(need: Need, target: Target | None) -> Target | None:
    """A person's target is wanting only if it lacks some plural forms."""
    return target if need is Need.MISSING and target and target.by_person else None


class Failed(NamedTuple):
    path: str
    id: str
    locale: str
    cause: str
    answer: str = ""
    """What the gate refused, cut to a length that can be shown."""
    can_accept: bool = False


@dataclass(slots=True)
class Tally:
    """What a run has done so far. The counters are by locale."""

    translated: Counter[str] = field(default_factory=Counter)
    reused: Counter[str] = field(default_factory=Counter)
    """Served from saved results, at no cost."""
    recycled: Counter[str] = field(default_factory=Counter)
    """Filled from the translation memory, at no cost."""
    kept: Counter[str] = field(default_factory=Counter)
    for_review: Counter[str] = field(default_factory=Counter)
    """Those of `kept` that are not done, but are left to a person."""
    unsent: Counter[str] = field(default_factory=Counter)
    """Left for the next run, because this one stopped."""
    failed: list[Failed] = field(default_factory=list)
    warned: int = 0
    """How many of the texts that it filled have a warning."""
    overflowing: list[tuple[str, Block, str]] = field(default_factory=list)
    """Those of them that may not fit their box: the locale, the block and the finding."""

    @property
    def handled(self) -> int:
        """Of the texts that needed work."""
        filled = (self.translated, self.reused, self.recycled)
        return sum(counter.total() for counter in filled) + len(self.failed)


def prose_blocks(chunk: Sequence[Part]) -> list[Block]:
    blocks = (part for part in chunk if isinstance(part, Block))
    return [block for block in blocks if is_prose(block.source) and not is_figure(block)]


def load_targets(session: Session, blocks: Sequence[Block], locale: str) -> None:
    """Put each block's stored target on it, unless an earlier step gave it one."""
    lacking = {block.key: block for block in blocks if locale not in block.targets}
    for key, target in session.get_targets(locale, list(lacking)).items():
        write_as(lacking[key], STORE, SetTarget(locale, target))
        lacking[key].history[-1].saved = True
