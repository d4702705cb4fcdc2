"""Which texts a run covers, and why."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from tabloc.inline.prose import is_prose
from tabloc.model.blocks import Block, Part, SetTarget, write_as
from tabloc.model.targets import Maker, Target
from tabloc.store.session import Session
from tabloc.terms.glossary import NO_TERMS, Glossary
from tabloc.tools.briefing import same_recipe


class Need(StrEnum):
    MISSING = "missing"
    SOURCE_CHANGED = "changed source"
    RECIPE_CHANGED = "changed recipe"
    ASKED_AGAIN = "asked again"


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

    def covers(self, block: Block, locale: str) -> bool:
        return locale != self.source_locale(block) and (block.path, locale) not in self.excluded

    def need(self, block: Block, target: Target | None, config: Callable[[], str]) -> Need | None:
        """Why a real provider should translate the block, if it should."""
        if target is None or target.origin.maker is Maker.PSEUDO:
            return Need.MISSING
        if target.by_person:
            return None
        if target.source != block.hash:
            return Need.SOURCE_CHANGED
        if self.again:
            return Need.ASKED_AGAIN
        if target.origin.maker is Maker.MEMORY or self.keep_machine:
            return None
        return None if same_recipe(target.config, config()) else Need.RECIPE_CHANGED


class Failed(NamedTuple):
    path: str
    id: str
    locale: str
    cause: str


@dataclass(slots=True)
class Tally:
    """What a run has done so far. The counters are by locale."""

    translated: Counter[str] = field(default_factory=Counter)
    reused: Counter[str] = field(default_factory=Counter)
    """Served from saved results, at no cost."""
    recycled: Counter[str] = field(default_factory=Counter)
    """Filled from the translation memory, at no cost."""
    kept: Counter[str] = field(default_factory=Counter)
    unsent: Counter[str] = field(default_factory=Counter)
    """Left for the next run, because this one stopped."""
    failed: list[Failed] = field(default_factory=list)

    @property
    def handled(self) -> int:
        """Of the texts that needed work."""
        filled = (self.translated, self.reused, self.recycled)
        return sum(counter.total() for counter in filled) + len(self.failed)


def prose_blocks(chunk: Sequence[Part]) -> list[Block]:
    return [part for part in chunk if isinstance(part, Block) and is_prose(part.source)]


def load_targets(session: Session, blocks: Sequence[Block], locale: str) -> None:
    """Put each block's stored target on it, unless an earlier step gave it one."""
    lacking = {block.key: block for block in blocks if locale not in block.targets}
    for key, target in session.get_targets(locale, list(lacking)).items():
        write_as(lacking[key], "store", SetTarget(locale, target))
        lacking[key].history[-1].saved = True
