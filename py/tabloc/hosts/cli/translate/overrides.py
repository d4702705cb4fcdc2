"""The flags of `tabloc translate`, laid over tabloc.toml."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from tabloc.errors import TablocError
from tabloc.project.locale_settings import LocaleSettings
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
    no_hints: bool = False

    def over(self, config: Config) -> Config:
        return replace(
            config.with_locales(self.locales) if self.locales else config,
            source_locale=self.source_locale or config.source_locale,
            ignore=self.ignore or config.ignore,
            provider=self._provider(config),
            locale_settings={
                locale: self._language(own, config.provider)
                for locale, own in config.locale_settings.items()
            },
            budget=config.budget if self.budget is None else self.budget,
            local_only=self.local_only or config.local_only,
            hints=config.hints and not self.no_hints,
        )

    def _language(self, own: LocaleSettings, usual: ProviderSettings | None) -> LocaleSettings:
        """--provider and --tone hold for every language, and --model for all of that provider."""
        own = own if self.tone is None else replace(own, tone="")
        project = usual.provider if usual else ""
        name = self.provider.strip().lower() if self.provider else project
        if (own.provider or project) != name:
            return own.without_service() if self.provider else own
        is_same_model = self.model is None and self.base_url is None
        return replace(
            own,
            model=own.model if self.model is None else "",
            base_url=own.base_url if self.base_url is None else "",
            options={name: own.options[name] for name in own.options.keys() - self.options.keys()},
            price=own.price if is_same_model else (),
        )

    def _provider(self, config: Config) -> ProviderSettings | None:
        """Another provider takes over the guidance, but not the model or the address."""
        old = config.provider
        name = self.provider.strip().lower() if self.provider else old and old.provider
        if not name:
            locales = self.locales or config.all_locales
            flags = (self.model, self.base_url, self.tone, self.instructions, self.options)
            if locales and all(config.of(code).provider for code in locales) and not any(flags):
                return None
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
