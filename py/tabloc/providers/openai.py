"""OpenAI's chat completions, as OpenAI and any compatible server speak them."""

import re
from typing import ClassVar

from tabloc.errors import TablocError
from tabloc.providers import failures, prompt
from tabloc.providers.base import Batch, Fault, ProviderSettings, Reply, Usage
from tabloc.providers.failures import FailureCause
from tabloc.providers.http import HttpRequest, HttpResponse
from tabloc.providers.llm import LanguageModel
from tabloc.providers.service import dig, dig_count, dig_list, dig_text
from tabloc.providers.urls import host_of

_FORMATS = ("json_schema", "json_object", "text")
_BY_CODE = {
    "insufficient_quota": failures.QUOTA,
    "billing_hard_limit_reached": failures.QUOTA,
    "invalid_api_key": failures.BAD_KEY,
    "model_not_found": failures.NOT_FOUND,
    "context_length_exceeded": failures.TOO_LARGE,
    "exceed_context_size_error": failures.TOO_LARGE,
    "content_filter": failures.REFUSED,
    "invalid_prompt": failures.REFUSED,
    "unsupported_parameter": failures.BAD_SETTING,
    "unsupported_value": failures.BAD_SETTING,
    "unknown_parameter": failures.BAD_SETTING,
}
_BY_FINISH = {
    "length": failures.CUT_OFF,
    "model_length": failures.CUT_OFF,
    "max_tokens": failures.CUT_OFF,
    "abort": failures.UNAVAILABLE,
    "content_filter": failures.REFUSED,
    "error": failures.UNAVAILABLE,
    "aborted": failures.UNAVAILABLE,
    "insufficient_system_resource": failures.UNAVAILABLE,
}
_BAD_FORMAT = failures.BAD_SETTING._replace(
    advice="Set the provider's reply format (response_format) to json_object or text."
)
_OLDER_LIMIT = FailureCause(
    Fault.RETRY, "wants the output limit under its newer name", "It is sent that way from now on."
)


class ChatCompletions(LanguageModel):
    default_format: ClassVar[str] = "json_schema"

    def __init__(self, settings: ProviderSettings) -> None:
        super().__init__(settings)
        self.format = settings.options.get("response_format", self.default_format)
        self.effort = settings.options.get("reasoning_effort", "")
        if self.format not in _FORMATS:
            raise TablocError(f"The reply format must be one of: {', '.join(_FORMATS)}.")

    def dialect(self, limit: int) -> dict[str, object]:
        """The parameters on which servers differ. Those that are None are not sent."""
        return {"max_tokens": limit, "reasoning_effort": self.effort or None}

    def request(self, batch: Batch, key: str) -> HttpRequest:
        body = {
            "model": self.settings.model,
            "messages": [
                {
                    "role": "system",
                    "content": self.system_message(batch),
                },
                {"role": "user", "content": prompt.user_message(batch)},
            ],
            "response_format": self._response_format(),
            **self.dialect(self.output_limit(batch)),
        }
        sent = {name: value for name, value in body.items() if value is not None}
        return self.post("/chat/completions", key, sent)

    def _response_format(self) -> dict[str, object] | None:
        if self.format != "json_schema":
            return None if self.format == "text" else {"type": self.format}
        schema = {"name": "translations", "strict": True, "schema": self.task.schema}
        return {"type": "json_schema", "json_schema": schema}

    def usage(self, data: object) -> Usage:
        read = dig_count(data, "usage", "prompt_tokens")
        # Some compatible servers count thinking in the total alone.
        written = max(
            dig_count(data, "usage", "completion_tokens"),
            dig_count(data, "usage", "total_tokens") - read,
        )
        cost = dig(data, "usage", "cost")
        known = type(cost) in (int, float) and 0 <= cost < 1e9
        return Usage(read, written, cost=float(cost) if known else None)

    def read(self, batch: Batch, data: object, response: HttpResponse) -> Reply:
        usage, choice = self.usage(data), dig(data, "choices", 0)
        if not isinstance(choice, dict):
            raise self.error(failures.UNREADABLE, usage=usage)
        if refusal := dig_text(choice, "message", "refusal"):
            raise self.error(failures.REFUSED, refusal, usage)
        # Servers have many words for a normal end, or none. Then the content decides.
        if (finish := dig_text(choice, "finish_reason")) in _BY_FINISH:
            said = dig_text(choice, "error", "message") or f"finish reason: {finish}"
            raise self.error(_BY_FINISH[finish], said, usage)
        parts = dig_list(choice, "message", "content")
        content = dig_text(choice, "message", "content") or "".join(
            dig_text(part, "text") for part in parts if dig(part, "type") == "text"
        )
        return self.answer(batch, content, usage)

    def cause_of(self, status: int, data: object, message: str) -> FailureCause:
        for field in ("code", "type"):
            if known := _BY_CODE.get(dig_text(data, "error", field)):
                return known
        general = super().cause_of(status, data, message)
        if general is not failures.REJECTED:
            return general
        said = f"{dig_text(data, 'error', 'param')} {message}".lower()
        if "response_format" in said or "json_schema" in said:
            return _BAD_FORMAT
        about_a_setting = re.search(r"\bmodels?\b|reasoning|thinking|max_\w*tokens", said)
        return failures.BAD_SETTING if status == 422 or about_a_setting else general

    def models_request(self, key: str, after: str = "") -> HttpRequest | None:
        return self.get("/models", key)

    def models(self, response: HttpResponse) -> tuple[list[str], str]:
        names = {dig_text(model, "id") for model in dig_list(self.json_of(response), "data")}
        return sorted(names - {""}), ""


class OpenAI(ChatCompletions):
    def __init__(self, settings: ProviderSettings) -> None:
        super().__init__(settings)
        host = host_of(self.base_url)
        self.official = host == "api.openai.com" or host.endswith(".api.openai.com")
        self.needs_key = self.official
        self.label = "OpenAI" if self.official else "The OpenAI-compatible server"
        # Many compatible servers read only the older name, and would run with no limit at all.
        # Those that want the newer one say so.
        self._limit_name = "max_completion_tokens" if self.official else "max_tokens"

    def cause_of(self, status: int, data: object, message: str) -> FailureCause:
        names_both = "max_tokens" in message and "max_completion_tokens" in message
        if status in (400, 422) and names_both and re.search("support|instead", message):
            self._limit_name = "max_completion_tokens"
            return _OLDER_LIMIT
        return super().cause_of(status, data, message)

    def dialect(self, limit: int) -> dict[str, object]:
        return {
            self._limit_name: limit,
            "reasoning_effort": self.effort or ("none" if self.has_default_model else None),
            "store": False if self.official else None,
        }
