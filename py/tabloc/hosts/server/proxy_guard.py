"""Middleware that checks the substrate proxy's callers. It holds the cluster's credentials."""

from collections.abc import Collection
from hmac import compare_digest

from starlette.datastructures import Headers
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from tabloc.hosts.server.guard import is_loopback_host, size_refusal
from tabloc.remote.messages import SECRET_HEADER

_PAGE_HEADERS = ("authorization", "grpc-timeout", "x-grpc-web", "x-user-agent", SECRET_HEADER)


def guarded(app: ASGIApp, origins: Collection[str], access_token: str) -> ASGIApp:
    return CORSMiddleware(
        _ProxyGuard(app, origins, access_token),
        allow_origins=list(origins),
        allow_methods=["POST"],
        allow_headers=_PAGE_HEADERS,
    )


class _ProxyGuard:
    def __init__(self, app: ASGIApp, origins: Collection[str], access_token: str) -> None:
        self._app = app
        self._origins = origins
        self._authorization = f"Bearer {access_token}".encode() if access_token else b""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await (self._refusal(Headers(scope=scope)) or self._app)(scope, receive, send)

    def _refusal(self, headers: Headers) -> Response | None:
        host = headers.get("host", "").lower()
        # With a token, any name will do: a page that rebinds its name does not know the token.
        if not (self._authorization or is_loopback_host(host)):
            return PlainTextResponse("Call the proxy at 127.0.0.1 or localhost.", 403)
        # Every route is a POST, on which a browser always names the origin.
        if headers.get("origin") not in (None, f"http://{host}", f"https://{host}", *self._origins):
            return PlainTextResponse("This page may not call the proxy. See --allow-origin.", 403)
        given = headers.get("authorization", "").encode("latin-1")
        if self._authorization and not compare_digest(given, self._authorization):
            return PlainTextResponse("The proxy needs its access token.", 401)
        return size_refusal(headers)
