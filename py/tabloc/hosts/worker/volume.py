"""A worker's stored state, in one SQLite file on the actor's durable directory."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping
from hmac import compare_digest
from pathlib import Path

from tabloc.hosts.native.storage import FileStorage
from tabloc.providers.base import Batch
from tabloc.providers.estimates import most_usage
from tabloc.providers.registry import make_provider
from tabloc.remote.messages import (
    Assignment,
    RemoteCall,
    RemoteRefusal,
    ResultPage,
    TextBatch,
    WorkerReport,
    digest_of,
    item_of,
)
from tabloc.remote.typed_json import from_json, to_json
from tabloc.store.calls import ProviderCall, calls_after, exchanges, open_calls, totals
from tabloc.store.database import Database
from tabloc.store.journal import (
    Journal,
    channel_at,
)

_CALLS_A_PAGE = 50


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
        return totals(self.database).cost + float(self.database.setting("maybe billed") or 0.0)

    def page(self, after: int) -> ResultPage:
        """The calls that ended after this record of the journal."""
        calls = calls_after(self.database, after, _CALLS_A_PAGE)
        through = calls[-1].number if len(calls) == _CALLS_A_PAGE else self.journal.last_number()
        return ResultPage(tuple(map(self._remote_call, calls)), through)

    def _remote_call(self, call: ProviderCall) -> RemoteCall:
        assert call.outcome
        _, source, target, recipe = call.channel
        found = exchanges(self.database, call)
        asks = tuple(one.ask for one in found)
        results = tuple(one.saved for one in found)
        failed = (digest_of(source, target, one.ask) for one in found if not one.saved)
        stored = (self.database.setting(f"refused {digest}") for digest in failed)
        refusals = tuple(from_json(RemoteRefusal, one) for one in stored if one)
        return RemoteCall(source, target, recipe, asks, results, call.outcome, refusals)

    def save_refusal(self, refusal: RemoteRefusal) -> None:
        self.database.set_setting(f"refused {refusal.digest}", to_json(refusal))

    def _count_interrupted(self) -> None:
        """Calls that a reboot cut off may have been billed, so a budget must allow for them."""
        assignment = self._assignment()
        if not (assignment and assignment.price):
            return
        provider = make_provider(assignment.provider)
        most = self.database.setting("maybe billed") or 0.0
        for call in open_calls(self.database):
            items = [item_of(one.ask) for one in exchanges(self.database, call)]
            batch = Batch(call.channel.source_locale, call.channel.target_locale, items)
            usage = most_usage(provider, batch)
            # The journal has the hints only by reference, so all their room is counted.
            with_hints = round(usage.input_tokens * (1 + provider.limits.hints))
            most += assignment.price.cost(usage._replace(input_tokens=with_hints))
        self.database.set_setting("maybe billed", most)
