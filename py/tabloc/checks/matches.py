"""The check for a translation that departs from an imported memory's 100% match."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from tabloc.checks.base import Finding, Severity
from tabloc.memory.shapes import sentences_of, trimmed
from tabloc.model.blocks import Block
from tabloc.model.runs import Runs, plain_text
from tabloc.store.grid import NOT_PROSE

UNLIKE_MEMORY = "unlike-memory"

ExactMatches: TypeAlias = Callable[[Runs, str, str], Sequence[tuple[str, Runs]]]
"""From a source and two locales to translations, each with the name of its memory."""

_QUOTED = 120


def _words(runs: Runs) -> str:
    return " ".join(plain_text(runs).split())


def departures(
    block: Block, target: Runs, locales: tuple[str, str], matches_of: ExactMatches
) -> list[Finding]:
    """A sentence's match may stand anywhere in its paragraph, so no alignment is needed."""
    words = _words(target)
    if whole := matches_of(block.source, *locales):
        missed = [] if any(_words(runs) == words for _, runs in whole) else [whole[0]]
    else:
        sentences = () if block.kind in NOT_PROSE else sentences_of(block.source)
        each = (matches_of(trimmed(sentence), *locales) for sentence in sentences)
        missed = [some[0] for some in each if some and all(_words(r) not in words for _, r in some)]
    if not missed:
        return []
    name, said = missed[0][0], _words(missed[0][1])
    quoted = said if len(said) <= _QUOTED else f"{said[:_QUOTED]}…"
    more = f" So do {len(missed) - 1} more." if len(missed) > 2 else " So does one more."
    message = f"{'It' if whole else 'A sentence'} differs from a 100% match in {name}: “{quoted}”"
    return [Finding(UNLIKE_MEMORY, Severity.WARNING, message + more * (len(missed) > 1))]
