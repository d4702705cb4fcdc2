"""The substrate proxy's options."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from tabloc.errors import TablocError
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
    """With it, the router is spoken to over TLS."""
    router_server_name: str = ""
    router_identity_file: Path | None = None
    """A client certificate and its key, for a router that asks for one."""
    origins: Collection[str] = ()
    """The pages that may call it, beside its own."""
    access_token: str = field(default="", repr=False)
    """What its callers must present, if anything."""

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
        if not self.router_ca_file and (self.router_server_name or self.router_identity_file):
            raise TablocError("TLS to the router needs its CA: --substrate-router-ca FILE.")
        if self.access_token and len(self.access_token) < _SHORTEST_TOKEN:
            raise TablocError(f"The access token needs at least {_SHORTEST_TOKEN} characters.")
