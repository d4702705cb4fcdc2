"""Presets for OpenAI-compatible servers: Ollama, llama.cpp, LM Studio, OpenRouter, DeepSeek."""

from tabloc.providers import failures
from tabloc.providers.base import Fault, Limits
from tabloc.providers.failures import FailureCause
from tabloc.providers.openai import ChatCompletions
from tabloc.providers.service import dig

# The prompt, a batch and its answer fit a context of 4,096 tokens, which is a common default.
_LOCAL = Limits(items=12, tokens=500, concurrency=2, timeout=600.0, hints=1.0)


class Ollama(ChatCompletions):
    limits = _LOCAL

    def dialect(self, limit: int) -> dict[str, object]:
        return {"max_tokens": limit, "reasoning_effort": self.effort or "none"}

    def cause_of(self, status: int, data: object, message: str) -> FailureCause:
        if status == 403 and not message:
            return FailureCause(Fault.FATAL, "refused this page", self.cors_advice())
        if status == 404:
            return failures.NOT_FOUND._replace(
                advice="Fetch the model with `ollama pull`, or check its name and the base URL."
            )
        return super().cause_of(status, data, message)

    def cors_advice(self) -> str:
        return "Set OLLAMA_ORIGINS to this page's origin, and restart Ollama."


class LlamaCpp(ChatCompletions):
    limits = _LOCAL

    def dialect(self, limit: int) -> dict[str, object]:
        thinking = self.effort not in ("", "none")
        return {**super().dialect(limit), "chat_template_kwargs": {"enable_thinking": thinking}}

    def cors_advice(self) -> str:
        return (
            "Check that llama-server, and any proxy in front of it, allows this page's origin, "
            "and that the browser lets this page reach the local network."
        )


class LmStudio(ChatCompletions):
    limits = _LOCAL

    def cors_advice(self) -> str:
        return (
            'Turn on "Enable CORS" in LM Studio\'s server settings, or start it with '
            "`lms server start --cors`."
        )


class OpenRouter(ChatCompletions):
    def dialect(self, limit: int) -> dict[str, object]:
        reasoning = {"effort": self.effort} if self.effort else None
        return {"max_completion_tokens": limit, "reasoning": reasoning}

    def cause_of(self, status: int, data: object, message: str) -> FailureCause:
        if status == 403 and (dig(data, "error", "metadata", "reasons") or "flagged" in message):
            return failures.REFUSED
        return super().cause_of(status, data, message)


class DeepSeek(ChatCompletions):
    default_format = "json_object"
    # With the room for thinking, this stays within the 8,192 that its older models allow.
    most_answer_tokens = 4096
    limits = Limits(items=40, tokens=1000)

    def dialect(self, limit: int) -> dict[str, object]:
        if self.effort in ("", "none"):
            return {"max_tokens": limit, "thinking": {"type": "disabled"}}
        return super().dialect(limit)
