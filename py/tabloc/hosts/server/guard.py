"""Middleware that checks Host and Origin, since any page can send requests to a loopback port."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY_BYTES = 8 * 1024 * 1024

_RESPONSE_HEADERS = {
    "cache-control": "no-cache",
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "permissions-policy": "camera=(), geolocation=(), microphone=()",
    "referrer-policy": "no-referrer",
    "x-content-type-options": "nosniff",
}
# The one directive that the page's own meta tag cannot carry.
_PAGE_POLICY = "frame-ancestors 'none'"
# A worker that has an address, as a model's has, takes its policy from its script's headers alone.
_SCRIPT_POLICY = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self'"


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                policy = _SCRIPT_POLICY if scope["path"].endswith(".js") else _PAGE_POLICY
                headers = {**_RESPONSE_HEADERS, "content-security-policy": policy}
                MutableHeaders(scope=message).update(headers)
            await send(message)

        await (_refusal(scope) or self._app)(scope, receive, send_with_headers)


def _refusal(scope: Scope) -> Response | None:
    headers = Headers(scope=scope)
    host = headers.get("host", "").lower()
    if not is_loopback_host(host):
        return PlainTextResponse("Open Tabloc at 127.0.0.1 or localhost.", 403)
    origin = headers.get("origin")
    only_reads = scope["method"] in ("GET", "HEAD")
    if origin != f"http://{host}" and not (origin is None and only_reads):
        return PlainTextResponse("Only Tabloc's own page may call this server.", 403)
    return size_refusal(headers)


def is_loopback_host(host: str) -> bool:
    """A foreign name that resolves to this machine is DNS rebinding.

    Any port will do: a tunnel or a container may forward another.
    """
    name, _, port = host.partition(":")
    return name in ("127.0.0.1", "localhost") and (not port or port.isdecimal())


def size_refusal(headers: Headers) -> Response | None:
    if "transfer-encoding" in headers:
        return PlainTextResponse("A request must state its length.", 411)
    if int(headers.get("content-length", 0)) > MAX_BODY_BYTES:
        return PlainTextResponse(f"A request may hold {MAX_BODY_BYTES} bytes at most.", 413)
    return None
