"""A block as a file's own plural entries."""

from tabloc.inline.plurals import variant
from tabloc.model.runs import Choice, Runs


def own_plural(runs: Runs) -> Choice | None:
    if len(runs) == 1 and isinstance(runs[0], Choice) and not runs[0].syntax:
        return runs[0]
    return None


def form(runs: Runs, category: str = "other") -> Runs:
    """The text for one category, whether or not `runs` are plural."""
    choice = own_plural(runs)
    return variant(choice, category) if choice else runs
