"""What a project remembers about how it is translated. Never a key."""

from dataclasses import asdict, dataclass
from typing import Any

from tabloc.providers.base import ProviderSettings
from tabloc.providers.prices import Price


@dataclass(frozen=True, slots=True)
class ProjectSettings:
    name: str = ""
    source_locale: str = "en"
    """Assumed for a source file that does not show its language."""
    locales: tuple[str, ...] = ()
    provider: ProviderSettings | None = None
    ignore: tuple[str, ...] = ()
    """Patterns, with * and ?, for the keys that are not to be translated."""
    local_only: bool = False
    """"Nothing leaves this device"."""
    approved_hosts: tuple[str, ...] = ()
    """The hosts that the user has been told will receive this project's text."""
    price: Price | None = None
    """Overrides the provider's list price."""
    budget: float | None = None
    """In US dollars, for each run."""
    concurrency: int | None = None

    @property
    def instructions(self) -> str:
        return self.provider.instructions if self.provider else ""

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "ProjectSettings":
        values: dict[str, Any] = {
            name: tuple(value) if isinstance(value, list) else value
            for name, value in stored.items()
            if name in cls.__dataclass_fields__
        }
        if values.get("provider"):
            values["provider"] = ProviderSettings(**values["provider"])
        if values.get("price"):
            values["price"] = Price(*values["price"])
        return cls(**values)
