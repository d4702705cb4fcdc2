"""Checks of placeholders, tags and plural forms, including the validator's problems."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import filterfalse, islice

from tabloc.checks.base import Finding, Flaw, Severity, Translation
from tabloc.inline.forms import is_never_shown
from tabloc.inline.liberties import Weighed, breakages, ruling_on
from tabloc.inline.tags import balanced
from tabloc.inline.validate import Problem
from tabloc.model.runs import MARKUP, Choice, Code, Runs, spelled, walk

_CHECK_OF_KIND = {"placeholder": "placeholders", "plural": "plurals"}
_MOST_PROBLEMS_NAMED = 3
_UNCLOSED = re.compile(r"[%$]?\{+ ?\$?[A-Za-z_]\w*+(?![^{}]*\})")


def broken_codes(text: Translation) -> dict[str, Finding]:
    found = breakages(text.block, text.target, text.language.locale, text.supplied)
    if not found:
        return {}
    messages: dict[str, list[str]] = {}
    for problem in found:
        check = _CHECK_OF_KIND.get(problem.kind, problem.kind)
        messages.setdefault(check, []).append(problem.message)
    fix = _with_source_codes(text)
    return {
        check: Finding(check, Severity.ERROR, " ".join(each[:_MOST_PROBLEMS_NAMED]), fix)
        for check, each in messages.items()
    }


def _is_about_forms(problem: Problem) -> bool:
    is_narrow = bool(problem.forms) and problem.forms[-1][1] in ("one", "zero")
    return problem.kind == "plural" or (problem.kind == "placeholder" and is_narrow)


def _ruling(text: Translation) -> Weighed:
    return ruling_on(text.block, text.target, text.language.locale, text.supplied)


def _flaw(found: Iterable[Problem], remark: str = "") -> Flaw | None:
    messages = [problem.message for problem in islice(found, _MOST_PROBLEMS_NAMED)]
    return Flaw(" ".join(messages) + remark) if messages else None


def changed_markup(text: Translation) -> Flaw | None:
    source, target = text.block.source, text.target
    if len(source) == 1 == len(target) and type(target[0]) is type(source[0]) is str:
        return None
    return _flaw(filterfalse(_is_about_forms, _ruling(text).liberties))


def missing_spare_forms(text: Translation) -> Flaw | None:
    if Choice not in map(type, text.block.source + text.target):
        return None
    return _flaw(filter(_is_about_forms, _ruling(text).liberties))


def outdated(text: Translation) -> Flaw | None:
    if all(type(run) is str or run in text.target for run in text.block.source):
        return None
    remark = " Another language lacks it too, so this may translate an older source."
    return _flaw(_ruling(text).outdated, remark)


def _codes(runs: Runs) -> list[Code]:
    return [run for run in runs if isinstance(run, Code)]


def _with_source_codes(text: Translation) -> Runs | None:
    """Puts back a code that was translated or mistyped. With two, which is which is a guess."""
    source, target = text.block.source, text.target
    wanted, have = ({code.data: code for code in _codes(runs)} for runs in (source, target))
    lost = [code for data, code in wanted.items() if data not in have]
    invented = [data for data in have if data not in wanted]
    is_pair = [code.role for code in lost] == ["open", "close"]
    if len(lost) != len(invented) or not (len(lost) == 1 or is_pair):
        return None
    swaps = wanted | dict(zip(invented, lost, strict=True))
    fixed = balanced([swaps[run.data] if isinstance(run, Code) else run for run in target])
    return None if breakages(text.block, fixed, text.language.locale) else fixed


def unclosed_placeholder(text: Translation) -> Flaw | None:
    """To the validator, `%{name` is only words, which is all that the source may have there."""
    for run in text.target:
        if isinstance(run, str) and "{" in run and (match := _UNCLOSED.search(run)):
            written, source = spelled(text.target), spelled(text.block.source)
            if written.count("{") - written.count("}") > source.count("{") - source.count("}"):
                return Flaw(f"The placeholder {match[0]} is never closed.")
    return None


def empty_branch(text: Translation) -> Flaw | None:
    """Within a sentence. An ending that is joined to its word may well be empty."""
    target = text.target
    for index, run in enumerate(target):
        if not isinstance(run, Choice):
            continue
        empty = [key for key, variant in run.variants if not variant]
        empty = [key for key in empty if not is_never_shown(run, key, text.language.locale)]
        if not 0 < len(empty) < len(run.variants):
            continue
        before, after = spelled(target[index - 1 : index]), spelled(target[index + 1 : index + 2])
        if before[-1:].isalpha() or after[:1].isalpha():
            continue
        own = [c for c in walk(text.block.source) if isinstance(c, Choice)]
        if own and all(variant for choice in own for _, variant in choice.variants):
            return Flaw(f'The "{empty[0]}" branch has no text.')
    return None


def may_override(check: str, source: Runs, target: Runs) -> bool:
    """Whether a person may override an error: not if the message or file would be malformed."""
    if check in ("syntax", "empty"):
        return False
    if check != "tags":
        return True
    wanted, have = (
        [code for code in _codes(tuple(walk(runs))) if code.type == MARKUP]
        for runs in (source, target)
    )
    if not set(have) <= set(wanted):
        return False
    roles = Counter(code.role for code in have)
    return roles["open"] == roles["close"] and balanced(have) == tuple(have)
