"""Runs the checks on one translation."""

from collections.abc import Callable, Iterable, Sequence

from tabloc.checks.base import CODES, Check, Finding, Flaw, Form, Severity, Translation
from tabloc.checks.codes import broken_codes
from tabloc.checks.forms import forms_of, with_codes, with_forms
from tabloc.checks.registry import CHECKS
from tabloc.inline.prose import is_prose
from tabloc.model.runs import Runs


def findings_of(text: Translation, checks: Iterable[Check] | None = None) -> list[Finding]:
    """What the validator finds, and then `checks`: by default, all of them."""
    found = broken_codes(text)
    if "empty" in found:
        return [found["empty"]]
    if not text.target:
        return list(found.values())
    checks = CHECKS.values() if checks is None else checks
    if not is_prose(text.block.source):
        checks = [check for check in checks if not check.needs_words]
    forms: list[tuple[Form, Runs, str]] | None = None
    for check in checks:
        if found and not found.keys().isdisjoint(check.unless):
            continue
        if find := check.on_form:
            if forms is None:
                # A copy of the source has the source's flaws, which are not the translator's.
                forms = [] if text.target == text.block.source else forms_of(text)
            for form, _, _ in forms:
                if find(form):
                    found[check.id] = _of_forms(check, find, text.target, forms)
                    break
        elif check.on_text and (flaw := check.on_text(text)):
            found[check.id] = Finding(check.id, check.severity, flaw.message)
    return list(found.values())


def _of_forms(
    check: Check,
    find: Callable[[Form], Flaw | None],
    target: Runs,
    forms: Sequence[tuple[Form, Runs, str]],
) -> Finding:
    """Names the first form that is flawed, and fixes them all."""
    message = ""
    fixed: dict[Runs, Runs] = {}
    for form, runs, label in forms:
        if flaw := find(form):
            message = message or (f'In the "{label}" form: ' if label else "") + flaw.message
            if flaw.fixed and flaw.fixed.strip(CODES + " \n"):
                fixed[runs] = with_codes(flaw.fixed, runs)
    fix = with_forms(target, fixed)
    return Finding(check.id, check.severity, message, None if fix == target else fix)


def error_checks() -> list[Check]:
    """The checks that an export runs, beside the validator."""
    return [
        check
        for check in CHECKS.values()
        if check.severity is Severity.ERROR and (check.on_text or check.on_form)
    ]
