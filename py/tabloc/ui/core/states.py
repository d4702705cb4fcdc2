"""The label and colour of each state of a text."""

from typing import NamedTuple

from tabloc.model.states import State


class StateStyle(NamedTuple):
    label: str
    tone: str
    meaning: str


STATE_STYLES = {
    State.MISSING: StateStyle("Missing", "outline", "No translation yet"),
    State.FAILED: StateStyle("Failed", "danger", "The provider gave no usable translation"),
    State.STALE: StateStyle(
        "Outdated", "warning", "Made for an older source; the next run replaces it"
    ),
    State.REVIEW: StateStyle("To review", "warning", "A person should look at it"),
    State.DRAFT: StateStyle("Draft", "warning", "Unfinished, and not exported as done"),
    State.PARTIAL: StateStyle(
        "Lacks forms", "warning", "The next run adds the missing plural forms"
    ),
    State.COPIED: StateStyle("Same as source", "warning", "The file held the source text here"),
    State.FIGURE: StateStyle(
        "To respell", "warning", "A figure or date that this language writes differently"
    ),
    State.PSEUDO: StateStyle("Pseudo", "", "Not a real translation"),
    State.MACHINE: StateStyle("Machine", "info", "Translated by the provider"),
    State.MEMORY: StateStyle("Memory", "info", "Filled from the translation memory"),
    State.HUMAN: StateStyle("Human", "accent", "Written by a person; no run replaces it"),
    State.CONFIRMED: StateStyle(
        "Confirmed", "success", "Confirmed by a person; no run replaces it"
    ),
    State.INHERITED: StateStyle("Inherited", "outline", "The app shows its base language's text"),
    State.SKIPPED: StateStyle("Excluded", "outline", "Never sent to a provider"),
    State.LOCKED: StateStyle("Locked", "outline", "Locked in the file; nothing here changes it"),
}


def only_texts(**wanted: str) -> dict[str, str]:
    """The arguments of `texts.set_filter` that also clear what they do not name."""
    return {"state": "", "finding": "", "query": "", "file": "", **wanted}
