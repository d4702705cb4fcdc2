"""Installing Python packages in the tab. The browser host implements this."""

from typing import Protocol


class Installer(Protocol):
    async def install(self, wanted: str, wheel: bytes | None, index: str) -> tuple[str, bytes]:
        """`wanted` is a wheel's file name, or else a requirement.

        Gives the distribution's name, and a bundle of its files and its dependencies'.
        """

    def restore(self, bundle: bytes) -> None:
        """Make a bundle importable, with no network."""

    async def uninstall(self, name: str) -> None: ...
