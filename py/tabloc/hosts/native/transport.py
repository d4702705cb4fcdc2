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

        from tabloc.hosts.native.replies import exchange

        # A proxy from the environment would carry text for localhost off the device.
        use_proxies = not is_loopback(request.url)
        if use_proxies not in self._clients:
            self._clients[use_proxies] = httpx.AsyncClient(trust_env=use_proxies, timeout=None)
        steps: list[str] = []

        async def trace(step: str, _: object) -> None:
            steps.append(step)

        message = httpx.Request(
            request.method,
            request.url,
            headers=request.headers,
            content=request.body,
            extensions={"trace": trace},
        )
        try:
            async with asyncio.timeout(timeout):
                return await exchange(self._clients[use_proxies], message)
        except TimeoutError:
            was_sent = any("send_request" in step for step in steps)
            raise TransportError(
                Unreached.TIMEOUT if was_sent else Unreached.NO_CONNECTION
            ) from None

    async def aclose(self) -> None:
        for client in self._clients.values():
            await client.aclose()
        self._clients.clear()
