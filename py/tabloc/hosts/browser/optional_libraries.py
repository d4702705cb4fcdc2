"""Python libraries that are no part of the first download. The service worker keeps them."""

import sys
from pathlib import Path

import js
from pyodide.ffi import JsException
from pyscript.js_modules import host

from tabloc.errors import TablocError


async def load_optional(name: str, purpose: str) -> None:
    path = f"/lib/{name}.zip"
    if path not in sys.path:
        archive = await _download(name, purpose)
        if path not in sys.path:
            Path(path).write_bytes(archive)
            sys.path.append(path)


async def _download(name: str, purpose: str) -> bytes:
    try:
        response = await js.fetch(f"{host.siteUrl}optional/{name}.zip")
        if response.ok:
            return bytes((await response.arrayBuffer()).to_bytes())
    except JsException:
        pass
    raise TablocError(f"The code for {purpose} could not be downloaded. Reload when online.")
