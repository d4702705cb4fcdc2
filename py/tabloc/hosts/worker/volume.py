"""All that a worker must remember, in one SQLite file on the actor's durable directory."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping
from hmac import compare_digest
from pathlib import Path

from tabloc.hosts.native.storage import FileStorage
from tabloc.providers.base import Batch
from tabloc.providers.prices import most_usage
from tabloc.providers.registry import make_provider
from tabloc.remote.messages import (
    Assignment,
    RemoteCall,
    ResultPage,
    TextBatch,
    WorkerReport,
    item_of,
)
from tabloc.remote.typed_json import from_json, to_json
from tabloc.store.database import Database
from tabloc.store.journal import (
    OUTCOME,
    RESULT,
    Ask,
    Channel,
    Journal,
    JournalRecord,
    Outcome,
    SavedResult,
    channel_at,
)

_RECORDS_A_PAGE = 4000


class Volume:
    def __init__(self, folder: Path) -> None:
        self.database = Database(FileStorage(folder / "job.db"))
        # Before the journal's own hook, which closes the interrupted calls.
        self.database.on_activation.append(self._count_interrupted)
        self.journal = Journal(self.database)

    def admits(self, secret: str, *, may_claim: bool) -> bool:
        digest = hashlib.sha256(secret.encode()).hexdigest()
        if may_claim and self.database.setting("secret") is None:
            self.database.set_setting("secret", digest)
        return compare_digest(digest, self.database.setting("secret") or "")

    def put_texts(self, texts: TextBatch) -> None:
        with self.database.transaction():
            self.database.set_setting(f"texts {texts.number}", to_json(texts))
            index = self.database.setting("index") or {}
            self.database.set_setting("index", {**index, str(texts.number): texts.target_locale})

    def texts(self, locales: tuple[str, ...]) -> Iterator[TextBatch]:
        for number, locale in (self.database.setting("index") or {}).items():
            if locale in locales:
                yield from_json(TextBatch, self.database.setting(f"texts {number}"))

    def assign(self, assignment: Assignment) -> None:
        with self.database.transaction():
            self.database.set_setting("assignment", to_json(assignment))
            self.save_skipped({})
            self.save_report(WorkerReport())

    def _assignment(self) -> Assignment | None:
        stored = self.database.setting("assignment")
        return from_json(Assignment, stored) if stored else None

    def save_skipped(self, skipped: Mapping[str, int]) -> None:
        """By language, the texts whose results only the caller has."""
        self.database.set_setting("skipped", skipped)

    def done(self) -> dict[str, int]:
        """Counted from the journal, so that it is right after any reboot."""
        done: Counter[str] = Counter(self.database.setting("skipped") or {})
        if assignment := self._assignment():
            query = "SELECT channel, count(*) FROM newest_results GROUP BY channel"
            for label, count in self.database.connection.execute(query):
                channel = channel_at(self.database, label)
                if channel.recipe == assignment.recipe:
                    done[channel.target_locale] += count
        return dict(done)

    def last_report(self) -> WorkerReport:
        return from_json(WorkerReport, self.database.setting("report") or {})

    def save_report(self, report: WorkerReport) -> None:
        self.database.set_setting("report", to_json(report))

    def spent(self) -> float:
        (cost,) = self.database.connection.execute("SELECT total(cost) FROM outcomes").fetchone()
        return float(cost + (self.database.setting("maybe billed") or 0.0))

    def page(self, after: int) -> ResultPage:
        """A call's results come right before its outcome, and a page never parts them."""
        calls = []
        results: dict[int, SavedResult] = {}
        through = after
        for record in self.journal.records(after, _RECORDS_A_PAGE):
            if record.type == RESULT:
                fields = record.fields
                results[fields["request"]] = SavedResult(fields["text"], fields["review"])
                continue
            through = record.number
            if record.type == OUTCOME:
                calls.append(self._call(record, results))
        return ResultPage(tuple(calls), through)

    def _call(self, outcome: JournalRecord, results: dict[int, SavedResult]) -> RemoteCall:
        numbers = outcome.fields["requests"]
        channel, asks = self._requests(numbers[0], len(numbers))
        return RemoteCall(
            channel.source_locale,
            channel.target_locale,
            channel.recipe,
            asks,
            tuple(results.get(number) for number in numbers),
            Outcome(*(outcome.fields[name] for name in Outcome._fields)),
        )

    def _requests(self, first: int, count: int) -> tuple[Channel, tuple[Ask, ...]]:
        requests = [record.fields for record in self.journal.records(first - 1, count)]
        asks = tuple(Ask(fields["text"], fields["context"]) for fields in requests)
        return Channel(*(requests[0][name] for name in Channel._fields)), asks

    def _count_interrupted(self) -> None:
        """Calls that a reboot cut off may have been billed, so a budget must allow for them."""
        assignment = self._assignment()
        if not (assignment and assignment.price):
            return
        provider = make_provider(assignment.provider)
        most = self.database.setting("maybe billed") or 0.0
        for first, count in self.database.connection.execute("SELECT * FROM open_calls").fetchall():
            channel, asks = self._requests(first, count)
            batch = Batch(channel.source_locale, channel.target_locale, list(map(item_of, asks)))
            most += assignment.price.cost(most_usage(provider, batch))
        self.database.set_setting("maybe billed", most)
