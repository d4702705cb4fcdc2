"""Named arguments that a person may do without, as in "Rate the app" for `Rate {app}`."""

import re
from collections.abc import Iterable
from itertools import pairwise

from tabloc.inline.identity import ARGUMENT, all_identified, selector_identity
from tabloc.inline.syntax import Syntax
from tabloc.lazy_patterns import lazy_pattern
from tabloc.model.runs import Choice, Code, Runs, walk

_FIGURES = """
 n num number count total sum amount value price cost balance percent percentage progress size
 width height length limit max maximum min minimum quantity index position page pages step current
 code pin version date time duration second seconds minute minutes hour hours day days week weeks
 month months year years start end from to url link password token
"""
_NEEDED = frozenset(_FIGURES.split())
"""Words in the name of a figure or an address, which no wording can stand in for."""
_is_plainly_named = lazy_pattern(r"[%$:]?\{* ?\$?([A-Za-z][A-Za-z_]+\d?) ?\}*[%$]?").fullmatch
_announces = lazy_pattern(r"(?::|\b(?:be|is|are))\s*$").search
_is_unit = lazy_pattern(r" ?%|\w| (?![hw]as )\w{2,}s\b").match
_words = lazy_pattern(r"[A-Z]?[a-z]+|[A-Z]+").findall
_TRACES = (
    r"[{}%$｛｝％٪]|(?<!\w):\s?[^\W\d]",
    r"(?m)^[\s.,:、，'’-]|[\s:：]$|  |\s[.,)?!؟،]|[-:(][.,)]|(?<!\w)-\w|\w-\s",
    r"""["'«„“‘「(（]\s*["'»“”’」)）]""",
)
"""What a mistyped placeholder prints, and the gap that a deleted one leaves in a sentence."""


def done_without(source: Runs, target: Runs, rules: Syntax) -> list[Code]:
    """The source's codes that are merely left out, where the library is known not to mind."""
    if not rules.ignores_unused_names:
        return []
    known, shown = all_identified(source), all_identified(target)
    if shown.keys() - known.keys() or _shows_more(_TRACES, source, target):
        return []
    counts = {selector_identity(run) for run in walk(source) if isinstance(run, Choice)}
    return [
        code
        for identity, code in known.items()
        if identity[0] == ARGUMENT and identity not in shown and identity not in counts
        if (named := _is_plainly_named(code.data)) and code.type != "printf"
        if _NEEDED.isdisjoint(word.lower() for word in _words(named[1]))
        if not (
            _is_the_point(code, source) or _shows_more((rf"(?i)\b{named[1]}\b",), source, target)
        )
    ]


def _shows_more(patterns: Iterable[str], source: Runs, target: Runs) -> bool:
    ours, theirs = map(_shape, (source, target))
    return any(len(re.findall(p, theirs)) > len(re.findall(p, ours)) for p in patterns)


def _shape(runs: Runs) -> str:
    """Each form on a line, with `_` for each value."""
    return "".join(
        "\n".join(_shape(form) for _, form in run.variants)
        if isinstance(run, Choice)
        else run
        if isinstance(run, str)
        else "_" * (run.role == "placeholder")
        for run in runs
    )


def _is_the_point(code: Code, source: Runs) -> bool:
    """Whatever its name: `Failed: {why}` announces it, and `{left} files` or `{used}%` counts."""
    return any(
        (after == code and isinstance(before, str) and _announces(before))
        or (before == code and isinstance(after, str) and _is_unit(after))
        for before, after in pairwise(walk(source))
    )
