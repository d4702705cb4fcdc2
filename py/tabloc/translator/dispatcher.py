"""Sends queued texts: journals each call, validates and saves its results, and retries.

A batch holds a place from before its request is recorded until its results are durable. There are
twice as many places as concurrent calls, and a crash costs no more batches than that. A request is
recorded only when its turn has come, so that the journal lists what the provider really got.
"""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress

from tabloc.errors import TablocError, safe_message
from tabloc.pace import give_way, stand_aside
from tabloc.providers.base import NO_HINTS, Batch, Fault, ProviderError, Reply
from tabloc.providers.hinting import references
from tabloc.store.journal import STOPPED_UNSENT, CallEnding, Channel, Journal, Outcome, SavedResult
from tabloc.translator.answers import Failure, Result
from tabloc.translator.budget import CostMeter
from tabloc.translator.client import ProviderClient, UnreachedError
from tabloc.translator.queue import PendingText, SendQueue, batch_of, oversize
from tabloc.translator.throttle import RetryPolicy, Throttle
from tabloc.translator.transport import Unreached
from tabloc.translator.validation import SHIFTED, judge, may_ask_again

# When this many texts are refused one by one and none has worked, the fault is not in the texts.
_HOPELESS_REJECTIONS = 10


class StoppedError(TablocError):
    """The user stopped the run. Calls in flight are still awaited."""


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
        self.before_call: Callable[[], None] | None = None
        """What it writes is durable with the request. It holds for one run."""
        self._journal = journal
        self._retry_policy = retry_policy
        self._tasks: set[asyncio.Task[None]] = set()
        self._calls: dict[asyncio.Timeout, tuple[float, CostMeter]] = {}
        """Each call in flight, with its start and the meter of its run."""
        self._good_calls = 0
        self._rejections = 0
        self._wake = asyncio.Event()

    @property
    def working(self) -> bool:
        return bool(self._tasks)

    @property
    def in_flight(self) -> int:
        return len(self._calls)

    @property
    def left_over(self) -> int:
        """The calls in flight that an earlier run sent."""
        return sum(meter is not self.meter for _, meter in self._calls.values())

    def give_up_calls(self, *, after: float = 0.0, only_left_over: bool = False) -> None:
        """Ends the calls in flight once they have been out for so many seconds."""
        for deadline, (started, meter) in self._calls.items():
            if not deadline.expired() and not (only_left_over and meter is self.meter):
                deadline.reschedule(started + after)

    def lose_patience(self) -> None:
        """Another run needs the texts. A slow answer is still awaited, but not a hung one."""
        self.give_up_calls(after=self.client.provider.limits.timeout / 4)

    def resume(self, meter: CostMeter, concurrency: int) -> None:
        self.throttle.lift()
        self.meter, self.throttle = meter, Throttle(concurrency)
        self.wake_sleepers()
        self.halted = self.before_call = None
        self.refused.clear()
        self._good_calls = self._rejections = 0

    def halt(self, error: Exception) -> None:
        self.halted = self.halted or error
        self.throttle.lift()
        self.wake_sleepers()

    def wake_sleepers(self) -> None:
        """Lets waiting batches notice that they are unwanted, or that the budget has room."""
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
        elif len(texts) == 1 and (cause := oversize(self.client.provider, texts[0].item)):
            self._fail(texts, Failure(cause))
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
        meter, throttle = self.meter, self.throttle
        whole = batch_of(texts, self.client.provider.limits)  # Now, not while a slot stands empty.
        async with throttle.slot():
            if not (batch := await self._affordable(texts, whole, meter)):
                return None
            held, reply = meter.hold(batch), None
            try:
                requests = await self._record(texts, batch)
                if self._is_due(texts, meter):
                    reply = await self._call(batch, meter, throttle)
            finally:
                cost = meter.settle(batch, held, reply)
                if meter.budget is not None:
                    self.wake_sleepers()
        if reply is None:
            await self._close(requests, Outcome(CallEnding.UNSENT, STOPPED_UNSENT, cost=cost))
            self.queue.put_back([texts])
        elif isinstance(reply, ProviderError):
            ended = CallEnding.CUT_OFF if reply.fault is Fault.CUT_OFF else CallEnding.FAILED
            if isinstance(reply, UnreachedError) and not reply.was_sent:
                ended = CallEnding.UNSENT
            if reply.fault is Fault.FATAL:
                self.halt(reply)
            await self._close(requests, Outcome(ended, str(reply), *reply.usage[:3], cost))
            return reply
        else:
            await self._accept(texts, requests, reply, cost)
        return None

    def _is_due(self, texts: list[PendingText], meter: CostMeter) -> bool:
        """False if the batch lost its purpose while it waited, or must fit a new run's budget."""
        if self.halted or texts[0].channel in self.refused:
            return False
        return meter is self.meter and all(text.wanted for text in texts)

    async def _affordable(
        self, texts: list[PendingText], batch: Batch, meter: CostMeter
    ) -> Batch | None:
        """The call to make. None if the texts went back to the queue."""
        while self._is_due(texts, meter) and meter.should_wait(batch):
            await self._wake.wait()
        if not self._is_due(texts, meter):
            self.queue.put_back([texts])
            return None
        if not (fitted := meter.fitted(batch)):
            if len(texts) == 1:
                self.halt(meter.exhausted(batch))
            self._halve(texts)
        return fitted

    async def _record(self, texts: list[PendingText], batch: Batch) -> range:
        if not self._journal:
            return range(len(texts))
        if self.before_call:
            self.before_call()
        hints = [references(item.hints) for item in batch.items]
        if weights := await self.client.weights(batch):
            hints = [{**(one or {}), "weights": weights} for one in hints]
        requests = self._journal.add_requests(texts[0].channel, [t.ask for t in texts], hints)
        await self._journal.database.flush()
        await stand_aside()
        return requests

    async def _close(
        self, requests: range, outcome: Outcome, results: dict[int, SavedResult] | None = None
    ) -> None:
        if self._journal:
            self._journal.add_outcome(requests, outcome, results or {})
            await self._journal.database.flush()

    async def _call(
        self, batch: Batch, meter: CostMeter, throttle: Throttle
    ) -> Reply | ProviderError:
        started, deadline = time.monotonic(), asyncio.timeout(None)
        try:
            async with deadline:
                self._calls[deadline] = asyncio.get_running_loop().time(), meter
                reply = await self.client.call(batch)
        except TimeoutError:
            return UnreachedError(Unreached.TIMEOUT, "Given up, with no answer, after Stop.")
        except ProviderError as error:
            if error.fault is Fault.RATE_LIMIT or _timed_out(error):
                throttle.narrow(started)
            return error
        except Exception as error:
            # Such as the project turning confidential. The journal still gets an outcome.
            self.halt(error)
            return ProviderError(Fault.FATAL, safe_message(error))
        finally:
            self._calls.pop(deadline, None)
        self._good_calls += 1
        throttle.note_good_call()
        return reply

    async def _accept(
        self, texts: list[PendingText], requests: range, reply: Reply, cost: float | None
    ) -> None:
        await give_way()  # The next call goes first, as the provider is the slower of the two.
        verdicts = judge(texts, reply, self.client.provider)
        results = {
            n: v for n, v in zip(requests, verdicts, strict=True) if isinstance(v, SavedResult)
        }
        causes = " ".join(dict.fromkeys(v.cause for v in verdicts if isinstance(v, Failure)))
        ended = CallEnding.DONE if results else CallEnding.FAILED
        await self._close(requests, Outcome(ended, causes, *reply.usage[:3], cost), results)
        self._note_uses([text for n, text in zip(requests, texts, strict=True) if n in results])
        for text, verdict in zip(texts, verdicts, strict=True):
            if isinstance(verdict, SavedResult):
                self.queue.settle(text, Result(*verdict))
            elif verdict.answer and verdict.cause != SHIFTED:
                self._repair(text, verdict)
            else:
                self._retry_alone(text, verdict)

    def _note_uses(self, answered: list[PendingText]) -> None:
        """An answer that serves several texts is a saving, and one that serves none is not yet."""
        if not answered:
            return
        channel, repeats = answered[0].channel, []
        for text in answered:
            uses = sum(not order.cancelled for order, _ in text.waiters)
            repeats += [text.item._replace(hints=NO_HINTS)] * (uses - 1)
        self.meter.credit(Batch(channel.source_locale, channel.target_locale, repeats))
        if self._journal and (unclaimed := [text.ask for text in answered if not text.wanted]):
            self._journal.note_unclaimed(channel, unclaimed)

    def _repair(self, text: PendingText, failure: Failure) -> None:
        if not may_ask_again(self.client.provider, text.item):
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
