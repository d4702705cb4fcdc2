"""The HTTP transport protocol. Hosts implement it; the translator does no I/O of its own."""

from enum import StrEnum
from typing import Protocol

from tabloc.errors import TablocError
from tabloc.providers.http import HttpRequest, HttpResponse

MAX_REPLY_BYTES = 32 * 2**20
"""After decompression. A transport reads no further."""


class Unreached(StrEnum):
    """Why no response came, as far as the host can tell."""

    OFFLINE = "offline"
    NO_CONNECTION = "no-connection"
    """Nothing reached the server."""
    DROPPED = "dropped"
    TOO_LARGE = "too-large"
    CORS = "cors"
    TIMEOUT = "timeout"
    REDIRECT = "redirect"
    NEEDS_RELAY = "needs-relay"


class TransportError(TablocError):
    def __init__(self, reason: Unreached) -> None:
        super().__init__(reason.value)
        self.reason = reason


class Transport(Protocol):
    async def send(self, request: HttpRequest, timeout: float) -> HttpResponse:
        """Return the response, whatever its status. Never follow a redirect or send cookies."""
