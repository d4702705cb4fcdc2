"""`Host`, the browser's services for the interface, and the tab's session storage."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from tabloc.translator.transport import Transport
from tabloc.ui.core.device import Device
from tabloc.ui.core.installer import Installer
from tabloc.ui.core.project_list import ProjectList
from tabloc.ui.core.substrate import Substrate


@dataclass(frozen=True, slots=True)
class Host:
    projects: ProjectList
    push: Callable[[str, object], None]
    """Sends a topic, with a JSON value or bytes, to this tab's page."""
    has_writer: Callable[[str], Awaitable[bool]]
    """Whether some tab holds the lock of the project with this id."""
    transport: Transport | None = None
    device: Device | None = None
    substrate: Substrate | None = None
    installer: Installer | None = None
    language: str = "en"
    """The browser's language."""
    build: Callable[[], str] = str
    """Differs whenever Tabloc's code, or a library's, does."""


class TabStorage:
    """JSON values that last as long as the tab, over reloads. The page keeps them."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self.values: dict[str, Any] = {}

    def get(self, name: str) -> Any:
        return self.values.get(name)

    def set(self, name: str, value: object) -> None:
        if value is None:
            self.values.pop(name, None)
        else:
            self.values[name] = value
        self._host.push("tab-storage", self.values)
