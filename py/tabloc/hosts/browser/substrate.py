"""The substrate adapter in the tab. Its protobuf runtime is fetched on first use."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import js
from pyodide.ffi import JsException
from pyscript.js_modules import host

from tabloc.errors import TablocError

if TYPE_CHECKING:
    from tabloc.remote.jobs import Link
    from tabloc.remote.proxy import Proxy

_RUNTIME = "/lib/protobuf.zip"


class TabSubstrate:
    @property
    def site(self) -> str:
        return str(host.siteUrl).rstrip("/")

    async def link(self, proxy: "Proxy") -> "Link":
        if _RUNTIME not in sys.path:
            runtime = await _download()
            if _RUNTIME not in sys.path:
                Path(_RUNTIME).write_bytes(runtime)
                sys.path.append(_RUNTIME)
        from tabloc.hosts.substrate.link import link_through

        return link_through(proxy)


async def _download() -> bytes:
    try:
        response = await js.fetch(f"{host.siteUrl}optional/protobuf.zip")
        if response.ok:
            return bytes((await response.arrayBuffer()).to_bytes())
    except JsException:
        pass
    raise TablocError("The code for remote runs could not be downloaded. Reload when online.")
