"""How each dialect says that a target is a draft, a machine's, or confirmed.

A machine's mark is one that a reviewer's tool takes off when the text is approved.
"""

import re
from collections.abc import Collection, Mapping
from functools import cache, lru_cache

from tabloc.formats.base import Output
from tabloc.formats.xliff import memoq, phrase, trados
from tabloc.formats.xliff.dialect import XliffState
from tabloc.formats.xliff.trados import is_trados
from tabloc.formats.xliff.units import MARK_STATE, SIGNED, is_handed_off
from tabloc.formats.xml import Element

_QUALIFIER = "mt-suggestion"
_SUB_STATE = "tabloc:machine"
_ANEW = ("leveraged-mt", "tabloc:machine-anew")
"""In place of those two, for what a machine makes in the project that was handed the file."""
_REVIEW = "needs-review-translation"
_UNTOUCHED = ("new", "needs-translation", "initial", "x-needs-translation")
MARK_QUALIFIER = "tabloc:state-qualifier"
_NAMES = {
    "target": ("state", "state-qualifier"),
    "segment": ("state", "subState"),
    "mrk": (MARK_STATE, MARK_QUALIFIER),
}
_ORIGINS = ("fuzzy-match", "tm-suggestion")
_names_machine = re.compile(r"(?i)(?:^|[ :_-])(?:n?mt|machine)(?:$|[ _-]|translat)").search
_names_doubt = re.compile(
    r"(?i)fuzzy|draft|needs-?review|unreviewed|rejected|tm-suggestion|pre-?translated"
).search
_names_review = re.compile(r"(?i)post-?edit|(?<!un)(?:reviewed|approved|confirmed)").search


def state_for(output: Output) -> XliffState:
    if output.machine:
        return XliffState.MACHINE
    if output.draft:
        return XliffState.DRAFT
    if output.from_memory:
        return XliffState.SUGGESTED
    if output.copied:
        return XliffState.COPIED
    return XliffState.CONFIRMED if output.confirmed else XliffState.DONE


def state_of(status: Element | None) -> XliffState:
    if status is None:
        return XliffState.DONE
    attributes = status.attributes
    if is_trados(status):
        found = trados.stated(status)
        # What is confirmed in a hand-off is told by its own marks.
        return min(found, XliffState.DONE) if _is_in_hand_off(status) else found
    state, unit = stated(status), _unit_of(status)
    in_memoq = memoq.stated(unit)
    if in_memoq is XliffState.CONFIRMED and not _is_in_hand_off(status):
        return in_memoq
    detail = attributes.get(_NAMES[status.name][1], "")
    is_approved = state in SIGNED or unit.get("approved") == "yes"
    is_ours = (state, detail) in ((_REVIEW, _QUALIFIER), ("translated", _SUB_STATE))
    is_ours |= detail in _ANEW and _is_in_hand_off(status)
    if is_ours and not is_approved:
        return XliffState.MACHINE
    if state in _UNTOUCHED:
        return XliffState.UNTOUCHED
    if state.startswith("needs-") and not is_ours:
        return XliffState.DRAFT
    if is_approved:
        return XliffState.CONFIRMED if _is_in_hand_off(status) else XliffState.DONE
    if in_memoq and in_memoq is not XliffState.CONFIRMED:
        return in_memoq
    if unit.get(memoq.STATUS) == "NotStarted" and not _is_in_hand_off(status):
        source = status.parent and status.parent.find("source")
        is_copy = source is not None and source.inner == status.inner
        return XliffState.UNTOUCHED if is_copy else XliffState.SUGGESTED
    if phrase.is_unconfirmed(unit):
        return XliffState.SUGGESTED
    return _by_name(state, detail) if state or detail else XliffState.DONE


@lru_cache(maxsize=256)
def _by_name(state: str, detail: str) -> XliffState:
    """Tools coin states of their own, such as `x-machine-translated`."""
    if _names_review(f"{state} {detail}"):
        return XliffState.DONE
    # A translator who confirms a match leaves the mark of where it came from.
    if state == "translated" and detail in _ORIGINS:
        return XliffState.DONE
    if _names_machine(f"{state} {detail}"):
        return XliffState.MACHINE
    return XliffState.SUGGESTED if _names_doubt(f"{state} {detail}") else XliffState.DONE


def stated(status: Element) -> str:
    return status.attributes.get(_NAMES[status.name][0], "")


def _unit_of(status: Element) -> Mapping[str, str]:
    element = status
    while element.parent and element.name not in ("trans-unit", "unit"):
        element = element.parent
    return element.attributes


def _is_memoqs(status: Element) -> bool:
    return memoq.STATUS in _unit_of(status)


def is_unreviewed(status: Element | None, state: XliffState) -> bool:
    """Whether the mark can be trusted: a hand edit of a program's file leaves `mt-suggestion`."""
    if status is None or state is not XliffState.MACHINE:
        return state is XliffState.SUGGESTED
    return is_trados(status) or _is_memoqs(status) or _is_in_hand_off(status)


def unit_attributes(unit: Element, states: Collection[XliffState]) -> dict[str, str | None]:
    """What a `<trans-unit>` must say once its targets are in these states."""
    least = min(states, default=XliffState.UNTOUCHED)
    is_done = least >= XliffState.COPIED
    values: dict[str, str | None] = {}
    if approved := unit.attributes.get("approved"):
        values["approved"] = approved if is_done else "no"
        if is_handed_off(unit.attributes.get("id", "")):
            values["approved"] = "yes" if least is XliffState.CONFIRMED else "no"
    values |= memoq.unit_attributes(unit.attributes, least)
    return values | phrase.unit_attributes(unit.attributes, is_done)


def state_attributes(status: Element | None, state: XliffState) -> Mapping[str, str | None]:
    """What to set on `status`, or on a new 1.2 target. No needless state is added."""
    if status is None:
        return _attributes("target", False, state)
    values = _attributes(status.name, "state" in status.attributes, state)
    if state is XliffState.MACHINE and status.name in _NAMES and _is_in_hand_off(status):
        name = _NAMES[status.name][1]
        return {**values, name: _ANEW[values[name] == _SUB_STATE]}
    return values


def is_marked_anew(status: Element | None) -> bool:
    """Whether it has a mark that no hand-off goes out with, and so was not just left alone."""
    if status is None or status.name not in _NAMES:
        return False
    return stated(status) == "final" or status.attributes.get(_NAMES[status.name][1]) in _ANEW


def _is_in_hand_off(status: Element) -> bool:
    return bool(is_handed_off(_unit_of(status).get("id", "")))


@cache
def _attributes(holder: str, had_state: bool, state: XliffState) -> Mapping[str, str | None]:
    machine = state is XliffState.MACHINE
    if state is XliffState.COPIED:
        return _attributes(holder, had_state, XliffState.DONE)
    if state is XliffState.CONFIRMED:
        # A hand-off goes out signed off, so this also tells that an edit was confirmed.
        return {**_attributes(holder, True, XliffState.DONE), _NAMES[holder][0]: "final"}
    done = "translated" if had_state or holder == "mrk" else None
    if holder == "segment":
        initial = "initial" if had_state or state is XliffState.DRAFT else None
        return {
            "state": "translated" if machine else done if state is XliffState.DONE else initial,
            "subState": _SUB_STATE if machine else None,
        }
    name, qualifier = _NAMES[holder]
    return {
        name: {XliffState.DONE: done, XliffState.UNTOUCHED: "needs-translation"}.get(
            state, _REVIEW
        ),
        qualifier: _QUALIFIER if machine else None,
    }
