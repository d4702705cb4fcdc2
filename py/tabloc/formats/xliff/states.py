"""How each dialect says that a target is a draft, or a machine's.

A machine's mark is one that a reviewer's tool takes off when the text is approved.
"""

from collections.abc import Mapping
from enum import IntEnum, auto
from functools import cache

from tabloc.formats.base import Output
from tabloc.formats.xml import Element

_QUALIFIER = "mt-suggestion"
_SUB_STATE = "tabloc:machine"
_REVIEW = "needs-review-translation"
_UNTOUCHED = ("new", "needs-translation", "initial", "x-needs-translation")


class State(IntEnum):
    UNTOUCHED = auto()
    """Any text is a draft, unless it is only a copy of the source."""
    DRAFT = auto()
    MACHINE = auto()
    DONE = auto()


def state_for(output: Output) -> State:
    return State.MACHINE if output.machine else State.DRAFT if output.draft else State.DONE


def is_trados(status: Element | None) -> bool:
    return status is not None and status.name == "seg"


def state_of(status: Element | None) -> State:
    if status is None or not (attributes := status.attributes):
        return State.DONE
    if is_trados(status):
        level = attributes.get("conf", "Unspecified")
        if level == "Draft" and attributes.get("origin") in ("mt", "nmt"):
            return State.MACHINE if attributes.get("origin-system") == "Tabloc" else State.DRAFT
        if level == "Draft" or level.startswith("Rejected"):
            return State.DRAFT
        return State.UNTOUCHED if level == "Unspecified" else State.DONE
    state = attributes.get("state", "")
    if state == _REVIEW and attributes.get("state-qualifier") == _QUALIFIER:
        return State.MACHINE
    if state == "translated" and attributes.get("subState") == _SUB_STATE:
        return State.MACHINE
    if state in _UNTOUCHED:
        return State.UNTOUCHED
    return State.DRAFT if state.startswith("needs-") else State.DONE


def state_attributes(status: Element | None, state: State) -> Mapping[str, str | None]:
    """What to set on `status`, or on a new 1.2 target. No needless state is added."""
    if status is None:
        return _attributes("target", False, state)
    return _attributes(status.name, "state" in status.attributes, state)


@cache
def _attributes(holder: str, had_state: bool, state: State) -> Mapping[str, str | None]:
    machine = state is State.MACHINE
    if holder == "seg":
        level = {State.UNTOUCHED: None, State.DONE: "Translated"}.get(state, "Draft")
        return {
            "conf": level,
            "origin": "mt" if machine else "interactive" if level else "not-translated",
            "origin-system": "Tabloc" if machine else None,
            **dict.fromkeys(("percent", "text-match", "struct-match")),
        }
    done = "translated" if had_state else None
    if holder == "segment":
        initial = "initial" if had_state or state is State.DRAFT else None
        return {
            "state": "translated" if machine else done if state is State.DONE else initial,
            "subState": _SUB_STATE if machine else None,
        }
    return {
        "state": {State.DONE: done, State.UNTOUCHED: "needs-translation"}.get(state, _REVIEW),
        "state-qualifier": _QUALIFIER if machine else None,
    }
