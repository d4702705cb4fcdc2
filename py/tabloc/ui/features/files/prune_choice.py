"""The choice to remove the texts that the source no longer has, with what would go."""

from collections.abc import Sequence
from typing import Any

import htpy as h

from tabloc.tracking.pruning import Prunable
from tabloc.ui.components import checkbox, listed
from tabloc.ui.core.words import counted

_MOST_LISTED = 1000
_LONGEST_TEXT = 200


def prune_count(texts: Sequence[Prunable]) -> str:
    people = sum(text.by_person for text in texts)
    whose = f"{people:,} by people" if people else "none by people"
    return f"{counted(len(texts), 'text')} that the source no longer has ({whose})"


def prune_choice(texts: Sequence[Prunable], *, checked: bool, **attributes: Any) -> h.Node:
    if not (texts or checked):
        return None
    people, others = ([t for t in texts if t.by_person is wanted] for wanted in (True, False))
    return h.div(".prune-choice")[
        checkbox("prune", f"Also remove {prune_count(texts)}", checked=checked, **attributes),
        _group("By people", people, is_open=checked),
        _group("By a machine, or kept under another key", others, is_open=False),
    ]


def _group(title: str, texts: Sequence[Prunable], *, is_open: bool) -> h.Node:
    items: list[h.Node] = [
        [h.bdi[text.text[:_LONGEST_TEXT]], " ", h.span(".hint")[f"{text.key} in {text.path}"]]
        for text in texts
    ]
    summary = h.summary[f"{title}: {len(texts):,}"]
    return bool(texts) and h.details(open=is_open)[summary, listed(items, _MOST_LISTED)]
