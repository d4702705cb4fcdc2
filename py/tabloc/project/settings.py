"""What a project remembers about how it is translated. Never a key."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from tabloc.project.locale_settings import UNSET, LocaleSettings
from tabloc.providers.base import ProviderSettings
from tabloc.providers.prices import Price
from tabloc.tools.steps import DEFAULT_FLOW, Flow, flow_from_json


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
    flow: Flow = DEFAULT_FLOW
    conversation: str = ""
    """In a project that holds one for the Reader, the fingerprint of how it opens."""
    locale_settings: Mapping[str, LocaleSettings] = field(default_factory=dict)

    def of(self, locale: str) -> LocaleSettings:
        return self.locale_settings.get(locale, UNSET)

    @property
    def instructions(self) -> str:
        return self.provider.instructions if self.provider else ""

    def is_new_host(self, host: str) -> bool:
        """A provider on this device has no host."""
        return host not in ("", *self.approved_hosts)

    def hosts_with(self, host: str) -> tuple[str, ...]:
        return (*self.approved_hosts, host) if self.is_new_host(host) else self.approved_hosts

    def to_json(self) -> dict[str, Any]:
        return asdict(replace(self, flow=())) | {"flow": [step.to_json() for step in self.flow]}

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
        tables = values.get("locale_settings", {}).items()
        values["locale_settings"] = {code: LocaleSettings.from_json(own) for code, own in tables}
        if "flow" in values:
            values["flow"] = flow_from_json(values["flow"])
        return cls(**values)
