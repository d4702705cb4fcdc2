"""What the user has settled about one language: a `[locale.X]` table. Each field is a key of it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from tabloc.errors import TablocError
from tabloc.inline.plurals import categories
from tabloc.model.locales import checked
from tabloc.providers.base import ProviderSettings

CODE = r"[A-Za-z0-9][A-Za-z0-9_+@-]*"


@dataclass(frozen=True, slots=True)
class LocaleSettings:
    fallback: str | Literal[False] = ""
    """The language that shows where it has no text. False for none; empty to go by its files."""
    code: str = ""
    """How paths spell it."""
    plural_forms: tuple[str, ...] = ()
    """What the forms between pipes stand for, in an app that has its own rule."""
    tone: str = ""
    """In place of the project's."""
    instructions: str = ""
    """Added to the project's."""
    style_guide: str = ""
    """The path or name of a Markdown file, which is added to the project's."""
    provider: str = ""
    model: str = ""
    base_url: str = ""
    options: Mapping[str, str] = field(default_factory=dict, hash=False)
    price: tuple[float, ...] = ()
    """US dollars for a million: of tokens in and out, or of characters."""

    def service(self, usual: ProviderSettings | None) -> ProviderSettings | None:
        """Another provider than the `usual` one takes over its voice, but not its address."""
        if self.provider and not (usual and usual.provider == self.provider):
            voice = usual or ProviderSettings("")
            usual = ProviderSettings(self.provider, "", "", voice.tone, voice.instructions)
        return usual and replace(
            usual,
            model=self.model or usual.model,
            base_url=self.base_url or usual.base_url,
            options={**usual.options, **self.options},
        )

    def without_service(self) -> "LocaleSettings":
        return replace(self, provider="", model="", base_url="", options={}, price=())

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "LocaleSettings":
        values: dict[str, Any] = {
            name: tuple(value) if isinstance(value, list) else value
            for name, value in stored.items()
            if name in cls.__dataclass_fields__
        }
        return cls(**values)


UNSET = LocaleSettings()


def checked_locale_settings(given: Mapping[str, LocaleSettings]) -> dict[str, LocaleSettings]:
    """By canonical locale, without those that settle nothing."""
    result: dict[str, LocaleSettings] = {}
    for name, own in given.items():
        locale = checked(name)
        if locale in result:
            raise TablocError(f"{locale} has two tables of settings; keep one")
        if own != UNSET:
            result[locale] = replace(own, fallback=own.fallback and checked(own.fallback))
            _check_fallback(locale, result)
            _check_code(locale, result)
            _check_forms(locale, own.plural_forms)
            if len(own.price) > 2 or not all(0 <= part < float("inf") for part in own.price):
                raise TablocError(f"the price of {locale} must be one or two numbers, not negative")
    return result


def checked_guide_name(name: str) -> str:
    """A stranger's config must not be able to send a provider a file such as `.env`."""
    if not name.lower().endswith((".md", ".markdown")):
        raise TablocError(f"a style guide must be a Markdown file, ending in .md, unlike {name}")
    return name


def _check_fallback(locale: str, settings: Mapping[str, LocaleSettings]) -> None:
    chain = [locale]
    while base := settings.get(chain[-1], UNSET).fallback:
        if base in chain:
            raise TablocError(f"the fallback goes in a circle: {' to '.join([*chain, base])}")
        chain.append(base)


def _check_code(locale: str, settings: Mapping[str, LocaleSettings]) -> None:
    code = settings[locale].code
    if code and not re.fullmatch(CODE, code):
        raise TablocError(f"the code of {locale} may have only letters, digits and - _ + @")
    for other, theirs in settings.items():
        if code and other != locale and theirs.code.lower() == code.lower():
            raise TablocError(f"{other} and {locale} cannot both have the code {code}")


def _check_forms(locale: str, forms: tuple[str, ...]) -> None:
    known = dict.fromkeys(("zero", *categories(locale), "other")) if forms else {}
    for form in forms:
        if form not in known:
            raise TablocError(f"{locale} has no plural form {form!r}; it has {', '.join(known)}")
        if forms.count(form) > 1:
            raise TablocError(f"the plural forms of {locale} name {form!r} twice")
