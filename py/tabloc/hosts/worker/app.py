"""The worker's routes. Whoever can reach the router can reach these, hence the job's secret."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from tabloc.errors import TablocError
from tabloc.hosts.server.guard import size_refusal
from tabloc.hosts.worker.job import WorkerJob
from tabloc.hosts.worker.volume import Volume
from tabloc.remote.messages import (
    SECRET_HEADER,
    ResultPage,
    ResultsRequest,
    RunRequest,
    TextBatch,
    Verb,
    WorkerReport,
)
from tabloc.remote.typed_json import decode, encode

_SHORTEST_SECRET = 32


def create_worker(folder: Path) -> Starlette:
    """Opens and generates nothing until a job's first request.

    Every new actor may start from one golden snapshot of this process, taken once it is healthy.
    """
    volume = Volume(folder)
    job = WorkerJob(volume)

    async def health(request: Request) -> Response:
        return PlainTextResponse("ok")

    async def on_job(request: Request) -> Response:
        verb, secret = request.path_params["verb"], request.headers.get(SECRET_HEADER, "")
        if verb not in list(Verb):
            return PlainTextResponse("The worker knows no such request.", 404)
        if refusal := size_refusal(request.headers):
            return refusal
        if len(secret) < _SHORTEST_SECRET:
            return _not_admitted()
        try:
            await volume.database.activate()
            if not volume.admits(secret, may_claim=verb == Verb.SUBMIT):
                return _not_admitted()
            answer = await act(Verb(verb), await request.body())
        except TablocError as error:
            return PlainTextResponse(str(error), 400)
        return Response(encode(answer), media_type="application/json")

    async def act(verb: Verb, body: bytes) -> WorkerReport | ResultPage:
        match verb:
            case Verb.RESULTS:
                return volume.page(decode(ResultsRequest, body).after)
            case Verb.SUBMIT:
                volume.put_texts(decode(TextBatch, body))
            case Verb.RUN:
                job.start(decode(RunRequest, body))
            case Verb.PAUSE:
                await job.pause()
        return job.report()

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        yield
        await job.pause(seconds=None)

    routes = [Route("/health", health), Route("/job/{verb}", on_job, methods=["POST"])]
    return Starlette(routes=routes, lifespan=lifespan)


def _not_admitted() -> Response:
    return PlainTextResponse("The worker does not hold a job with this secret.", 401)
