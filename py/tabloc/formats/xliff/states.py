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


class XliffState(IntEnum):
    UNTOUCHED = auto()
    """Any text is a draft, unless it is only a copy of the source."""
    DRAFT = auto()
    MACHINE = auto()
    DONE = auto()


def state_for(output: Output) -> XliffState:
    return (
        XliffState.MACHINE
        if output.machine
        else XliffState.DRAFT
        if output.draft
        else XliffState.DONE
    )


def is_trados(status: Element | None) -> bool:
    return status is not None and status.name == "seg"


def state_of(status: Element | None) -> XliffState:
    if status is None or not (attributes := status.attributes):
        return XliffState.DONE
    if is_trados(status):
        level = attributes.get("conf", "Unspecified")
        if level == "Draft" and attributes.get("origin") in ("mt", "nmt"):
            return (
                XliffState.MACHINE
                if attributes.get("origin-system") == "Tabloc"
                else XliffState.DRAFT
            )
        if level == "Draft" or level.startswith("Rejected"):
            return XliffState.DRAFT
        return XliffState.UNTOUCHED if level == "Unspecified" else XliffState.DONE
    state = attributes.get("state", "")
    if state == _REVIEW and attributes.get("state-qualifier") == _QUALIFIER:
        return XliffState.MACHINE
    if state == "translated" and attributes.get("subState") == _SUB_STATE:
        return XliffState.MACHINE
    if state in _UNTOUCHED:
        return XliffState.UNTOUCHED
    return XliffState.DRAFT if state.startswith("needs-") else XliffState.DONE


def state_attributes(status: Element | None, state: XliffState) -> Mapping[str, str | None]:
    """What to set on `status`, or on a new 1.2 target. No needless state is added."""
    if status is None:
        return _attributes("target", False, state)
    return _attributes(status.name, "state" in status.attributes, state)


@cache
def _attributes(holder: str, had_state: bool, state: XliffState) -> Mapping[str, str | None]:
    machine = state is XliffState.MACHINE
    if holder == "seg":
        level = {XliffState.UNTOUCHED: None, XliffState.DONE: "Translated"}.get(state, "Draft")
        return {
            "conf": level,
            "origin": "mt" if machine else "interactive" if level else "not-translated",
            "origin-system": "Tabloc" if machine else None,
            **dict.fromkeys(("percent", "text-match", "struct-match")),
        }
    done = "translated" if had_state else None
    if holder == "segment":
        initial = "initial" if had_state or state is XliffState.DRAFT else None
        return {
            "state": "translated" if machine else done if state is XliffState.DONE else initial,
            "subState": _SUB_STATE if machine else None,
        }
    return {
        "state": {XliffState.DONE: done, XliffState.UNTOUCHED: "needs-translation"}.get(
            state, _REVIEW
        ),
        "state-qualifier": _QUALIFIER if machine else None,
    }
