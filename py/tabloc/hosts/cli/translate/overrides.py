"""The flags of `tabloc translate`, laid over tabloc.toml."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from tabloc.errors import TablocError
from tabloc.providers.base import ProviderSettings
from tabloc.repository.config import Config
from tabloc.repository.folder import CONFIG


@dataclass(frozen=True, slots=True)
class Overrides:
    """None, or empty, for a flag that was not given."""

    source_locale: str | None = None
    locales: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    provider: str | None = None
    model: str | None = None
    base_url: str | None = None
    tone: str | None = None
    instructions: str | None = None
    options: Mapping[str, str] = field(default_factory=dict)
    budget: float | None = None
    local_only: bool = False

    def over(self, config: Config) -> Config:
        return replace(
            config.with_locales(self.locales) if self.locales else config,
            source_locale=self.source_locale or config.source_locale,
            ignore=self.ignore or config.ignore,
            provider=self._provider(config.provider),
            budget=config.budget if self.budget is None else self.budget,
            local_only=self.local_only or config.local_only,
        )

    def _provider(self, old: ProviderSettings | None) -> ProviderSettings:
        """Another provider takes over the guidance, but not the model or the address."""
        name = self.provider.strip().lower() if self.provider else old and old.provider
        if not name:
            raise TablocError(
                f'Choose a provider: --provider NAME, or in {CONFIG} [provider] name = "NAME".'
            )
        old = old or ProviderSettings(name)
        if old.provider != name:
            old = ProviderSettings(name, tone=old.tone, instructions=old.instructions)
        return ProviderSettings(
            name,
            old.model if self.model is None else self.model,
            old.base_url if self.base_url is None else self.base_url,
            old.tone if self.tone is None else self.tone,
            old.instructions if self.instructions is None else self.instructions,
            {**old.options, **self.options},
        )
