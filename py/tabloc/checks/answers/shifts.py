"""Finds answers that belong to a neighbour in their batch."""

import re
from collections.abc import Mapping, Sequence
from math import log
from statistics import median
from typing import NamedTuple

from tabloc.checks.answers.words import WORDS, bare
from tabloc.formats.subtitles.scripts import width

_NUMBERS = re.compile(r"[0-9]+").findall
_ENDINGS = {sign: signs[0] for signs in (".。।۔։።!！", "?？؟", ":：") for sign in signs}
_CONVINCING = 11.0
_CLEARLY_ITS_OWN = -2.0


class _Shape(NamedTuple):
    """What a translation tends to keep. Codes count among the numbers."""

    size: float
    ending: str
    numbers: frozenset[str]
    words: frozenset[str]


def _shape(text: str) -> _Shape:
    numbers, words = frozenset(_NUMBERS(text)), frozenset(WORDS(bare(text[:400])))
    size = log(len(text) * width(text[:40]) / max(len(text[:40]), 1) + 6)
    return _Shape(size, _ENDINGS.get(text[-1:], ""), numbers, words)


def _misfit(source: _Shape, answer: _Shape, growth: float) -> float:
    kept = len(source.words & answer.words)
    return (
        min(8 * (answer.size - source.size - growth) ** 2, 3.5)
        + 2 * (source.ending != answer.ending)
        + 3 * (not source.numbers <= answer.numbers)
        - (4 * kept / len(source.words) if kept else 0)
    )


def shifted(sources: Sequence[str], answers: Mapping[int, str]) -> set[int]:
    """The stretch of answers that fit the next or the previous source far better than their own."""
    if len(answers) < 3:
        return set()
    asked = [_shape(text) for text in sources]
    given = {index: _shape(answers[index]) for index in range(len(asked)) if index in answers}
    growth = median(s.size for s in given.values()) - median(s.size for s in asked)
    own = {index: _misfit(asked[index], shape, growth) for index, shape in given.items()}
    found: set[int] = set()
    for step in (1, -1):
        gains = [
            own[index] - _misfit(asked[(index + step) % len(asked)], given[index], growth)
            if index in given
            else 0.0
            for index in range(len(asked))
        ]
        found.update(_stretch(gains))
    return found & given.keys()


def _stretch(gains: list[float]) -> range:
    best, first, last, total, start = 0.0, 0, 0, 0.0, 0
    for index, gain in enumerate(gains):
        if total <= 0:
            total, start = 0.0, index
        total += min(gain, 5.0)
        if total > best:
            best, first, last = total, start, index + 1
    if best < _CONVINCING:
        return range(0)
    # Where it begins and ends is less sure than that it happened.
    while first and gains[first - 1] > _CLEARLY_ITS_OWN:
        first -= 1
    while last < len(gains) and gains[last] > _CLEARLY_ITS_OWN:
        last += 1
    return range(first, last)
