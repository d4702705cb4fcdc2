"""The trigram index for fuzzy matches. A search's time hardly grows with its size.

A text's rarest trigrams vote for the texts that hold them, until a fixed number of votes is cast.
The index is a database of its own, in RAM: a project's file stays small, and one that may only be
read can have an index too.
"""

import json
import sqlite3
import weakref
from collections.abc import Iterable, Mapping

from tabloc.lazy_patterns import lazy_pattern
from tabloc.memory.distance import SimilarityScorer
from tabloc.terms.phrases import UNSPACED

LONGEST = 1000
"""A longer text is not indexed."""

_VOTES = 6000
_RESCORED = 30
_MOST_ANSWERS = 20_000
_LEAST_TRIGRAMS = 4
_RARE = 8
# A row's id ends in its text's length, so that a query can tell the length without a join.
_LENGTH_BITS = 10
_UNSPACED = lazy_pattern(f"([{UNSPACED}]) ?")
_CANDIDATES = f"""
    SELECT id >> {_LENGTH_BITS} FROM (
        SELECT t.rowid AS id, t.rowid & {2**_LENGTH_BITS - 1} AS length
        FROM json_each(:trigrams) j CROSS JOIN texts t WHERE t.texts MATCH j.value
    ) WHERE length BETWEEN :shortest AND :longest
    GROUP BY id ORDER BY count(*) * 1.0 / (max(length, :length) + abs(length - :length)) DESC
    LIMIT :count
"""


def _spread(text: str) -> str:
    """Spaces around each unspaced character, as three of those are too much to have in common."""
    return f" {text} " if text.isascii() else " " + _UNSPACED.sub(r"\1 ", text) + " "


class TrigramIndex:
    def __init__(self) -> None:
        self._connection = sqlite3.connect(":memory:", check_same_thread=False)
        weakref.finalize(self, self._connection.close)
        self._connection.executescript(
            "CREATE VIRTUAL TABLE texts USING fts5(text, tokenize = 'trigram case_sensitive 1',"
            " content = '', detail = none, columnsize = 0);"
            " CREATE VIRTUAL TABLE vocabulary USING fts5vocab(texts, row)"
        )
        self._texts: list[str] = []
        self._frequencies: dict[str, int] = {}
        self._counted = 0
        self._answers: dict[tuple[str, int], Mapping[str, int]] = {}
        """Until the index changes. A run asks what its plan has asked."""

    def add(self, texts: Iterable[str]) -> None:
        """Each is new, and at most `LONGEST` characters long."""
        self._answers.clear()
        first = len(self._texts)
        self._texts += texts
        with self._connection:
            self._connection.executemany(
                "INSERT INTO texts (rowid, text) VALUES (?, ?)",
                [
                    (number << _LENGTH_BITS | len(text), _spread(text))
                    for number, text in enumerate(self._texts[first:], first)
                ],
            )

    def settle(self) -> None:
        """Call after adding. It does its work only once the index has grown by a quarter."""
        if len(self._texts) > 1.25 * self._counted:
            with self._connection:
                self._connection.execute("INSERT INTO texts (texts) VALUES ('optimize')")
            query = "SELECT term, doc FROM vocabulary WHERE doc > ?"
            self._frequencies = dict(self._connection.execute(query, (_RARE,)))
            self._counted = len(self._texts)
            self._answers.clear()

    def similar(self, text: str, floor: int) -> Mapping[str, int]:
        """The scores of the likeliest texts, where they reach `floor`."""
        if (text, floor) not in self._answers:
            if len(self._answers) >= _MOST_ANSWERS:
                self._answers.clear()
            found = self.candidates(text, floor, _RESCORED)
            scores = zip(found, SimilarityScorer(text).scores(found, floor), strict=True)
            self._answers[text, floor] = {other: score for other, score in scores if score}
        return self._answers[text, floor]

    def candidates(self, text: str, floor: int, count: int) -> list[str]:
        """The likeliest first, among those whose length allows a score of `floor`."""
        arguments = {
            "trigrams": json.dumps(self._voters(text), ensure_ascii=False),
            "length": len(text),
            "shortest": len(text) * floor // 100,
            "longest": len(text) * 100 // max(floor, 1),
            "count": count,
        }
        return [self._texts[n] for (n,) in self._connection.execute(_CANDIDATES, arguments)]

    def _voters(self, text: str) -> list[str]:
        spread = _spread(text)
        trigrams = {spread[start : start + 3] for start in range(len(spread) - 2)}
        voters: list[str] = []
        votes = 0
        for frequency, trigram in sorted((self._frequencies.get(t, _RARE), t) for t in trigrams):
            votes += frequency
            if votes > _VOTES and len(voters) >= _LEAST_TRIGRAMS:
                break
            voters.append('"{}"'.format(trigram.replace('"', '""')))
        return voters
