"""How the interface reaches agent-substrate. The browser host implements this."""

from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from tabloc.remote.jobs import ClusterConnection
    from tabloc.remote.proxy import Proxy

CLUSTER = "remote cluster"
"""The preference that holds this device's cluster. Without it, no remote control is shown."""


class Substrate(Protocol):
    @property
    def site(self) -> str:
        """The app's own address, which is also the proxy's under `tabloc serve --substrate`."""

    async def link(self, proxy: "Proxy") -> "ClusterConnection": ...
