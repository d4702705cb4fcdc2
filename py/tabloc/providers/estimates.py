"""How many tokens or characters a call is likely to use, and how many at most."""

import json

from tabloc.providers import prompt
from tabloc.providers.base import Batch, Provider, Usage, estimate_tokens
from tabloc.providers.llm import ENTRY_TOKENS, LanguageModel
from tabloc.providers.machine import MachineTranslator

# What a server adds to a request: the chat template, and its own words about the schema.
_FRAMING_TOKENS = 512
_SPARE_TOKENS = 64


def expected_usage(provider: Provider, batch: Batch) -> Usage:
    """For the plan. It includes the prompt, but not a model's thinking, which cannot be known."""
    if isinstance(provider, LanguageModel):
        answer = sum(provider.task.answer_tokens(item) + ENTRY_TOKENS for item in batch.items)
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


def least_room(provider: Provider, batch: Batch) -> Usage:
    """`most_usage` under the lowest output limit that is worth a call."""
    most = most_usage(provider, batch)
    asked_for = int(provider.settings.options.get("thinking_tokens", 0)) if most[1] else 0
    answer = 2 * expected_usage(provider, batch).output_tokens + _SPARE_TOKENS + asked_for
    return most._replace(output_tokens=min(answer, most.output_tokens))


def _told(provider: LanguageModel, batch: Batch) -> str:
    schema = json.dumps(provider.task.schema, separators=(",", ":"))
    return provider.system_message(batch) + prompt.user_message(batch) + schema
