"""Texts that have changed places. An alignment keeps the order, so it pairs them wrongly."""

import re
import unicodedata
from collections.abc import Sequence

from tabloc.tracking.evidence import Judge, TextSpan

_FARTHEST = 6
_COMMON = 20
_CLEARLY_BETTER = 1.5
_LENGTH_DISCOUNT = 0.5
_SHARED_WORD = 1.0
_OTHER_MARK = 0.5
_MARKS = tuple(
    map(re.compile, (r"\(", r"[?؟]", r"!", r":", r"[\"“”„«»「」]", r"[.!?؟](?=\s|$)|[。।]"))
)
# Pairs of characters stand for words where no space parts them.
_WORD = re.compile(r"(?=([\u3040-\u9fff]{2}))|(?<!\w)([^\W\d\u3040-\u9fff]{2,5})")


class _Side:
    """The paired texts of one page, in order."""

    def __init__(self, spans: Sequence[TextSpan]) -> None:
        self.spans = spans
        texts = [unicodedata.normalize("NFC", span.text) for span in spans]
        self.marks = [[len(mark.findall(text)) for mark in _MARKS] for text in texts]
        self._words = [{a or b for a, b in _WORD.findall(text)} for text in texts]
        self._places: dict[str, list[int]] = {}
        for at, words in enumerate(self._words):
            for word in words:
                self._places.setdefault(word, []).append(at)

    def habits(self, at: int, rival: int) -> set[tuple[int, ...]]:
        """Where else each word stands that the rival lacks. Its translation stands there too."""
        places = (self._places[word] for word in self._words[at] - self._words[rival])
        return {tuple(p for p in each if p != at) for each in places if 2 < len(each) < _COMMON}


def swaps_in(ours: Sequence[TextSpan], theirs: Sequence[TextSpan]) -> list[tuple[int, int]]:
    """Of texts that are paired in order, each two that fit clearly better crosswise, best first."""
    judge = Judge(ours, theirs)
    judge.learn(list(zip(ours, theirs, strict=True)))
    here, there = _Side(ours), _Side(theirs)

    def cost(one: int, other: int, both: int) -> float:
        pair = ours[one], theirs[other]
        marks = zip(here.marks[one], there.marks[other], strict=True)
        words = here.habits(one, both - one) & there.habits(other, both - other)
        return (
            judge.cost(*pair)
            - _LENGTH_DISCOUNT * judge.length_cost(*pair)
            + _OTHER_MARK * sum(min(abs(a - b), 2) for a, b in marks)
            - _SHARED_WORD * len(words)
        )

    gains = {
        (a, b): cost(a, a, a + b) + cost(b, b, a + b) - cost(a, b, a + b) - cost(b, a, a + b)
        for a in range(len(ours))
        for b in range(a + 1, min(a + 1 + _FARTHEST, len(ours)))
        if ours[a].kind == ours[b].kind
    }
    return sorted(
        (two for two in gains if gains[two] > _CLEARLY_BETTER), key=lambda two: -gains[two]
    )
