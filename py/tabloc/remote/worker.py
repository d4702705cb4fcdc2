"""Calls to a job's worker. Each one wakes its actor, so make none to a job that is to sleep."""

import time
from typing import TypeVar

from tabloc.errors import TablocError
from tabloc.remote.messages import (
    LONGEST_CAUSE,
    SECRET_HEADER,
    ResultPage,
    ResultsRequest,
    RunRequest,
    TextBatch,
    Verb,
    WorkerPhase,
    WorkerReport,
)
from tabloc.remote.proxy import Proxy
from tabloc.remote.typed_json import JsonShapeError, decode, encode

_Answer = TypeVar("_Answer", WorkerReport, ResultPage)
_TIMEOUT_SECONDS = 70


class WorkerError(TablocError):
    pass


class Worker:
    def __init__(self, proxy: Proxy, name: str, secret: str) -> None:
        self._proxy = proxy
        self._name = name
        self._secret = secret

    async def submit(self, texts: TextBatch) -> WorkerReport:
        return await self._report(Verb.SUBMIT, texts)

    async def run(self, start: RunRequest) -> WorkerReport:
        return await self._report(Verb.RUN, start)

    async def pause(self, wait_seconds: float) -> WorkerReport:
        """It is still running if a call has been in flight for all that time."""
        deadline = time.monotonic() + wait_seconds
        while True:
            report = await self._report(Verb.PAUSE, {})
            if report.phase is not WorkerPhase.RUNNING or time.monotonic() >= deadline:
                return report

    async def progress(self) -> WorkerReport:
        return await self._report(Verb.PROGRESS, {})

    async def results(self, after: int) -> ResultPage:
        return await self._ask(Verb.RESULTS, ResultsRequest(after), ResultPage)

    async def _report(self, verb: Verb, message: object) -> WorkerReport:
        report = await self._ask(verb, message, WorkerReport)
        if min(report.failed, report.spent, report.last, *report.done.values()) < 0:
            raise WorkerError(f"{self._name} sent a report that makes no sense.")
        return report._replace(problem=report.problem[:LONGEST_CAUSE])

    async def _ask(self, verb: Verb, message: object, answer: type[_Answer]) -> _Answer:
        path = f"/substrate/actors/{self._proxy.cluster.atespace}/{self._name}/job/{verb}"
        headers = {"content-type": "application/json", SECRET_HEADER: self._secret}
        response = await self._proxy.post(path, headers, encode(message), _TIMEOUT_SECONDS)
        if response.status != 200:
            cause = response.body[:300].decode(errors="replace").strip()
            raise WorkerError(f"{self._name}: {cause or f'HTTP {response.status}'}")
        try:
            return decode(answer, response.body)
        except JsonShapeError as error:
            raise WorkerError(f"{self._name}: its {error}") from None
