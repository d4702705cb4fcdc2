"""The base class of language model (LLM) providers."""

from typing import ClassVar

from tabloc.errors import TablocError
from tabloc.providers import hinting, prompt
from tabloc.providers.base import Batch, Limits, ProviderSettings, Reply, Usage
from tabloc.providers.failures import MALFORMED
from tabloc.providers.registry import PROVIDERS
from tabloc.providers.service import HttpService, is_well_formed
from tabloc.providers.task import Task
from tabloc.providers.urls import is_loopback

ENTRY_TOKENS = 12
"""The JSON around one translation."""
# A translation into a script that the tokeniser knows poorly takes this many times the tokens.
_GROWTH = 4


class LanguageModel(HttpService):
    reads_context = True
    limits = Limits(items=40, tokens=1500)
    most_answer_tokens: ClassVar[int] = 12_000
    task = Task()

    def __init__(self, settings: ProviderSettings) -> None:
        super().__init__(settings)
        room = settings.options.get("thinking_tokens", "0")
        if not (room.isascii() and room.isdigit() and len(room) <= 6):
            raise TablocError("The extra output tokens must be a whole number below a million.")

    @property
    def has_default_model(self) -> bool:
        """Only of this one is it known how to turn thinking down. Others may refuse to be told."""
        return self.settings.model == PROVIDERS[self.id].default_model

    def recipe(self) -> dict[str, str]:
        settings = self.settings
        recipe = {
            "base_url": self.base_url,
            "model": settings.model,
            "prompt": prompt.VERSION,
            "task": self.task.name,
            "tone": settings.tone,
            "instructions": settings.instructions,
            # The reply's format and the room for it decide whether an answer comes, not which.
            "reasoning_effort": settings.options.get("reasoning_effort", ""),
            "thinking_level": settings.options.get("thinking_level", ""),
            "effort": settings.options.get("effort", ""),
        }
        return {name: value for name, value in recipe.items() if value}

    def forwards_to(self) -> str:
        # Ollama also answers as `openai` and `anthropic`, on any port.
        may_be_ollama = self.id == "ollama" or is_loopback(self.base_url)
        if may_be_ollama and self.settings.model.lower().endswith((":cloud", "-cloud")):
            return "ollama.com"
        return super().forwards_to()

    def system_message(self, batch: Batch) -> str:
        rules = self.task.rules(prompt.system_message(self.settings))
        return f"{rules}\n\n{hinting.LEGEND}" if hinting.has_hints(batch) else rules

    def output_limit(self, batch: Batch) -> int:
        """Grows with the batch, because a budget has to set all of it aside."""
        source = sum(map(self.task.answer_tokens, batch.items))
        answer = _GROWTH * source + 2 * ENTRY_TOKENS * len(batch.items)
        thinking = 2048 + min(source, 2048) + int(self.settings.options.get("thinking_tokens", 0))
        limit = min(answer, self.most_answer_tokens) + thinking
        return min(limit, batch.output_cap or limit)

    def answer(self, batch: Batch, content: str, usage: Usage) -> Reply:
        texts = prompt.read_answer(
            content, len(batch.items), lambda entry, n: self.task.read(entry, batch.items[n])
        )
        if texts is None:
            raise self.error(MALFORMED, usage=usage)
        return Reply({index: text for index, text in texts.items() if is_well_formed(text)}, usage)
