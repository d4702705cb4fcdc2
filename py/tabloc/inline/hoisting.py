"""Text around a choice moved into its variants, so that each is a whole sentence."""

from dataclasses import replace

from tabloc.inline.icu import NUMBER_SIGN
from tabloc.inline.identity import is_unnumbered
from tabloc.model.runs import Choice, Code, Runs, joined, spelled

_MAX_COPIED = 8000
"""Characters. A text that would be copied more than this stays where it is."""


def hoisted(runs: Runs) -> Runs:
    """One level. It is returned as it is unless it has exactly one choice that can take text."""
    places = [index for index, run in enumerate(runs) if isinstance(run, Choice)]
    if len(places) != 1 or len(runs) == 1:
        return runs
    before, choice, after = runs[: places[0]], runs[places[0]], runs[places[0] + 1 :]
    if not isinstance(choice, Choice) or choice.syntax not in ("icu", "fluent"):
        return runs
    for run in before + after:
        if isinstance(run, Code) and (run == NUMBER_SIGN or is_unnumbered(run)):
            return runs
    if len(spelled(before + after)) * _leaves(choice) > _MAX_COPIED:
        return runs
    variants = tuple((key, joined(before + branch + after)) for key, branch in choice.variants)
    return (replace(choice, variants=variants),)


def _leaves(choice: Choice) -> int:
    total = 0
    for _, branch in choice.variants:
        total += sum([_leaves(run) for run in branch if isinstance(run, Choice)]) or 1
    return total
