"""Finds the texts that, between them, best cover another's rarer words and phrases."""

from collections.abc import Callable, Container, Iterator, Sequence
from heapq import heappop, heappush
from itertools import islice
from math import log
from operator import itemgetter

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

    def covering(self, features: Sequence[str], is_usable: Callable[[int], bool]) -> Iterator[int]:
        """The best first; then each is the one that adds most to those before it."""
        found = [known for known in map(self._look_up, features) if known[1]]
        found = sorted(found, key=itemgetter(0), reverse=True)[:_MOST_FEATURES]
        weights = [weight for weight, _ in found]
        scores: dict[int, float] = {}
        for weight, holders in found:
            for reference in holders:
                scores[reference] = scores.get(reference, 0.0) + weight
        best = sorted(scores, key=scores.__getitem__, reverse=True)[:_CANDIDATES]
        shared: dict[int, list[int]] = {c: [] for c in (*best, *(some[0] for _, some in found))}
        for place, (_, holders) in enumerate(found):
            for reference in shared.keys() & holders:
                shared[reference].append(place)
        sizes, texts = self._index.sizes, self._index.texts
        heap = sorted((-scores[c] / (_OVERHEAD + sizes[c]) ** 0.5, texts[c], c) for c in shared)
        while heap:
            _, text, one = heappop(heap)
            rank = -sum(map(weights.__getitem__, shared[one])) / (_OVERHEAD + sizes[one]) ** 0.5
            if heap and rank > heap[0][0]:
                heappush(heap, (rank, text, one))
            elif is_usable(one):
                yield one
                for place in shared[one]:
                    weights[place] *= _SHOWN_AGAIN
