"""Providers' prices, and a batch's expected and greatest usage."""

import json
import pkgutil
import re
from datetime import UTC, datetime
from functools import cache, lru_cache
from typing import Any, Literal, NamedTuple

from tabloc.errors import TablocError
from tabloc.providers.base import Provider, Usage
from tabloc.providers.hosts import stays_on_device
from tabloc.providers.registry import LOCAL_SERVERS, PROVIDERS


class Price(NamedTuple):
    """In US dollars for a million."""

    input: float = 0.0
    output: float = 0.0
    characters: float = 0.0
    date: str = ""
    source: Literal["list", "user", "free"] = "user"

    def cost(self, usage: Usage) -> float:
        """The provider's own figure where it gave one."""
        if usage.cost is not None:
            return usage.cost
        return (
            usage.input_tokens * self.input
            + usage.output_tokens * self.output
            + usage.characters * self.characters
        ) / 1e6


FREE = Price(source="free")


def price_of(provider: Provider, override: Price | None = None) -> Price | None:
    """None means unknown. A list price holds only at the provider's own address."""
    if not provider.base_url:
        return FREE
    if override is not None:
        return _checked(provider, override)
    if stays_on_device(provider) and provider.id in (*LOCAL_SERVERS, "libretranslate"):
        return FREE
    info = PROVIDERS.get(provider.id)
    if info is None or provider.base_url != info.base_url:
        return None
    for start, read, written in reversed(_periods(provider.id, provider.settings.model.lower())):
        if start <= datetime.now(UTC).date().isoformat():
            return Price(read, written, date=_price_list()["date"], source="list")
    return None


def bills_tokens(provider: Provider) -> bool:
    """Whether the provider bills by the token, rather than by the character."""
    from tabloc.providers.llm import LanguageModel  # Slow to import.

    return isinstance(provider, LanguageModel)


def _checked(provider: Provider, override: Price) -> Price:
    """A price in the wrong unit would make every call look free, and a budget useless."""
    tokens = bills_tokens(provider)
    if any(override[:3]) and not any(override[:2] if tokens else override[2:3]):
        unit = "for input and output tokens" if tokens else "for characters"
        raise TablocError(f"{provider.label} needs a price {unit}.")
    return override._replace(source="user")


@cache
def _price_list() -> dict[str, Any]:
    """Written at build time by `python -m tooling.prices`. Without it, prices are unknown."""
    try:
        table: dict[str, Any] = json.loads(
            pkgutil.get_data("tabloc.providers", "prices.json") or b"{}"
        )
    except OSError:
        return {}
    return table


@lru_cache(maxsize=64)
def _periods(provider_id: str, model: str) -> list[tuple[str, float, float]]:
    """Each day on which a price starts, oldest first, with its input and output rates."""
    models = _price_list().get("providers", {}).get(provider_id, ())
    return next((periods for rule, periods in models if _matches(rule, model)), [])


def _matches(rule: list[Any], model: str) -> bool:
    match rule:
        case ["or", rules]:
            return any(_matches(one, model) for one in rules)
        case ["and", rules]:
            return all(_matches(one, model) for one in rules)
        case ["regex", pattern]:
            return re.search(pattern, model) is not None
        case ["starts_with", text]:
            return model.startswith(text)
        case ["ends_with", text]:
            return model.endswith(text)
        case ["contains", text]:
            return text in model
        case _:
            return rule == ["equals", model]
