"""The append-only record of what was sent to providers and what came back.

It is outside any session, so a rollback never loses a result that was paid for.
"""

import heapq
import json
import time
from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum
from itertools import islice, zip_longest
from typing import Any, NamedTuple

from tabloc.model.runs import fingerprint
from tabloc.model.targets import Review
from tabloc.store.database import Database

REQUEST = "plugin:translator/request"
RESULT = "plugin:translator/result"
OUTCOME = "plugin:translator/outcome"
STOPPED_UNSENT = "Stopped before it was sent."
_UNCLAIMED = "unclaimed results"
_MOST_UNCLAIMED = 5000


class Channel(NamedTuple):
    """The part of a result's key that many texts share: provider, languages and recipe."""

    provider: str
    source_locale: str
    target_locale: str
    recipe: str
    """The provider's settings, as JSON."""


class Ask(NamedTuple):
    """The part of a result's key that is one text's own."""

    text: str
    context: str = ""
    """What the provider is told about this text alone, as JSON."""


class SavedResult(NamedTuple):
    text: str
    review: Review | None = None


class CallEnding(StrEnum):
    DONE = "done"
    FAILED = "failed"
    CUT_OFF = "cut off"
    INTERRUPTED = "interrupted"
    UNSENT = "not sent"
    """It never reached the provider, so it is no call."""


class Outcome(NamedTuple):
    ended: CallEnding
    cause: str = ""
    input_tokens: int = 0
    output_tokens: int = 0
    characters: int = 0
    cost: float | None = None
    """In US dollars; None if it is unknown."""


class JournalRecord(NamedTuple):
    number: int
    type: str
    fields: dict[str, Any]


def channel_at(database: Database, label: int) -> Channel:
    return Channel(*json.loads(database.labels.names[label]))


class Journal:
    def __init__(self, database: Database) -> None:
        self.database = database
        database.on_activation.append(self._mark_interrupted)

    def look_up(self, channel: Channel, asks: Sequence[Ask]) -> list[SavedResult | None]:
        """The newest result for each. Writes nothing."""
        label = self.database.labels.find(json.dumps(channel))
        if not label:
            return [None] * len(asks)
        ids = self.database.texts.ids
        execute = self.database.connection.execute
        saved: list[SavedResult | None] = []
        for text, context in asks:
            row = execute(
                "SELECT t.text, r.review FROM newest_results n"
                " JOIN results r ON r.number = n.result JOIN texts t ON t.id = r.text"
                " WHERE n.channel = ? AND n.text = ? AND n.context = ?",
                (label, ids.get(text), ids.get(context)),
            ).fetchone()
            saved.append(SavedResult(row[0], Review(row[1]) if row[1] else None) if row else None)
        return saved

    def answered(self, provider: str, recipe: str) -> Iterator[tuple[Channel, Ask]]:
        """Every identity with this provider and recipe that has a result."""
        execute = self.database.connection.execute
        for (label,) in execute("SELECT DISTINCT channel FROM newest_results").fetchall():
            channel = channel_at(self.database, label)
            if (channel.provider, channel.recipe) == (provider, recipe):
                for text, context in execute(
                    "SELECT t.text, c.text FROM newest_results n JOIN texts t ON t.id = n.text"
                    " JOIN texts c ON c.id = n.context WHERE n.channel = ?",
                    (label,),
                ):
                    yield channel, Ask(text, context)

    def add_requests(
        self, channel: Channel, asks: Sequence[Ask], metadata: Sequence[object] = ()
    ) -> range:
        """Record the requests of one call, each with any `metadata`, and return their numbers."""
        with self.database.transaction(journal_only=True) as connection:
            label = self.database.labels.intern(json.dumps(channel))
            texts = self.database.texts.intern(ask.text for ask in asks)
            contexts = self.database.texts.intern(ask.context for ask in asks)
            first = self.last_number() + 1
            numbers = range(first, first + len(asks))
            extras = [json.dumps(one, separators=(",", ":")) if one else None for one in metadata]
            connection.executemany(
                "INSERT INTO requests VALUES (?, ?, ?, ?, ?)",
                [
                    (number, label, text, context, extra)
                    for number, text, context, extra in zip_longest(
                        numbers, texts, contexts, extras
                    )
                ],
            )
            connection.execute("INSERT INTO open_calls VALUES (?, ?)", (first, len(asks)))
        return numbers

    def add_outcome(
        self, requests: range, outcome: Outcome, results: Mapping[int, SavedResult]
    ) -> None:
        """Record how a call ended, with its valid results by request number."""
        with self.database.transaction(journal_only=True) as connection:
            first = self.last_number() + 1
            texts = self.database.texts.intern(saved.text for saved in results.values())
            connection.executemany(
                "INSERT INTO results VALUES (?, ?, ?, ?)",
                [
                    (first + index, request, texts[index], saved.review)
                    for index, (request, saved) in enumerate(results.items())
                ],
            )
            connection.execute(
                "REPLACE INTO newest_results SELECT q.channel, q.text, q.context, r.number"
                " FROM results r JOIN requests q ON q.number = r.request WHERE r.number >= ?",
                (first,),
            )
            connection.execute(
                "INSERT INTO outcomes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (first + len(results), requests.start, len(requests), int(time.time()), *outcome),
            )
            connection.execute("DELETE FROM open_calls WHERE first = ?", (requests.start,))

    def note_unclaimed(self, channel: Channel, asks: Sequence[Ask]) -> None:
        """Results that nobody waited for any more. Their first use is no saving."""
        marks = [fingerprint(json.dumps([channel, ask])) for ask in asks]
        known = self.database.setting(_UNCLAIMED) or []
        self.database.set_setting(_UNCLAIMED, [*known, *marks][-_MOST_UNCLAIMED:])

    def claim(self, channel: Channel, asks: Sequence[Ask]) -> set[Ask]:
        """Those whose results are now used for the first time."""
        known = self.database.setting(_UNCLAIMED) if asks and self.database.active else None
        if not known:
            return set()
        marks = {fingerprint(json.dumps([channel, ask])): ask for ask in asks}
        self.database.set_setting(_UNCLAIMED, [mark for mark in known if mark not in marks])
        return {marks[mark] for mark in known if mark in marks}

    def _mark_interrupted(self) -> None:
        with self.database.transaction() as connection:
            for first, count in connection.execute("SELECT * FROM open_calls").fetchall():
                outcome = Outcome(
                    CallEnding.INTERRUPTED, "Tabloc was closed before the call ended."
                )
                self.add_outcome(range(first, first + count), outcome, {})

    def last_number(self) -> int:
        (last,) = self.database.connection.execute(
            "SELECT max(coalesce((SELECT max(number) FROM requests), 0),"
            " coalesce((SELECT max(number) FROM outcomes), 0))"
        ).fetchone()
        return int(last)

    def records(self, after: int = 0, limit: int | None = None) -> list[JournalRecord]:
        """In the order they were written."""
        merged = heapq.merge(self._requests(after), self._results(after), self._outcomes(after))
        return list(islice(merged, limit))

    def _requests(self, after: int) -> Iterator[JournalRecord]:
        for number, channel, text, context, metadata in self.database.connection.execute(
            "SELECT q.number, q.channel, t.text, c.text, q.metadata FROM requests q"
            " JOIN texts t ON t.id = q.text JOIN texts c ON c.id = q.context"
            " WHERE q.number > ? ORDER BY q.number",
            (after,),
        ):
            fields: dict[str, Any] = channel_at(self.database, channel)._asdict()
            fields |= {"text": text, "context": context}
            if metadata:
                fields["metadata"] = json.loads(metadata)
            yield JournalRecord(number, REQUEST, fields)

    def _results(self, after: int) -> Iterator[JournalRecord]:
        for number, request, text, review in self.database.connection.execute(
            "SELECT r.number, r.request, t.text, r.review FROM results r"
            " JOIN texts t ON t.id = r.text WHERE r.number > ? ORDER BY r.number",
            (after,),
        ):
            yield JournalRecord(
                number, RESULT, {"request": request, "text": text, "review": review}
            )

    def _outcomes(self, after: int) -> Iterator[JournalRecord]:
        for number, first, count, when, *rest in self.database.connection.execute(
            "SELECT * FROM outcomes WHERE number > ? ORDER BY number", (after,)
        ):
            fields = {"requests": list(range(first, first + count)), "time": when}
            yield JournalRecord(
                number, OUTCOME, fields | dict(zip(Outcome._fields, rest, strict=True))
            )
