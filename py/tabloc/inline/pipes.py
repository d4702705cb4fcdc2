"""Plurals between pipes, whose forms are picked by an explicit interval or else by position."""

import re
from collections.abc import Callable, Sequence

from tabloc.inline.kinds import POLYGLOT
from tabloc.inline.tags import balanced
from tabloc.inline.tokens import escaped, scan
from tabloc.lazy_patterns import lazy_pattern
from tabloc.model.runs import Choice, Runs, spelled

PIPES = "pipes"
"""The syntax of such a choice."""
OR = " or "
"""In the key of a position that stands for several numbers or categories."""
FOUR = "||||"
"""What parts the forms in Polyglot, which has no escape."""

_NUMBER = r"\s*+(?:[-+]?Inf|\*|-?[0-9.]++)\s*+"
_interval = lazy_pattern(
    rf"\s*+(\{{{_NUMBER}(?:,{_NUMBER})*+\}}|[\[\]]{_NUMBER},{_NUMBER}[\[\]])"
).match
_FORM = lazy_pattern(r"(?:[^|]|\|\|)++")
counted = re.compile(r"(?i)%count%|\{\{? ?(?:count|n|limit) ?\}|:count\b|%d").search


def is_interval(key: str) -> bool:
    return key.startswith(("{", "[", "]"))


def is_explicit(key: str) -> bool:
    """An interval, or MediaWiki's `12=`. Such a form takes no position."""
    return is_interval(key) or key.endswith("=")


def covers(key: str, number: int) -> bool:
    """Of an explicit key."""
    try:
        bounds = [float(b.replace("*", "inf")) for b in key.strip("{}[]=").split(",")]
    except ValueError:
        return False
    if key[0] not in "[]":
        return number in bounds or (bounds[1:] == [float("inf")] and number >= bounds[0])
    low, high = -bounds[0] if bounds[0] == float("inf") else bounds[0], bounds[1]
    is_above = number >= low if key[0] == "[" else number > low
    return is_above and (number <= high if key[-1] == "]" else number < high)


def without_intervals(text: str) -> str:
    if "|" not in text:
        return text
    forms = text.split("|")
    return "|".join(f[match.end() :] if (match := _interval(f)) else f for f in forms)


def position_keys(count: int) -> list[str]:
    """A string does not say which language it is in, so its forms are named by position alone."""
    names = ["one", "few", "many", "two", "zero"]
    return [*(names[i] if i < len(names) else f"form {i + 1}" for i in range(count - 1)), "other"]


def is_plural(text: str) -> bool:
    """Tells "One file|%count% files" and "car | cars" from "Settings | Tabloc"."""
    forms = _FORM.findall(text)
    if len(forms) < 2:
        return False
    if all(map(_interval, forms)) or counted(forms[-1]):
        return True
    first, last = (
        {word[:3] for word in re.findall(r"\w{3,}", form.lower())} for form in forms[-2:]
    )
    return len(forms) <= 6 and 2 * len(first & last) > max(len(first), len(last))


def choice_of(forms: Sequence[str], read: Callable[[str], Runs], *, intervals: bool = True) -> Runs:
    if len(forms) == 1:
        return read(forms[0])
    found = [_interval(form) if intervals else None for form in forms]
    keys = iter(position_keys(found.count(None)))
    variants = tuple(
        (match[1], read(form[match.end() :])) if match else (next(keys), read(form))
        for form, match in zip(forms, found, strict=True)
    )
    return (Choice("plural", "", variants, PIPES, "integer"),)


def plural_of(forms: Sequence[Runs]) -> Runs:
    """Of forms that are apart already, as a list's are."""
    variants = tuple(zip(position_keys(len(forms)), forms, strict=True))
    return (Choice("plural", "", variants, PIPES, "integer"),) if forms[1:] else forms[0]


def spell(runs: Runs, write: Callable[[Runs], str], separator: str = "|") -> str:
    choice = runs[0] if len(runs) == 1 else None
    if not isinstance(choice, Choice):
        return write(runs)
    return separator.join(key * is_interval(key) + write(form) for key, form in choice.variants)


def parse(text: str, flags: int) -> Runs:
    def read(form: str) -> Runs:
        return balanced(scan(form if flags & POLYGLOT else form.replace("||", "|"), flags))

    forms = text.split(FOUR) if flags & POLYGLOT else _FORM.findall(text)
    return choice_of(forms, read) if forms[1:] else read(text)


def render(runs: Runs, flags: int) -> str:
    separator, pipe = (FOUR, "|") if flags & POLYGLOT else ("|", "||")
    return spell(runs, lambda form: spelled(escaped(form, flags)).replace("|", pipe), separator)
