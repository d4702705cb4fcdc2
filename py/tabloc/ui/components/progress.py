"""How much of a job is translated, and how much of it a person has confirmed."""

from typing import NamedTuple

import htpy as h

from tabloc.ui.components.layout import progress_bar
from tabloc.ui.core.words import percent


class Completion(NamedTuple):
    confirmed: int
    translated: int
    """With those that are confirmed."""
    total: int


def completion_words(completion: Completion) -> str:
    confirmed, translated, total = completion
    return f"{percent(translated, total)} translated, {percent(confirmed, total)} confirmed"


def completion_view(completion: Completion) -> h.Element:
    confirmed, translated, total = completion
    return h.span(".completion")[
        h.span(".completion-bar", aria_hidden="true")[
            progress_bar(translated, total, "Translated"),
            progress_bar(confirmed, total, "Confirmed"),
        ],
        h.span(".percent")[completion_words(completion)],
    ]
