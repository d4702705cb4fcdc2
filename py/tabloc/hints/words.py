"""Finds the texts that, between them, best cover another's rarer words and phrases."""

from collections.abc import Callable, Container, Iterator, Sequence
from heapq import nlargest
from itertools import islice
from math import log

from tabloc.providers.words import features_of

_PHRASE_WEIGHT = 0.4
_TEXTS_A_FEATURE = 12
_MOST_FEATURES = 24
_CANDIDATES = 12
# An example is worth its gain divided by the root of its length, counted from this many features.
_OVERHEAD = 12
# What a word is still worth once an example has shown it.
_SHOWN_AGAIN = 0.2


class WordIndex:
    """Of source texts, so all languages share it. Add the shortest first."""

    def __init__(self) -> None:
        self.holders: dict[str, list[int]] = {}
        self.texts: dict[int, str] = {}
        self.sizes: dict[int, int] = {}

    def add(self, reference: int, text: str) -> None:
        features = features_of(text)
        self.texts[reference], self.sizes[reference] = text, len(features)
        for feature in features:
            self.holders.setdefault(feature, []).append(reference)


class WordSearch:
    """Among those of an index's texts that one language has translated."""

    def __init__(self, index: WordIndex, translated: Container[int]) -> None:
        self._index = index
        self._translated = translated
        self._known: dict[str, tuple[float, list[int]]] = {}
        self._features: dict[int, frozenset[str]] = {}

    def _look_up(self, feature: str) -> tuple[float, list[int]]:
        """Its weight, and the shortest texts that have it."""
        if (known := self._known.get(feature)) is None:
            holders = self._index.holders.get(feature, ())
            weight = log(1 + len(self._index.texts) / (len(holders) or 1))
            usable = filter(self._translated.__contains__, holders)
            known = self._known[feature] = (
                weight * _PHRASE_WEIGHT if " " in feature else weight,
                list(islice(usable, _TEXTS_A_FEATURE)),
            )
        return known

    def _features_at(self, reference: int) -> frozenset[str]:
        if reference not in self._features:
            self._features[reference] = frozenset(features_of(self._index.texts[reference]))
        return self._features[reference]

    def covering(self, features: Sequence[str], is_usable: Callable[[int], bool]) -> Iterator[int]:
        """The best first; then each is the one that adds most to those before it."""
        found = {feature: self._look_up(feature) for feature in features}
        weights = {feature: weight for feature, (weight, some) in found.items() if some}
        rarest = sorted(weights, key=weights.__getitem__, reverse=True)[:_MOST_FEATURES]
        scores: dict[int, float] = {}
        for feature in rarest:
            weight, holders = found[feature]
            for reference in holders:
                scores[reference] = scores.get(reference, 0.0) + weight
        candidates = nlargest(_CANDIDATES, scores, key=scores.__getitem__)
        candidates += [found[feature][1][0] for feature in rarest if " " not in feature]
        shared = {c: sorted(self._features_at(c) & weights.keys()) for c in candidates}
        costs = {c: (_OVERHEAD + self._index.sizes[c]) ** 0.5 for c in shared}
        while shared:
            best = max(shared, key=lambda c: sum(map(weights.__getitem__, shared[c])) / costs[c])
            shown = shared.pop(best)
            if is_usable(best):
                yield best
                for feature in shown:
                    weights[feature] *= _SHOWN_AGAIN
