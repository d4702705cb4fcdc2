"""A word-by-word diff of two texts."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

import htpy as h

from tabloc.model.blocks import Block
from tabloc.model.runs import Code, Run, Runs, joined, spelled
from tabloc.ui.components.runs import RunViews, text_view

# Scripts that are written without spaces are compared by the character, with its marks.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
_MARKS = (
    "\u0e31\u0e34-\u0e3a\u0e47-\u0e4e\u0eb1\u0eb4-\u0ebc\u0ec8-\u0ecd\u102b-\u103e\u17b6-\u17d3"
)
_PUNCTUATION = r"!-/:-@\[-`{-~¡«»¿،؛؟।\u2010-\u2027\u3001-\u303f\uff01-\uff0f\uff1a-\uff1f"
_words = re.compile(rf"[^\s{_UNSPACED}{_PUNCTUATION}]+|\s+|.[{_MARKS}]*").findall
_MOST_WORDS = 2000
"""Comparing takes quadratic time, so a longer change is shown as one."""


def diff_view(old: Runs, new: Runs, locale: str, block: Block | None = None) -> h.Element:
    """`new`, with what it lost struck through and what it gained underlined."""
    shown: list[h.Node] = []
    old_views, new_views = RunViews(block), RunViews(block)
    for before, after in word_diff(old, new):
        lost, gained = old_views.of(before), new_views.of(after)
        if before == after:
            shown.append(gained)
        else:
            shown.append(h.del_[lost] if before else None)
            shown.append(h.ins[gained] if after else None)
    return text_view(locale, "diff")[shown]


def word_diff(old: Runs, new: Runs) -> list[tuple[Runs, Runs]]:
    """Stretches of each that add up to the texts. Where nothing changed, the two are equal."""
    before, after = _tokens(old), _tokens(new)
    start = _shared(before, after)
    end = _shared(before[start:][::-1], after[start:][::-1])
    lost, gained = before[start : len(before) - end], after[start : len(after) - end]
    pairs = [
        (before[:start], after[:start]),
        *_compared(lost, gained),
        (before[len(before) - end :], after[len(after) - end :]),
    ]
    return [(joined(a), joined(b)) for a, b in pairs if a or b]


def _compared(old: list[Run], new: list[Run]) -> list[tuple[list[Run], list[Run]]]:
    if max(len(old), len(new)) > _MOST_WORDS:
        return [(old, new)]
    matcher = SequenceMatcher(lambda word: word == " ", old, new, autojunk=False)
    return [(old[a:b], new[c:d]) for _, a, b, c, d in matcher.get_opcodes()]


def _shared(one: Sequence[Run], other: Sequence[Run]) -> int:
    differing = (index for index, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))


def _tokens(runs: Runs) -> list[Run]:
    tokens: list[Run] = []
    for run in runs:
        tokens += [run] if isinstance(run, Code) else _words(spelled((run,)))
    return tokens
