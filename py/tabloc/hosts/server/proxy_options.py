"""The substrate proxy's options."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from tabloc.errors import TablocError
from tabloc.providers.urls import is_loopback
from tabloc.remote.control import checked_name

_ADDRESS = r"([a-z0-9_.-]+|\[[0-9a-f:.]+\])"
_SHORTEST_TOKEN = 16


@dataclass(frozen=True, slots=True)
class ProxyOptions:
    control: str
    router: str
    atespace: str
    plaintext: bool = False
    ca_file: Path | None = None
    server_name: str = ""
    token_file: Path | None = None
    """Holds the bearer token for the cluster."""
    router_ca_file: Path | None = None
    """By default the API's, which also signs a stock router's certificate."""
    router_server_name: str = ""
    router_identity_file: Path | None = None
    """A client certificate that is on the router's allow-list, and its key."""
    origins: Collection[str] = ()
    """The pages that may call it, beside its own."""
    access_token: str = field(default="", repr=False)
    """What its callers must present, if anything."""
    router_plaintext: bool = False
    """Consent to plain HTTP to a router on another machine."""

    @property
    def router_has_tls(self) -> bool:
        is_forwarded = is_loopback(f"http://{self.router}")
        return self._names_router_tls or not (self.router_plaintext or is_forwarded)

    @property
    def _names_router_tls(self) -> bool:
        return bool(self.router_ca_file or self.router_server_name or self.router_identity_file)

    def __post_init__(self) -> None:
        checked_name(self.atespace, "atespace")
        for address in (self.control, self.router):
            if not re.fullmatch(rf"{_ADDRESS}:[0-9]{{1,5}}", address, re.ASCII | re.I):
                raise TablocError(f"{address!r} is not a HOST:PORT.")
        for origin in self.origins:
            if not re.fullmatch(rf"https?://{_ADDRESS}(:[0-9]+)?", origin):
                raise TablocError(f"{origin!r} is not an origin, such as https://example.com.")
        if self.plaintext and (self.ca_file or self.server_name):
            raise TablocError("A CA or a server name is for TLS, which plaintext turns off.")
        if self.router_plaintext and self._names_router_tls:
            raise TablocError("The router's CA, name and certificate are for TLS, not plaintext.")
        if self.router_has_tls and not self._names_router_tls:
            raise TablocError(
                "The router takes TLS, with a client certificate that is on its allow-list:"
                " --substrate-router-cert FILE. For one without TLS, --substrate-router-plaintext"
                " sends texts and keys unencrypted."
            )
        if self.router_has_tls and not (self.router_ca_file or self.ca_file):
            raise TablocError("TLS to the router needs its CA: --substrate-router-ca FILE.")
        if self.access_token and len(self.access_token) < _SHORTEST_TOKEN:
            raise TablocError(f"The access token needs at least {_SHORTEST_TOKEN} characters.")
