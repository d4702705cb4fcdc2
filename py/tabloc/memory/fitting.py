"""Adapts a match's translation to a new source, whose codes may be spelled otherwise."""

from dataclasses import replace
from operator import attrgetter
from typing import NamedTuple

from tabloc.inline.identity import identified, identities, is_unnumbered, subject
from tabloc.inline.plurals import flattened
from tabloc.inline.tags import balanced, partners
from tabloc.memory.shapes import shape, stands_for_text
from tabloc.model.runs import MARKUP, Choice, Code, Run, Runs, walk


class FittedTarget(NamedTuple):
    runs: Runs
    whole: bool
    """Every code found its place, and each argument still gets the value it had."""


class _Slot(NamedTuple):
    """A code of a source that is not the closing half of a pair."""

    code: Code
    identity: str
    close: Code | None


def fitted(old_source: Runs, target: Runs, source: Runs) -> FittedTarget:
    if Choice not in map(type, source) and Choice in map(type, old_source):
        old_source, target = flattened(old_source), flattened(target)
    fitter = _CodeFitter(old_source, source)
    return FittedTarget(fitter.level(target), fitter.whole)


def _level_slots(runs: Runs) -> dict[int, _Slot]:
    """The slots of one level, by their index in `runs`."""
    closes = partners(runs)
    named = (identity for identity, _ in identified(runs))
    slots = {}
    for index, run in enumerate(runs):
        if isinstance(run, Code):
            own = [next(named) for _ in identities(run)]
            close = runs[closes[index]] if index in closes else None
            if run.role != "close" and not stands_for_text(run):
                identity = own[0] if own else run.type
                slots[index] = _Slot(run, identity, close if isinstance(close, Code) else None)
    return slots


def _choices(runs: Runs) -> list[Choice]:
    return [run for run in walk(runs) if isinstance(run, Choice)]


def _slots(runs: Runs) -> list[_Slot]:
    levels = [runs, *(inner for choice in _choices(runs) for _, inner in choice.variants)]
    return [slot for level in levels for slot in _level_slots(level).values()]


def _paired_loosely(old: list[_Slot], new: list[_Slot]) -> list[tuple[_Slot, _Slot]]:
    """Equal codes first, then the others of one role in their order."""
    free = list(new)
    found: dict[int, _Slot] = {}
    for clue in (attrgetter("code"), attrgetter("code.role")):
        for index, slot in enumerate(old):
            alike = (other for other in free if clue(other) == clue(slot))
            if index not in found and (other := next(alike, None)):
                found[index] = other
                free.remove(other)
    return [(old[index], found[index]) for index in sorted(found)]


class _CodeFitter:
    def __init__(self, old_source: Runs, source: Runs) -> None:
        old, new = _slots(old_source), _slots(source)
        is_exact = shape(old_source) == shape(source) and len(old) == len(new)
        self.whole = is_exact
        self._pairs = list(zip(old, new, strict=True)) if is_exact else _paired_loosely(old, new)
        self._choices = {
            subject(theirs): ours
            for theirs, ours in zip(_choices(old_source), _choices(source), strict=False)
        }
        self._known = {run for run in walk(source) if isinstance(run, Code)}
        self._is_respelled = old != new

    def level(self, target: Runs) -> Runs:
        runs: list[Run] = [self._choice(r) if isinstance(r, Choice) else r for r in target]
        closes = partners(target)
        used: set[int] = set()
        meant = []
        for index, slot in _level_slots(target).items():
            new = self._counterpart(slot, used)
            runs[index] = new.code if new else ""
            if new and is_unnumbered(new.code):
                meant.append(new.identity)
            if index in closes:
                runs[closes[index]] = new.close if new and new.close else ""
        result = balanced(runs)
        # A %s takes its value from its position, so the translation cannot have moved it.
        placed = (slot for slot in _level_slots(result).values() if is_unnumbered(slot.code))
        self.whole &= meant == [slot.identity for slot in placed]
        return result

    def _choice(self, choice: Choice) -> Choice:
        variants = tuple((key, self.level(inner)) for key, inner in choice.variants)
        self.whole &= subject(choice) in self._choices
        return replace(self._choices.get(subject(choice), choice), variants=variants)

    def _place(self, slot: _Slot, used: set[int]) -> int | None:
        """Which of the old source's codes this one of the target answers to."""
        ranks = [
            (old.identity != slot.identity, old.code != slot.code, place in used, place)
            for place, (old, _) in enumerate(self._pairs)
            if old.code.role == slot.code.role
            if old.identity == slot.identity or old.code == slot.code
        ]
        return min(ranks)[-1] if ranks else None

    def _counterpart(self, slot: _Slot, used: set[int]) -> _Slot | None:
        place = self._place(slot, used)
        if place is None:
            # Markup belongs to the file that it came from, and could break another.
            is_free = not identities(slot.code) and slot.code.type != MARKUP
            if is_free or slot.code in self._known or (self.whole and self._is_plain(slot)):
                return slot
            self.whole = False
            return None
        used.add(place)
        old, new = self._pairs[place]
        # Where it can, a code stays as it was written: a link may be localised, a %s numbered.
        return slot if old == new else new

    def _is_plain(self, slot: _Slot) -> bool:
        """A code of the translator's own, such as a count that the source does not show."""
        return slot.code.type != MARKUP and not self._is_respelled
