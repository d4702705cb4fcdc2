"""Wraps a plug-in's `Check`, so that its failure becomes a finding."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from tabloc.checks.base import Check, Flaw
from tabloc.plugins.faults import error_text

_T = TypeVar("_T")


def as_check(name: str, check: Check, version: str) -> Check:
    if not (check.on_text or check.on_form):
        raise ValueError("a check needs on_text or on_form")
    on_text, on_form = _guarded(check.on_text), _guarded(check.on_form)
    return replace(check, id=name, on_text=on_text, on_form=on_form, version=version)


def _guarded(find: Callable[[_T], Flaw | None] | None) -> Callable[[_T], Flaw | None] | None:
    if find is None:
        return None

    def guarded(subject: _T) -> Flaw | None:
        try:
            flaw = find(subject)
            return Flaw(str(flaw.message), flaw.fixed) if flaw else None
        except Exception as error:
            return Flaw(f"This check failed ({error_text(error)}).")

    return guarded
