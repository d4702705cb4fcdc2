"""Edit distance, by Myers's bit-parallel method. The libraries that have it are compiled."""

from collections.abc import Mapping, Sequence
from functools import cache


class SimilarityScorer:
    """Scores many texts against one."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._places: dict[str, int] = {}
        for index, character in enumerate(text):
            self._places[character] = self._places.get(character, 0) | 1 << index

    def distance(self, other: str) -> int:
        """The fewest characters to insert, delete or replace."""
        rises, falls = _last_column(self._places, (1 << len(self._text)) - 1, other)
        return len(other) + rises.bit_count() - falls.bit_count()

    def score(self, other: str, floor: int = 0) -> int:
        """The percentage of the longer text that needs no edit, rounded down; 0 under `floor`."""
        shorter, longer = sorted((len(self._text), len(other)))
        if not shorter or 100 * shorter < floor * longer:
            return 0
        return self._score(other, self.distance(other), floor)

    def scores(self, others: Sequence[str], floor: int = 0) -> list[int]:
        """Each one's `score`, in a single pass: they lie in one integer, with a bit between."""
        if not self._text or not others:
            return [0] * len(others)
        every = int("0".join("1" * len(other) for other in reversed(others)) or "0", 2)
        places = _places_in(" ".join(others) + " ", set(self._text), every)
        rises, falls = _last_column(places, every, self._text)
        scores = []
        for other in others:
            own = (1 << len(other)) - 1
            distance = len(self._text) + (rises & own).bit_count() - (falls & own).bit_count()
            scores.append(self._score(other, distance, floor))
            rises, falls = rises >> len(other) + 1, falls >> len(other) + 1
        return scores

    def _score(self, other: str, distance: int, floor: int) -> int:
        longer = max(len(self._text), len(other))
        score = 100 * (longer - distance) // longer
        return score if score >= floor else 0


def _last_column(places: Mapping[str, int], every: int, text: str) -> tuple[int, int]:
    """Of the usual table, as the rows at which its value rises and falls. `every` has the rows."""
    places_of, firsts = places.get, every & ~(every << 1)
    rises, falls = every, 0
    for character in text:
        free = places_of(character, 0) | falls
        level = ((free & rises) + rises) ^ rises | free
        grows = (falls | (level | rises) ^ every) << 1 | firsts
        falls = grows & level & every
        rises = ((rises & level) << 1 | (grows | level) ^ every) & every
    return rises, falls


def _places_in(text: str, characters: set[str], every: int) -> dict[str, int]:
    """A bit for each place that has the character. It goes by bytes, which need no loop."""
    encoded = text[::-1].encode("utf-32-le", "surrogatepass")

    @cache
    def having(nth: int, value: int) -> int:
        digits = b"0" * value + b"1" + b"0" * (255 - value)
        return int(encoded[nth::4].translate(digits), 2) & every

    return {
        chr(code): having(0, code & 255) & having(1, code >> 8 & 255) & having(2, code >> 16)
        for code in map(ord, characters)
    }
