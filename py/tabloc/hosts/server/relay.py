"""The relay, which forwards the page's calls to providers that refuse browsers."""

import asyncio
from collections.abc import Mapping
from functools import cache
from urllib.parse import quote

import httpx
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from tabloc.hosts.native.replies import exchange
from tabloc.hosts.relay_protocol import GREETING, METHOD_HEADER, UNREACHED_HEADER
from tabloc.translator.transport import TransportError, Unreached

_METHODS = ("GET", "POST")
_REQUEST_HEADERS = (b"accept", b"authorization", b"content-type")
_RESPONSE_HEADERS = ("content-type", "retry-after")
# The page has its own, shorter limit. This one only frees the connection.
_TIMEOUT_SECONDS = 300

# Loading the certificates takes longer than many calls do.
_ssl_context = cache(httpx.create_ssl_context)


def relay_routes(upstreams: Mapping[str, str]) -> list[Route]:
    """`upstreams` maps each name that a caller may give to the origin that it stands for."""

    async def greet(request: Request) -> Response:
        return PlainTextResponse(GREETING)

    async def forward(request: Request) -> Response:
        origin = upstreams.get(request.path_params["name"])
        if origin is None:
            return PlainTextResponse("The relay does not know that provider.", 404)
        method = request.headers.get(METHOD_HEADER, "POST")
        if method not in _METHODS:
            return PlainTextResponse("The relay passes on GET and POST only.", 405)
        # The caller's part goes in as a path, so nothing in it can change the host.
        url = httpx.URL(origin).copy_with(
            path="/" + quote(request.path_params["path"]),
            query=request.scope["query_string"] or None,
        )
        headers = [pair for pair in request.headers.raw if pair[0] in _REQUEST_HEADERS]
        body = await request.body()
        message = httpx.Request(method, url, headers=headers, content=body)
        try:
            async with (
                asyncio.timeout(_TIMEOUT_SECONDS),
                httpx.AsyncClient(verify=_ssl_context(), timeout=None) as client,
            ):
                reply = await exchange(client, message)
        except TimeoutError:
            return _unreached(Unreached.TIMEOUT)
        except TransportError as error:
            return _unreached(error.reason)
        passed = {name: reply.headers[name] for name in _RESPONSE_HEADERS if name in reply.headers}
        return Response(reply.body, reply.status, passed)

    return [Route("/relay", greet), Route("/relay/{name}/{path:path}", forward, methods=["POST"])]


def _unreached(reason: Unreached) -> Response:
    return Response(status_code=502, headers={UNREACHED_HEADER: reason.value})
