"""Queries over the journal: calls to providers, their requests and their totals.

Every query follows a table's own numbering, so the journal needs no further index.
"""

import json
from typing import Any, NamedTuple

from tabloc.model.targets import Review
from tabloc.store.database import Database
from tabloc.store.journal import (
    STOPPED_UNSENT,
    Ask,
    CallEnding,
    Channel,
    Outcome,
    SavedResult,
    channel_at,
)

NEWEST = 2**62
"""Above every record's number."""
IN_FLIGHT = "in flight"

# The first release recorded a batch that it never sent as interrupted.
_ENDING = f"CASE o.cause WHEN '{STOPPED_UNSENT}' THEN '{CallEnding.UNSENT}' ELSE o.ended END"
_ENDED = (
    f"SELECT o.number, o.first, o.count, o.time, q.channel, {_ENDING}, o.cause, o.input_tokens,"
    " o.output_tokens, o.characters, o.cost, json_extract(q.metadata, '$.weights')"
    " FROM outcomes o JOIN requests q ON q.number = o.first"
)


class ProviderCall(NamedTuple):
    number: int
    """The number of its outcome; 0 while it has none."""
    first: int
    """The number of its first request."""
    size: int
    time: int
    channel: Channel
    outcome: Outcome | None
    weights: str | None = None
    """The on-device models that ran, with their revisions."""

    @property
    def model(self) -> str:
        return self.weights or str(json.loads(self.channel.recipe).get("model", ""))

    def ending_of(self, exchange: "Exchange") -> tuple[str, str]:
        """How one of its requests ended, and why. A call that is done may have failed some."""
        if self.outcome is None:
            return IN_FLIGHT, ""
        if exchange.result is not None:
            return CallEnding.DONE, ""
        ended, cause = self.outcome[:2]
        return CallEnding.FAILED if ended is CallEnding.DONE else ended, cause


class Exchange(NamedTuple):
    """A request, and its result if it got one."""

    number: int
    text: str
    context: str
    result: str | None
    review: str | None

    @property
    def ask(self) -> Ask:
        return Ask(self.text, self.context)

    @property
    def saved(self) -> SavedResult | None:
        review = Review(self.review) if self.review else None
        return None if self.result is None else SavedResult(self.result, review)


class JournalTotals(NamedTuple):
    calls: int = 0
    failures: int = 0
    """The calls in which some text got no result."""
    requests: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    characters: int = 0
    cost: float = 0.0
    unpriced: int = 0
    """The calls that `cost` leaves out, because theirs is unknown."""
    results: int = 0

    def since(self, earlier: "JournalTotals") -> "JournalTotals":
        added: list[Any] = [now - then for now, then in zip(self, earlier, strict=True)]
        return JournalTotals(*added)

    @property
    def known_cost(self) -> float | None:
        """None if no call's cost is known."""
        return None if self.unpriced and not self.cost else self.cost


def calls_before(
    database: Database, number: int, limit: int, *, failures: bool = False
) -> list[ProviderCall]:
    """Newest first."""
    wanted = " AND o.cause != ''" if failures else ""
    return _ended(database, f"o.number < ?{wanted} ORDER BY o.number DESC", number, limit)


def calls_after(database: Database, number: int, limit: int) -> list[ProviderCall]:
    """Oldest first."""
    return _ended(database, "o.number > ? ORDER BY o.number", number, limit)


def _ended(database: Database, condition: str, number: int, limit: int) -> list[ProviderCall]:
    rows = database.connection.execute(f"{_ENDED} WHERE {condition} LIMIT ?", (number, limit))
    return [
        ProviderCall(
            own,
            first,
            size,
            time,
            channel_at(database, label),
            Outcome(CallEnding(ended), *rest),
            weights,
        )
        for own, first, size, time, label, ended, *rest, weights in rows
    ]


def open_calls(database: Database) -> list[ProviderCall]:
    """The calls that wait to be sent or answered, newest first."""
    rows = database.connection.execute(
        "SELECT c.first, c.count, q.channel FROM open_calls c"
        " JOIN requests q ON q.number = c.first ORDER BY c.first DESC"
    )
    return [
        ProviderCall(0, first, size, 0, channel_at(database, label), None)
        for first, size, label in rows
    ]


def exchanges(database: Database, call: ProviderCall) -> list[Exchange]:
    execute = database.connection.execute
    # A call's results are numbered just below its outcome.
    answered = execute(
        "SELECT r.request, t.text, r.review FROM results r JOIN texts t ON t.id = r.text"
        " WHERE r.number BETWEEN ? AND ?",
        (call.number - call.size, call.number),
    )
    results = {request: (text, review) for request, text, review in answered}
    asked = execute(
        "SELECT q.number, t.text, c.text FROM requests q JOIN texts t ON t.id = q.text"
        " JOIN texts c ON c.id = q.context WHERE q.number BETWEEN ? AND ? ORDER BY q.number",
        (call.first, call.first + call.size - 1),
    )
    return [
        Exchange(number, text, context, *results.get(number, (None, None)))
        for number, text, context in asked
    ]


def totals(database: Database) -> JournalTotals:
    """The sums over calls that were sent. The journal only grows, so each record is added once."""
    counted, known = database.cache.get(JournalTotals, (0, JournalTotals()))
    last, *added = database.connection.execute(
        "SELECT (SELECT max(number) FROM outcomes), count(*), sum(cause != ''), sum(count),"
        " sum(input_tokens),"
        " sum(output_tokens), sum(characters), total(cost), sum(cost IS NULL),"
        " (SELECT count(*) FROM results WHERE number > :n) FROM outcomes o WHERE number > :n"
        f" AND {_ENDING} != '{CallEnding.UNSENT}'",
        {"n": counted},
    ).fetchone()
    now = JournalTotals(*(old + (new or 0) for old, new in zip(known, added, strict=True)))
    database.cache[JournalTotals] = last or counted, now
    return now
