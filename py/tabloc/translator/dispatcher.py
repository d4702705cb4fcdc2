"""Sends queued texts: journals each call, validates and saves its results, and retries.

A batch holds a place from before its request is recorded until its results are durable. There are
twice as many places as concurrent calls, so flushes overlap with calls, and a crash costs no more
batches than that.
"""

import asyncio
import time
from contextlib import suppress

from tabloc.errors import safe_message
from tabloc.pace import stand_aside
from tabloc.providers.base import Batch, Fault, ProviderError, Reply
from tabloc.providers.hinting import references
from tabloc.store.journal import CallEnding, Channel, Journal, Outcome, SavedResult
from tabloc.translator.answers import Failure, Result
from tabloc.translator.budget import CostMeter
from tabloc.translator.client import ProviderClient, UnreachedError
from tabloc.translator.queue import PendingText, SendQueue, batch_of
from tabloc.translator.throttle import RetryPolicy, Throttle
from tabloc.translator.transport import Unreached
from tabloc.translator.validation import SHIFTED, judge

# When this many texts are refused one by one and none has worked, the fault is not in the texts.
_HOPELESS_REJECTIONS = 10


class Dispatcher:
    def __init__(
        self, client: ProviderClient, journal: Journal | None, retry_policy: RetryPolicy
    ) -> None:
        self.client = client
        self.queue = SendQueue(client.provider.limits)
        self.throttle = Throttle(client.provider.limits.concurrency)
        self.meter = CostMeter(client.provider, None, None)
        self.halted: Exception | None = None
        """Why nothing more is sent."""
        self.refused: dict[Channel, str] = {}
        """The pairs of languages that are not served, and why."""
        self._journal = journal
        self._retry_policy = retry_policy
        self._tasks: set[asyncio.Task[None]] = set()
        self._good_calls = 0
        self._rejections = 0
        self._wake = asyncio.Event()

    @property
    def working(self) -> bool:
        return bool(self._tasks)

    def resume(self) -> None:
        self.halted = None
        self.refused.clear()
        self._good_calls = self._rejections = 0

    def halt(self, error: Exception) -> None:
        self.halted = self.halted or error
        self.wake_sleepers()

    def wake_sleepers(self) -> None:
        """Lets batches that are backing off notice that nobody wants them any more."""
        self._wake.set()
        self._wake = asyncio.Event()

    async def drain(self) -> None:
        while self._tasks:
            await asyncio.wait(self._tasks)

    def pump(self) -> None:
        while self.queue and len(self._tasks) < 2 * self.throttle.most:
            if texts := self._sendable(self.queue.take()):
                task = asyncio.create_task(self._work(texts))
                self._tasks.add(task)
                task.add_done_callback(self._free_place)
                if self._journal:
                    self._journal.database.jobs += 1

    def _free_place(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if self._journal:
            self._journal.database.jobs -= 1
        if not task.cancelled():
            self.pump()

    def _sendable(self, texts: list[PendingText]) -> list[PendingText]:
        texts = self.queue.still_wanted(texts)
        if texts and self.halted:
            self._fail(texts, Failure(safe_message(self.halted), attempted=False))
        elif texts and texts[0].channel in self.refused:
            self._fail(texts, Failure(self.refused[texts[0].channel]))
        else:
            return texts
        return []

    def _fail(self, texts: list[PendingText], failure: Failure) -> None:
        for text in texts:
            self.queue.settle(text, failure)

    async def _work(self, texts: list[PendingText]) -> None:
        good_calls_before = self._good_calls
        attempt = 0
        try:
            while texts := self._sendable(texts):
                attempt += 1
                error = await self._attempt(texts)
                if error is None:
                    return
                if not self._should_repeat(error, attempt, len(texts)):
                    self._give_up(texts, error, self._good_calls > good_calls_before)
                    return
                await self._back_off(texts, self._retry_policy.delay(attempt, error.retry_after))
        except Exception as error:
            # Storage is full, say. Whatever it is, pay for nothing more, and leave nobody waiting.
            self.halt(error)
            self._fail(texts, Failure(safe_message(error), attempted=False))

    async def _back_off(self, texts: list[PendingText], delay: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(delay):
                while not self.halted and any(text.wanted for text in texts):
                    await self._wake.wait()

    async def _attempt(self, texts: list[PendingText]) -> ProviderError | None:
        """Returns the error if the call as a whole failed. Otherwise every text is dealt with."""
        await stand_aside()
        meter, batch = self.meter, batch_of(texts, self.client.provider.limits)
        held = await meter.hold(batch)
        if held is None:
            if len(texts) == 1 and meter is self.meter:
                self.halt(meter.exhausted())
            self._halve(texts)
            return None
        reply = None
        try:
            requests = await self._record(texts, batch)
            reply = await self._call(texts, batch, meter)
        finally:
            cost = meter.settle(batch, held, reply)
        if reply is None:
            unsent = Outcome(CallEnding.INTERRUPTED, "Stopped before it was sent.", cost=cost)
            await self._close(requests, unsent)
            self.queue.put_back([texts])
        elif isinstance(reply, ProviderError):
            ended = CallEnding.CUT_OFF if reply.fault is Fault.CUT_OFF else CallEnding.FAILED
            if reply.fault is Fault.FATAL:
                self.halt(reply)
            await self._close(requests, Outcome(ended, str(reply), *reply.usage[:3], cost))
            return reply
        else:
            await self._accept(texts, requests, reply, cost)
        return None

    async def _record(self, texts: list[PendingText], batch: Batch) -> range:
        if not self._journal:
            return range(len(texts))
        hints = [references(item.hints) for item in batch.items]
        requests = self._journal.add_requests(texts[0].channel, [t.ask for t in texts], hints)
        await self._journal.database.flush()
        return requests

    async def _close(
        self, requests: range, outcome: Outcome, results: dict[int, SavedResult] | None = None
    ) -> None:
        if self._journal:
            self._journal.add_outcome(requests, outcome, results or {})
            await self._journal.database.flush()

    async def _call(
        self, texts: list[PendingText], batch: Batch, meter: CostMeter
    ) -> Reply | ProviderError | None:
        """None if the batch lost its purpose while it waited for a slot."""
        async with self.throttle.slot():
            if self.halted or texts[0].channel in self.refused:
                return None
            # A batch left over from a stopped run has to fit the new run's budget.
            if meter is not self.meter or not all(text.wanted for text in texts):
                return None
            started = time.monotonic()
            try:
                reply = await self.client.call(batch)
            except ProviderError as error:
                if error.fault is Fault.RATE_LIMIT or _timed_out(error):
                    self.throttle.narrow(started)
                return error
            except Exception as error:
                # Such as the project turning confidential. The journal still gets an outcome.
                self.halt(error)
                return ProviderError(Fault.FATAL, safe_message(error))
        self._good_calls += 1
        self.throttle.note_good_call()
        return reply

    async def _accept(
        self, texts: list[PendingText], requests: range, reply: Reply, cost: float | None
    ) -> None:
        await stand_aside()
        verdicts = judge(texts, reply)
        results = {
            n: v for n, v in zip(requests, verdicts, strict=True) if isinstance(v, SavedResult)
        }
        causes = " ".join(dict.fromkeys(v.cause for v in verdicts if isinstance(v, Failure)))
        ended = CallEnding.DONE if results else CallEnding.FAILED
        await self._close(requests, Outcome(ended, causes, *reply.usage[:3], cost), results)
        for text, verdict in zip(texts, verdicts, strict=True):
            if isinstance(verdict, SavedResult):
                self.queue.settle(text, Result(*verdict))
            elif verdict.answer and verdict.cause != SHIFTED:
                self._repair(text, verdict)
            else:
                self._retry_alone(text, verdict)

    def _repair(self, text: PendingText, failure: Failure) -> None:
        """Asks once more, with what was wrong. A provider that cannot be told would repeat it."""
        # One that was given a sample number gets the count's code this time.
        if text.item.hints.refused or not (self.client.provider.reads_context or text.item.sample):
            self.queue.settle(text, failure)
            return
        refused = failure.answer[: 2 * len(text.item.text) + 200], failure.cause
        text.item = text.item._replace(hints=text.item.hints._replace(refused=refused))
        text.retried = True
        self.queue.put_back([[text]])

    def _retry_alone(self, text: PendingText, failure: Failure) -> None:
        if text.retried:
            self.queue.settle(text, failure)
        else:
            text.retried = True
            self.queue.put_back([[text]])

    def _halve(self, texts: list[PendingText]) -> None:
        middle = len(texts) // 2
        self.queue.put_back([texts[:middle], texts[middle:]])

    def _should_repeat(self, error: ProviderError, attempt: int, size: int) -> bool:
        retry_policy = self._retry_policy
        if (error.retry_after or 0) > retry_policy.longest_retry_after:
            return False
        if error.fault is Fault.RATE_LIMIT:
            return attempt < retry_policy.attempts_rate_limited
        if _timed_out(error) and attempt > 1 and (size > 1 or not self._good_calls):
            return False
        if isinstance(error, UnreachedError) and not self._good_calls:
            return error.fault is Fault.RETRY and attempt < retry_policy.attempts_unreached
        return error.fault is Fault.RETRY and attempt < retry_policy.attempts

    def _give_up(self, texts: list[PendingText], error: ProviderError, others_worked: bool) -> None:
        failure = Failure(str(error))
        if error.fault is Fault.LANGUAGE:
            self.refused[texts[0].channel] = failure.cause
            self._fail(texts, failure)
        elif error.fault in (Fault.CUT_OFF, Fault.REJECTED):
            if len(texts) > 1:
                self._halve(texts)
                return
            self._rejections += texts[0].retried
            self._retry_alone(texts[0], failure)
            if self._rejections >= _HOPELESS_REJECTIONS and not self._good_calls:
                self.halt(error)
        elif error.fault is Fault.RETRY and others_worked:
            if len(texts) > 1:
                self._halve(texts)
            else:
                self._fail(texts, failure)
        else:
            self.halt(error)
            self._fail(texts, Failure(str(error), attempted=False))


def _timed_out(error: ProviderError) -> bool:
    return isinstance(error, UnreachedError) and error.reason is Unreached.TIMEOUT
