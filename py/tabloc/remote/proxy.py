"""A cluster's address, and the client of its proxy."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from tabloc.errors import TablocError
from tabloc.providers.http import HttpRequest, HttpResponse
from tabloc.providers.urls import canonical_url, is_unencrypted
from tabloc.remote.control import ControlError, checked_name
from tabloc.translator.transport import Transport, TransportError, Unreached

DEFAULT_TEMPLATE = "tabloc-worker"
_REASONS = {
    Unreached.OFFLINE: "you are offline",
    Unreached.CORS: "it refuses this page, or is not a proxy. See its --allow-origin",
    Unreached.TIMEOUT: "it gave no answer in time",
    Unreached.REDIRECT: "it answered with a redirect, which is never followed",
}


class Cluster(NamedTuple):
    proxy: str
    atespace: str
    template: str = DEFAULT_TEMPLATE


def checked_cluster(proxy: str, atespace: str, template: str) -> Cluster:
    try:
        url = canonical_url(proxy)
    except TablocError as error:
        raise TablocError(str(error).replace("base URL", "proxy's address")) from None
    if is_unencrypted(url):
        raise TablocError("A proxy on another machine needs https://: it carries text and keys.")
    return Cluster(
        url, checked_name(atespace.strip(), "atespace"), checked_name(template.strip(), "template")
    )


@dataclass(frozen=True, slots=True)
class Proxy:
    cluster: Cluster
    transport: Transport
    access_token: str = field(default="", repr=False)

    def __post_init__(self) -> None:
        if not (self.access_token.isascii() and self.access_token.isprintable()):
            raise TablocError("The access token has a character that cannot be sent.")

    async def post(
        self, path: str, headers: Mapping[str, str], body: bytes, timeout: float
    ) -> HttpResponse:
        if self.access_token:
            headers = {**headers, "authorization": f"Bearer {self.access_token}"}
        request = HttpRequest("POST", self.cluster.proxy + path, headers, body)
        try:
            return await self.transport.send(request, timeout)
        except TransportError as error:
            reason = _REASONS.get(error.reason, "check that it is running")
            raise ControlError(
                f"The proxy at {self.cluster.proxy} cannot be used: {reason}."
            ) from None
