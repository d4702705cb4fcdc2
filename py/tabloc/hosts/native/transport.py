"""Requests to providers, through httpx."""

import asyncio
from typing import TYPE_CHECKING

from tabloc.providers.http import HttpRequest, HttpResponse
from tabloc.providers.urls import is_loopback
from tabloc.translator.transport import TransportError, Unreached

if TYPE_CHECKING:
    import httpx


class HttpxTransport:
    def __init__(self) -> None:
        self._clients: dict[bool, httpx.AsyncClient] = {}

    async def send(self, request: HttpRequest, timeout: float) -> HttpResponse:
        import httpx  # Slow to import, and many runs send nothing.

        # A proxy from the environment would carry text for localhost off the device.
        use_proxies = not is_loopback(request.url)
        if use_proxies not in self._clients:
            self._clients[use_proxies] = httpx.AsyncClient(trust_env=use_proxies, timeout=None)
        message = httpx.Request(
            request.method, request.url, headers=request.headers, content=request.body
        )
        try:
            async with asyncio.timeout(timeout):
                response = await self._clients[use_proxies].send(message)
        except TimeoutError:
            raise TransportError(Unreached.TIMEOUT) from None
        except httpx.HTTPError:
            raise TransportError(Unreached.NO_CONNECTION) from None
        if response.has_redirect_location:
            raise TransportError(Unreached.REDIRECT)
        return HttpResponse(response.status_code, response.content, dict(response.headers))

    async def aclose(self) -> None:
        for client in self._clients.values():
            await client.aclose()
        self._clients.clear()
