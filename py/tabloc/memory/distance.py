"""Edit distance, by Myers's bit-parallel method. The libraries that have it are compiled."""


class SimilarityScorer:
    """Scores many texts against one."""

    def __init__(self, text: str) -> None:
        self._length = len(text)
        self._places: dict[str, int] = {}
        for index, character in enumerate(text):
            self._places[character] = self._places.get(character, 0) | 1 << index

    def distance(self, other: str) -> int:
        """The fewest characters to insert, delete or replace."""
        places = self._places.get
        every = (1 << self._length) - 1
        # One column of the usual table, as the rows at which its value rises or falls.
        rises, falls = every, 0
        for character in other:
            free = places(character, 0) | falls
            level = ((free & rises) + rises) ^ rises | free
            grows = (falls | (level | rises) ^ every) << 1 | 1
            falls = grows & level & every
            rises = ((rises & level) << 1 | (grows | level) ^ every) & every
        return len(other) + rises.bit_count() - falls.bit_count()

    def score(self, other: str, floor: int = 0) -> int:
        """The percentage of the longer text that needs no edit, rounded down; 0 under `floor`."""
        shorter, longer = sorted((self._length, len(other)))
        if not shorter or 100 * shorter < floor * longer:
            return 0
        score = 100 * (longer - self.distance(other)) // longer
        return score if score >= floor else 0
