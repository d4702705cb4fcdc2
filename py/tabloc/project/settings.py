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
    hints: bool = True
    """Whether a text is sent with examples and its surroundings."""
    conversation: str = ""
    """In a project that holds one for the Reader, the fingerprint of how it opens."""
    locale_settings: Mapping[str, LocaleSettings] = field(default_factory=dict)
    style_guide: str = ""
    """The path or name of a Markdown file."""
    guides: Mapping[str, str] = field(default_factory=dict)
    """What the style guides say, by locale. The project's is under the empty one."""

    def of(self, locale: str) -> LocaleSettings:
        return self.locale_settings.get(locale, UNSET)

    def instructions_for(self, locale: str) -> str:
        """The project's and then the language's, each with its style guide."""
        own = self.of(locale)
        parts = (
            self.provider.instructions if self.provider else "",
            self.style_guide and self.guides.get("", ""),
            own.instructions,
            own.style_guide and self.guides.get(locale, ""),
        )
        return "\n\n".join(part.strip() for part in parts if part.strip())

    def tone_for(self, locale: str) -> str:
        return self.of(locale).tone or (self.provider.tone if self.provider else "")

    def provider_for(self, locale: str) -> ProviderSettings | None:
        """The language's own provider or else the project's, in the language's voice."""
        service = self.of(locale).service(self.provider)
        return service and replace(
            service, tone=self.tone_for(locale), instructions=self.instructions_for(locale)
        )

    def price_for(self, locale: str) -> Price | None:
        """The price that the user gave. The project's holds only for the project's model."""
        match self.of(locale).price:
            case (characters,):
                return Price(characters=characters)
            case (tokens_in, tokens_out):
                return Price(tokens_in, tokens_out)
        is_usual = billed_as(self.provider_for(locale)) == billed_as(self.provider)
        return self.price if is_usual else None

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


def billed_as(chosen: ProviderSettings | None) -> tuple[str, str, str] | None:
    """What a price that the user gave is the price of."""
    return (chosen.provider, chosen.base_url, chosen.model) if chosen else None
