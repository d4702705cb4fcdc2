"""How each state of a text is named and coloured."""

from typing import NamedTuple

from tabloc.store.grid import State


class Look(NamedTuple):
    label: str
    tone: str
    meaning: str


LOOKS = {
    State.MISSING: Look("Missing", "outline", "No translation yet"),
    State.FAILED: Look("Failed", "danger", "The provider gave no usable translation"),
    State.STALE: Look("Stale", "warning", "Made for an older source; the next run replaces it"),
    State.REVIEW: Look("To review", "warning", "A person should look at it"),
    State.DRAFT: Look("Draft", "warning", "Unfinished, and not exported as done"),
    State.COPIED: Look("Same as source", "warning", "The file held the source text here"),
    State.PSEUDO: Look("Pseudo", "", "Not a real translation"),
    State.MACHINE: Look("Machine", "info", "Translated by the provider"),
    State.MEMORY: Look("Memory", "info", "Filled from the translation memory"),
    State.HUMAN: Look("Human", "accent", "Written by a person; no run replaces it"),
    State.CONFIRMED: Look("Confirmed", "success", "Confirmed by a person; no run replaces it"),
    State.SKIPPED: Look("Excluded", "outline", "Never sent to a provider"),
}


def only_texts(**wanted: str) -> dict[str, str]:
    """The arguments of `texts.set_filter` that also clear what they do not name."""
    return {"state": "", "finding": "", "query": "", "file": "", **wanted}
