"""Presets for OpenAI-compatible servers, local and hosted."""

from tabloc.providers import failures
from tabloc.providers.base import Fault, Limits, ProviderError
from tabloc.providers.failures import FailureCause
from tabloc.providers.http import HttpResponse
from tabloc.providers.openai import ChatCompletions
from tabloc.providers.registry import PROVIDERS
from tabloc.providers.service import dig, dig_text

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
        # Credit is set aside for the calls under way, and comes back as they end.
        if dig(data, "error", "metadata", "reason") == "in_flight_budget_exhausted":
            return failures.RATE_LIMIT
        return super().cause_of(status, data, message)

    def retry_delay(self, response: HttpResponse, data: object) -> float | None:
        """A page may be unable to read the header, but can read its copy in the body."""
        copy = dig_text(data, "error", "metadata", "headers", "Retry-After")
        return super().retry_delay(response, data) or failures.seconds(copy)


class DeepSeek(ChatCompletions):
    default_format = "json_object"
    # With the room for thinking, this stays within the 8,192 that its older models allow.
    most_answer_tokens = 4096
    limits = Limits(items=40, tokens=1000)

    def dialect(self, limit: int) -> dict[str, object]:
        if self.effort in ("", "none"):
            return {"max_tokens": limit, "thinking": {"type": "disabled"}}
        return super().dialect(limit)


class Mistral(ChatCompletions):
    def cause_of(self, status: int, data: object, message: str) -> FailureCause:
        if dig(data, "type") == "invalid_model":
            return failures.NOT_FOUND
        return super().cause_of(status, data, message)


class AzureOpenAI(ChatCompletions):
    """The model is a deployment's name, which says nothing of what runs behind it."""

    def dialect(self, limit: int) -> dict[str, object]:
        return {"max_completion_tokens": limit, "reasoning_effort": self.effort or None}

    def headers(self, key: str) -> dict[str, str]:
        headers = super().headers(key)
        # The default only shows the form of an address. It could be anybody's resource.
        if self.base_url == PROVIDERS[self.id].base_url:
            raise ProviderError(
                Fault.FATAL, f"{self.label} needs the address of your resource as its base URL."
            )
        return headers

    def cause_of(self, status: int, data: object, message: str) -> FailureCause:
        if status == 404:
            return failures.NOT_FOUND._replace(
                advice="Give your deployment's name as the model, and check the base URL."
            )
        return super().cause_of(status, data, message)

    def models_request(self, key: str, after: str = "") -> None:
        """Its list is of the models that could be deployed, and not of deployments."""
