"""Text around a choice moved into its variants, so that each is a whole sentence."""

import re
from dataclasses import replace

from tabloc.inline.icu import NUMBER_SIGN
from tabloc.inline.identity import is_unnumbered
from tabloc.inline.tags import balanced
from tabloc.model.runs import Choice, Code, Run, Runs, joined, plain_text, spelled

_MAX_COPIED = 8000
"""Characters. A text that would be copied more than this stays where it is."""


def hoisted(runs: Runs) -> Runs:
    """One level. It is returned as it is unless it has exactly one choice that can take text."""
    places = [index for index, run in enumerate(runs) if isinstance(run, Choice)]
    if len(places) != 1 or len(runs) == 1:
        return runs
    before, choice, after = runs[: places[0]], runs[places[0]], runs[places[0] + 1 :]
    if not isinstance(choice, Choice) or choice.syntax not in ("icu", "fluent", "wiki"):
        return runs
    if choice.syntax == "wiki" and "|" in plain_text(before + after):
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


def lowered(runs: Runs) -> Runs:
    """The inverse, by whole words: what all the variants start and end with stands outside them."""
    choice = runs[0] if len(runs) == 1 else None
    if not isinstance(choice, Choice):
        return runs
    forms = [_words(form) for _, form in choice.variants]
    if all(form == forms[0] for form in forms) and choice.kind == "select":
        return (replace(choice, variants=(("other", choice.variants[0][1]),)),)
    start = _shared(forms)
    end = _shared([form[start:][::-1] for form in forms])
    inner = [joined(form[start : len(form) - end]) for form in forms]
    if any(balanced(form) != form for form in inner):
        return runs
    variants = tuple((key, form) for (key, _), form in zip(choice.variants, inner, strict=True))
    first = forms[0]
    return joined([*first[:start], replace(choice, variants=variants), *first[len(first) - end :]])


def _words(runs: Runs) -> list[Run]:
    pieces = (
        re.findall(r"\s+|[.,:;!?]|[^\s.,:;!?]+", r) if isinstance(r, str) else [r] for r in runs
    )
    return [piece for some in pieces for piece in some]


def _shared(forms: list[list[Run]]) -> int:
    """Leaves each form a word, and none a space at its edge, which MediaWiki would drop."""
    count = 0
    while all(len(form) > count + 1 and form[count] == forms[0][count] for form in forms):
        count += 1
    while count and any(str(form[count]).isspace() for form in forms):
        count -= 1
    return count
