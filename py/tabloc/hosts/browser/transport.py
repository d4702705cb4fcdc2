"""Requests to providers, over fetch."""

import asyncio
import ipaddress
import time
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

import js
from pyodide.ffi import JsException, to_js
from pyscript.js_modules import host

from tabloc.errors import TablocError
from tabloc.hosts.relay_protocol import GREETING, METHOD_HEADER, UNREACHED_HEADER
from tabloc.providers.http import HttpRequest, HttpResponse
from tabloc.providers.urls import RELAYED_ORIGINS
from tabloc.translator.transport import MAX_REPLY_BYTES, TransportError, Unreached

_PROBE_SECONDS = 5
_REFUSAL_SECONDS = 1
_RELAY_NAMES = {origin: name for name, origin in RELAYED_ORIGINS.items()}


class FetchTransport:
    def __init__(self) -> None:
        self._answered: set[int] = set()
        """The kinds of call that have been answered, and so are not refused by CORS."""

    async def send(self, request: HttpRequest, timeout: float) -> HttpResponse:
        try:
            url = js.URL.new(request.url)
        except JsException:
            raise TablocError("The provider's address is not a valid URL.") from None
        if name := _RELAY_NAMES.get(url.origin):
            return await _relay(f"{name}{url.pathname}{url.search}", request, timeout)
        started = time.monotonic()
        response = await _fetch(request.method, url.href, timeout, request.headers, request.body)
        # With the key: some services leave the CORS headers off their answer to a bad one.
        kind = hash((url.origin, url.pathname, *request.headers.values()))
        if response is None:
            was_slow = time.monotonic() - started > _REFUSAL_SECONDS
            raise TransportError(await self._diagnose(url.origin, url.pathname, kind, was_slow))
        self._answered.add(kind)
        return response

    async def _diagnose(self, origin: str, path: str, kind: int, was_slow: bool) -> Unreached:
        """A page is never told why a fetch failed, so probe, with neither key nor text."""
        if not js.navigator.onLine and not _is_loopback(origin):
            return Unreached.OFFLINE
        try:
            if await _fetch("HEAD", origin + path, _PROBE_SECONDS):
                return Unreached.DROPPED
            # An opaque request, which fetch allows only with redirects on, needs no permission.
            listening = await _fetch(
                "HEAD", origin + path, _PROBE_SECONDS, mode="no-cors", redirect="follow"
            )
        except TransportError:
            return Unreached.NO_CONNECTION
        if not listening:
            # A refusal comes at once. A server that has answered before may have died on this call.
            return (
                Unreached.DROPPED
                if was_slow and kind in self._answered
                else Unreached.NO_CONNECTION
            )
        return Unreached.DROPPED if kind in self._answered else Unreached.CORS


async def _relay(target: str, request: HttpRequest, timeout: float) -> HttpResponse:
    if not js.navigator.onLine:
        raise TransportError(Unreached.OFFLINE)
    if not await _relay_is_there():
        raise TransportError(Unreached.NEEDS_RELAY)
    headers = {**request.headers, METHOD_HEADER: request.method}
    response = await _fetch("POST", f"{host.siteUrl}relay/{target}", timeout, headers, request.body)
    if response is None:
        raise TransportError(Unreached.DROPPED)
    if reason := response.headers.get(UNREACHED_HEADER):
        raise TransportError(Unreached(reason))
    return response


async def _relay_is_there() -> bool:
    """Asked before every call: the tab outlives the server, and another may take its port."""
    if not _is_loopback(host.siteUrl):
        return False
    try:
        response = await _fetch("GET", f"{host.siteUrl}relay", _PROBE_SECONDS)
    except TransportError:
        return False
    return response is not None and response.body == GREETING


async def _fetch(
    method: str,
    url: str,
    timeout: float,
    headers: Mapping[str, str] | None = None,
    body: bytes | None = None,
    mode: str = "cors",
    redirect: str = "manual",
) -> HttpResponse | None:
    """None where the browser reports a network error."""
    abort = js.AbortController.new()
    options = {
        "method": method,
        "headers": list((headers or {}).items()),
        "body": body or None,
        "mode": mode,
        "redirect": redirect,
        "credentials": "omit",
        "referrerPolicy": "no-referrer",
        # The answer to a POST is never kept, and "no-store" would repeat its CORS preflight.
        "cache": "default" if method == "POST" else "no-store",
        "signal": abort.signal,
    }
    try:
        prepared = js.Request.new(url, to_js(options))
    except JsException:
        # The browser's own message quotes the value, which may be a key.
        raise TablocError("The key or address has a character that cannot be sent.") from None
    try:
        async with asyncio.timeout(timeout):
            return await _read(await js.fetch(prepared))
    except TimeoutError:
        raise TransportError(Unreached.TIMEOUT) from None
    except JsException:
        return None
    finally:
        abort.abort()


async def _read(response: Any) -> HttpResponse:
    if response.type == "opaqueredirect":
        raise TransportError(Unreached.REDIRECT)
    body = bytearray()
    reader = response.body.getReader() if response.body else None
    try:
        while reader and not (chunk := await reader.read()).done:
            if len(body) + chunk.value.length > MAX_REPLY_BYTES:
                raise TransportError(Unreached.TOO_LARGE)
            body += chunk.value.to_bytes()
    except JsException:
        raise TransportError(Unreached.DROPPED) from None
    headers = js.Object.fromEntries(response.headers).to_py()
    return HttpResponse(response.status, bytes(body), headers)


def _is_loopback(url: str) -> bool:
    name = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(name).is_loopback
    except ValueError:
        return name == "localhost" or name.endswith(".localhost")
