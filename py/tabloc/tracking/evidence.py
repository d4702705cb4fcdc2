"""How unlikely it is that some texts of a source are translated by some of another file."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

from tabloc.model.blocks import Block
from tabloc.model.runs import Code, plain_text

_DIGITS = re.compile(r"\d+")
# Names, loan words and cognates start alike in both languages.
_STEM = re.compile(r"(?<![a-zа-яα-ω])[a-zа-яα-ω]{4}")
_ACCENT = re.compile("[\u0300-\u036f]")
_ENDINGS = {"?": "?", "؟": "?", "!": "!", ":": ":"}

_LENGTH_VARIANCE = 4.0
_MOST_FOR_LENGTH = 12.0
_OTHER_KIND = 5.0
_OTHER_ENDING = 0.7
_UNMATCHED_CODE = 0.6
_SHARED = 0.45
_MOST_SECONDS_APART = 1.5


class TextSpan(NamedTuple):
    """One text, or a few neighbours taken together."""

    text: str
    kind: str
    ending: str
    clues: frozenset[str]
    """Its codes, numbers and word stems."""
    exact: frozenset[str]
    """The clues that a translation is expected to keep."""
    times: tuple[float, float] | None

    @property
    def length(self) -> int:
        return len(self.text)


def span_of(block: Block) -> TextSpan:
    text = unicodedata.normalize("NFKD", plain_text(block.source).strip().casefold())
    text = _ACCENT.sub("", text)
    exact = {"".join(str(int(digit)) for digit in number) for number in _DIGITS.findall(text)}
    exact.update(f"<{r.data}" for r in block.source if isinstance(r, Code) and r.role != "close")
    facts = block.properties
    return TextSpan(
        text,
        block.kind,
        _ENDINGS.get(text[-1:], ""),
        frozenset([*exact, *_STEM.findall(text)]),
        frozenset(exact),
        (float(facts["start"]), float(facts["end"])) if "start" in facts else None,
    )


def merged(first: TextSpan, second: TextSpan) -> TextSpan | None:
    if first.kind != second.kind:
        return None
    return TextSpan(
        first.text + second.text,
        first.kind,
        second.ending,
        first.clues | second.clues,
        first.exact | second.exact,
        first.times and second.times and (first.times[0], second.times[1]),
    )


class Judge:
    def __init__(self, ours: Sequence[TextSpan], theirs: Sequence[TextSpan]) -> None:
        here = Counter(clue for span in ours for clue in span.clues)
        there = Counter(clue for span in theirs for clue in span.clues)
        size = min(max(len(ours), len(theirs), 20), 200)
        self._weights = {
            clue: _SHARED * max(math.log(size / max(count, there[clue])), 0.5)
            for clue, count in here.items()
            if clue in there
        }
        self.unique = {clue for clue in self._weights if here[clue] == there[clue] == 1}
        total = sum(s.length for s in theirs) / (sum(s.length for s in ours) or 1)
        # Halfway between "the same content, cut otherwise" and "as long a text, but more of them".
        self._ratio = total * math.sqrt(len(ours) / (len(theirs) or 1)) or 1.0
        self._delay: float | None = None

    def learn(self, pairs: Sequence[tuple[TextSpan, TextSpan]]) -> None:
        """From a first alignment: how much longer their texts run, and whether times agree."""
        if len(pairs) >= 5:
            self._ratio = median((b.length + 1) / (a.length + 1) for a, b in pairs)
        delays = [b.times[0] - a.times[0] for a, b in pairs if a.times and b.times]
        for delay in (median(delays), 0.0) if delays else ():
            if 2 * sum(abs(each - delay) < _MOST_SECONDS_APART for each in delays) > len(delays):
                self._delay = delay
                break

    def trust_times(self) -> None:
        self._delay = 0.0

    def length_cost(self, ours: TextSpan, theirs: TextSpan) -> float:
        length = theirs.length / self._ratio
        cost = (length - ours.length) ** 2 / (_LENGTH_VARIANCE * (length + ours.length + 10))
        return min(cost, _MOST_FOR_LENGTH)

    def cost(self, ours: TextSpan, theirs: TextSpan) -> float:
        cost = self.length_cost(ours, theirs)
        if ours.kind != theirs.kind:
            cost += _OTHER_KIND
        if ours.ending != theirs.ending:
            cost += _OTHER_ENDING
        if ours.exact or theirs.exact:
            cost += _UNMATCHED_CODE * min(len(ours.exact ^ theirs.exact), 5)
        for clue in ours.clues & theirs.clues:
            cost -= self._weights[clue]
        if self._delay is not None and ours.times and theirs.times:
            apart = abs(theirs.times[0] - self._delay - ours.times[0])
            apart += abs(theirs.times[1] - self._delay - ours.times[1])
            cost += min(apart, 8.0) - 2.0
        return cost
