"""Symfony's plurals: forms between pipes, picked by an explicit interval or else by position."""

import re

from tabloc.inline.kinds import POLYGLOT
from tabloc.inline.tags import balanced
from tabloc.inline.tokens import escaped, scan
from tabloc.model.runs import Choice, Code, Runs

FOUR = "||||"
"""What parts the forms in Polyglot, which has no escape."""

_NUMBER = r"\s*+(?:[-+]?Inf|\*|-?[0-9.]++)\s*+"
_interval = re.compile(
    rf"\s*+(\{{{_NUMBER}(?:,{_NUMBER})*+\}}|[\[\]]{_NUMBER},{_NUMBER}[\[\]])"
).match
_FORM = re.compile(r"(?:[^|]|\|\|)++")
_counted = re.compile(r"(?i)%count%|\{\{? ?(?:count|n|limit) ?\}|:count\b|%d").search


def is_interval(key: str) -> bool:
    return key.startswith(("{", "[", "]"))


def position_keys(count: int) -> list[str]:
    """A string does not say which language it is in, so its forms are named by position alone."""
    names = ["one", "few", "many", "two", "zero"]
    return [*(names[i] if i < len(names) else f"form {i + 1}" for i in range(count - 1)), "other"]


def is_plural(text: str) -> bool:
    """Tells "One file|%count% files" and "car | cars" from "Settings | Tabloc"."""
    forms = _FORM.findall(text)
    if len(forms) < 2:
        return False
    if all(map(_interval, forms)) or _counted(forms[-1]):
        return True
    first, last = (
        {word[:3] for word in re.findall(r"\w{3,}", form.lower())} for form in forms[-2:]
    )
    return len(forms) <= 6 and 2 * len(first & last) > max(len(first), len(last))


def parse(text: str, flags: int) -> Runs:
    forms = text.split(FOUR) if flags & POLYGLOT else _FORM.findall(text)
    if len(forms) < 2:
        return _form(text, flags)
    intervals = [_interval(form) for form in forms]
    keys = iter(position_keys(intervals.count(None)))
    variants = tuple(
        (match[1], _form(form[match.end() :], flags)) if match else (next(keys), _form(form, flags))
        for form, match in zip(forms, intervals, strict=True)
    )
    return (Choice("plural", "", variants, "pipes", "integer"),)


def _form(text: str, flags: int) -> Runs:
    return balanced(scan(text if flags & POLYGLOT else text.replace("||", "|"), flags))


def render(runs: Runs, flags: int) -> str:
    separator, pipe = (FOUR, "|") if flags & POLYGLOT else ("|", "||")
    parts: list[str] = []
    for run in escaped(runs, flags):
        if isinstance(run, Choice):
            forms = (key * is_interval(key) + render(form, flags) for key, form in run.variants)
            parts.append(separator.join(forms))
        else:
            parts.append((run.data if isinstance(run, Code) else run).replace("|", pipe))
    return "".join(parts)
