"""What a batch is likely to cost, and the most that it can."""

import json
import re
from functools import cache
from importlib.resources import files
from typing import Any, Literal, NamedTuple

from tabloc.providers import prompt
from tabloc.providers.base import Batch, Provider, Usage, estimate_tokens
from tabloc.providers.hosts import stays_on_device
from tabloc.providers.llm import ENTRY_TOKENS, LanguageModel
from tabloc.providers.machine import MachineTranslator
from tabloc.providers.registry import LOCAL_SERVERS, PROVIDERS

# What a server adds to a request: the chat template, and its own words about the schema.
_FRAMING_TOKENS = 512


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
    if override is not None:
        return override._replace(source="user")
    if stays_on_device(provider) and (
        not provider.base_url or provider.id in (*LOCAL_SERVERS, "libretranslate")
    ):
        return FREE
    info = PROVIDERS.get(provider.id)
    if info is None or provider.base_url != info.base_url:
        return None
    table = _price_list()
    model = provider.settings.model.lower().removeprefix("models/")
    for pattern, rates in table.get("providers", {}).get(provider.id, ()):
        if re.search(pattern, model):
            return Price(rates[0], rates[1], date=table["date"], source="list") if rates else None
    return None


@cache
def _price_list() -> dict[str, Any]:
    """Written at build time by `python -m tooling.prices`. Without it, prices are unknown."""
    path = files("tabloc.providers") / "prices.json"
    return json.loads(path.read_bytes()) if path.is_file() else {}


def expected_usage(provider: Provider, batch: Batch) -> Usage:
    """For the plan. It includes the prompt, but not a model's thinking, which cannot be known."""
    if isinstance(provider, LanguageModel):
        answer = sum(estimate_tokens(item.text) + ENTRY_TOKENS for item in batch.items)
        return Usage(estimate_tokens(_told(provider, batch)), answer + ENTRY_TOKENS)
    if isinstance(provider, MachineTranslator):
        return Usage(characters=provider.billed_characters(batch))
    return Usage(characters=sum(len(item.text) for item in batch.items))


def most_usage(provider: Provider, batch: Batch) -> Usage:
    """For the budget: no token is shorter than a byte, and the request limits the output."""
    if isinstance(provider, LanguageModel):
        told = len(_told(provider, batch).encode(errors="replace"))
        return Usage(told + _FRAMING_TOKENS, provider.output_limit(batch))
    if isinstance(provider, MachineTranslator):
        return Usage(characters=provider.characters(batch))
    return expected_usage(provider, batch)


def _told(provider: Provider, batch: Batch) -> str:
    schema = json.dumps(prompt.SCHEMA, separators=(",", ":"))
    return prompt.system_message(provider.settings) + prompt.user_message(batch) + schema
