"""The worker's entry point."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from tabloc.errors import TablocError
from tabloc.hosts.browser.bridge import Bridge
from tabloc.hosts.browser.shelf import BrowserShelf


def main() -> None:
    shelf = BrowserShelf()

    async def handle(action: str, args: dict[str, Any], blobs: Sequence[bytes]) -> object:
        if action != "projects":
            raise TablocError(f"There is no action called {action!r}.")
        return [asdict(entry) for entry in await shelf.entries()]

    Bridge().serve(handle)
