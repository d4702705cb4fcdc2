"""The one job that a worker runs.

The provider's key is held only while a run lasts, and never written. After a reboot, a worker
waits to be told to run: a clone that carried on by itself would repeat its parent's work.
"""

import asyncio
import random
from collections import Counter
from contextlib import aclosing
from functools import partial

from tabloc.errors import TablocError
from tabloc.hosts.native.transport import HttpxTransport
from tabloc.hosts.worker.volume import Volume
from tabloc.pace import breathe
from tabloc.providers.base import Item
from tabloc.providers.registry import make_provider
from tabloc.remote.messages import (
    LONGEST_REFUSED,
    Assignment,
    RemoteRefusal,
    RunRequest,
    WorkerPhase,
    WorkerReport,
    digest_of,
)
from tabloc.translator.answers import Answer, Failure, ask_of, channel_of
from tabloc.translator.budget import BudgetError
from tabloc.translator.client import ProviderClient
from tabloc.translator.translator import Translator

# Well under the router's limit for a response. A caller that wants longer asks again.
_PAUSE_SECONDS = 1.0


class _Paused(TablocError):
    pass


class WorkerJob:
    def __init__(self, volume: Volume) -> None:
        self._volume = volume
        self._run: _Run | None = None

    def report(self) -> WorkerReport:
        volume = self._volume
        report = self._run.report() if self._run else volume.last_report()
        last = volume.journal.last_number()
        return report._replace(done=volume.done(), spent=volume.spent(), last=last)

    def start(self, start: RunRequest) -> None:
        """Asking again for the run that is under way changes nothing."""
        if self._run:
            if self._run.assignment != start.assignment or self._run.is_ending:
                raise TablocError("The worker is still waiting for its last calls. Try again.")
            return
        random.seed()  # Actors may share a snapshot's memory, and would back off in step.
        self._run = _Run(self._volume, start)
        self._run.task.add_done_callback(self._forget_run)

    async def pause(self, seconds: float | None = _PAUSE_SECONDS) -> None:
        """Send nothing more, and wait so long for the calls in flight."""
        if run := self._run:
            run.translator.dispatcher.halt(_Paused())
            await asyncio.wait([run.task], timeout=seconds)

    def _forget_run(self, _: asyncio.Task[None]) -> None:
        self._run = None


class _Run:
    def __init__(self, volume: Volume, start: RunRequest) -> None:
        self.assignment = assignment = start.assignment
        self._volume = volume
        self._transport = HttpxTransport()
        self._client = ProviderClient(
            make_provider(assignment.provider),
            self._transport,
            key=start.key,
            may_expose_key=True,  # The job's owner was asked before the key came here.
        )
        self._client.check()
        _check_recipe(self._client, assignment)
        ceiling = assignment.ceiling
        budget = None if ceiling is None else max(ceiling - volume.spent(), 0.0)
        self.translator = Translator(self._client, volume.journal)
        self.translator.begin(
            price=assignment.price, budget=budget, concurrency=assignment.concurrency
        )
        self._known = set(start.known)
        self._failed = 0
        self._cause = ""
        self._unsent = False
        volume.assign(assignment)
        self.task = asyncio.create_task(self._work())

    @property
    def is_ending(self) -> bool:
        return self.translator.dispatcher.halted is not None

    def report(self) -> WorkerReport:
        return WorkerReport(
            WorkerPhase.RUNNING, {}, self._failed, self._cause, is_pausing=self.is_ending
        )

    async def _work(self) -> None:
        dispatcher = self.translator.dispatcher
        async with aclosing(self._transport):
            try:
                await self._order()
            except Exception as error:
                dispatcher.halt(error)
            dispatcher.pump()
            await dispatcher.drain()
        self._client.key = ""
        self._volume.save_report(self._ending(dispatcher.halted))

    async def _order(self) -> None:
        skipped: Counter[str] = Counter()
        for _, source, target, items in self._volume.texts(self.assignment.locales):
            saved = self.translator.look_up(source, target, items)
            missing = [item for item, result in zip(items, saved, strict=True) if not result]
            wanted = [
                item
                for item in missing
                if digest_of(source, target, ask_of(item)) not in self._known
            ]
            skipped[target] += len(missing) - len(wanted)
            self.translator.order(
                source, target, wanted, partial(self._count, source, target, wanted)
            )
            await breathe()
        self._volume.save_skipped(skipped)

    def _count(
        self, source: str, target: str, items: list[Item], index: int, answer: Answer
    ) -> None:
        if not isinstance(answer, Failure):
            return
        if answer.answer:
            digest = digest_of(source, target, ask_of(items[index]))
            said = answer.answer[:LONGEST_REFUSED].encode(errors="replace").decode()
            self._volume.save_refusal(RemoteRefusal(digest, answer.cause, said))
        self._unsent |= not answer.attempted
        self._failed += answer.attempted
        if answer.attempted:
            self._cause = self._cause or answer.cause

    def _ending(self, halted: Exception | None) -> WorkerReport:
        report = self.report()._replace(is_pausing=False)
        if halted is None or (isinstance(halted, _Paused) and not self._unsent):
            return report._replace(phase=WorkerPhase.FINISHED)
        if isinstance(halted, _Paused):
            return report._replace(phase=WorkerPhase.WAITING)
        if isinstance(halted, BudgetError):
            return report._replace(phase=WorkerPhase.OVER_BUDGET)
        # An unforeseen error's text might hold the key.
        cause = str(halted) if isinstance(halted, TablocError) else type(halted).__name__
        return report._replace(phase=WorkerPhase.STOPPED, problem=cause)


def _check_recipe(client: ProviderClient, assignment: Assignment) -> None:
    if channel_of(client.provider, "", "").recipe != assignment.recipe:
        raise TablocError(
            "The worker's image is another release of Tabloc, whose results would not serve"
            " this one. Use a template made from this release."
        )
