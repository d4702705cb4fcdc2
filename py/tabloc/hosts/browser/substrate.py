"""The substrate adapter in the tab. Its protobuf runtime is fetched on first use."""

from typing import TYPE_CHECKING

from pyscript.js_modules import host

from tabloc.hosts.browser.optional_libraries import load_optional

if TYPE_CHECKING:
    from tabloc.remote.jobs import ClusterConnection
    from tabloc.remote.proxy import Proxy


class TabSubstrate:
    @property
    def site(self) -> str:
        return str(host.siteUrl).rstrip("/")

    async def link(self, proxy: "Proxy") -> "ClusterConnection":
        await load_optional("protobuf", "remote runs")
        from tabloc.hosts.substrate.link import link_through

        return link_through(proxy)
