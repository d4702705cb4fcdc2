"""Finds any of many phrases in a text, in time that depends on the text alone."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import Generic, TypeVar

from tabloc.lazy_patterns import lazy_pattern

T = TypeVar("T")

# Thai, Lao, Tibetan, Burmese, Khmer, kana and Han show no word boundaries, and Korean joins its
# particles to the word. Each of their characters counts as a word.
UNSPACED = (
    r"\u0e00-\u109f\u1780-\u17ff\u3005-\u3007\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff"
    r"\uff66-\uff9f\U00020000-\U0003ffff"
)
# `\w` leaves out combining marks, which would put a boundary inside most Indic words.
_MARKS = (
    r"\u0300-\u036f\u0483-\u0489\u0591-\u05bd\u05c1\u05c2\u0610-\u061a\u064b-\u065f\u0670"
    r"\u06d6-\u06dc\u0900-\u0963\u0981-\u0dff\u1dc0-\u1dff\u200c\u200d"
)
_UNSPACED_MARKS = r"\u0e31\u0e34-\u0e3a\u0e47-\u0e4e\u0eb1\u0eb4-\u0ebc\u0ec8-\u0ecd\u3099\u309a"
tokens = lazy_pattern(
    rf"(?:[^\W{UNSPACED}]++|[{_MARKS}])++|\s++|.[{_UNSPACED_MARKS}]*+", re.DOTALL
).findall
"""Words, stretches of white space and single other characters, which add up to the text."""

_ALIKE = str.maketrans({"’": "'", "‑": "-", "‐": "-", "İ": "i", "ı": "i"})


def _key(token: str) -> str:
    if token.isspace():
        return " "
    if token.isascii():
        return token.lower()
    return unicodedata.normalize("NFC", token).translate(_ALIKE).casefold()


def folded(text: str) -> str:
    """The same for two spellings that differ only in case, spacing or the form of an accent."""
    return "".join(map(_key, tokens(text.strip())))


class PhraseFinder(Generic[T]):
    """Matches whole words, whatever their case."""

    def __init__(self, phrases: Iterable[tuple[str, T]]) -> None:
        self._values: dict[str, list[T]] = {}
        self._beginnings: set[str] = set()
        for phrase, value in phrases:
            if beginnings := list(accumulate(map(_key, tokens(phrase.strip())))):
                self._beginnings.update(beginnings)
                self._values.setdefault(beginnings[-1], []).append(value)

    def find(self, text: str) -> Iterator[tuple[int, int, T]]:
        """The start, end and value of every occurrence, overlapping ones too, by start."""
        if not self._values:
            return
        pieces: list[str] = tokens(text)
        keys = list(map(_key, pieces))
        if self._beginnings.isdisjoint(keys):
            return
        offsets = [0, *accumulate(map(len, pieces))]
        for first in range(len(keys)):
            so_far = ""
            for last in range(first, len(keys)):
                so_far += keys[last]
                if so_far not in self._beginnings:
                    break
                for value in self._values.get(so_far, ()):
                    yield offsets[first], offsets[last + 1], value
