"""Anthropic's Messages API."""

import re
from urllib.parse import urlencode

from tabloc.providers import failures, prompt
from tabloc.providers.base import Batch, Fault, ProviderError, Reply, Usage
from tabloc.providers.failures import FailureCause
from tabloc.providers.http import HttpRequest, HttpResponse
from tabloc.providers.llm import LanguageModel
from tabloc.providers.service import dig, dig_count, dig_list, dig_text

_BY_STOP = {
    "max_tokens": failures.CUT_OFF,
    "model_context_window_exceeded": failures.CUT_OFF,
    "refusal": failures.REFUSED,
    "schema_enforcement_failed": failures.MALFORMED,
}
_NO_BROWSERS = FailureCause(
    Fault.FATAL,
    "takes no calls from web pages for this key's organisation",
    "Use the command line, or a key of an organisation that allows them.",
)
_INPUTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


class Anthropic(LanguageModel):
    def headers(self, key: str) -> dict[str, str]:
        return {
            **super().headers(key),
            "anthropic-version": "2026-10-21",
            # Without it there is no CORS. The danger is for sites that ship their own key.
            "anthropic-dangerous-direct-browser-access": "true",
        }

    def request(self, batch: Batch, key: str) -> HttpRequest:
        output: dict[str, object] = {"format": {"type": "json_schema", "schema": self.task.schema}}
        body: dict[str, object] = {
            "model": self.settings.model,
            "max_tokens": self.output_limit(batch),
            "system": self.system_message(batch),
            "messages": [{"role": "user", "content": prompt.user_message(batch)}],
            "output_config": output,
        }
        if effort := self.settings.options.get("effort"):
            output["effort"] = effort
        elif self.has_default_model:
            output["effort"], body["thinking"] = "low", {"type": "disabled"}
        return self.post("/v1/messages", key, body)

    def read(self, batch: Batch, data: object, response: HttpResponse) -> Reply:
        usage = Usage(
            sum(dig_count(data, "usage", name) for name in _INPUTS),
            dig_count(data, "usage", "output_tokens"),
        )
        stop = dig_text(data, "stop_reason")
        if not stop and not dig_list(data, "content"):
            raise self.error(failures.UNREADABLE, usage=usage)
        if stop in _BY_STOP:
            raise self.error(_BY_STOP[stop], f"stop reason: {stop}", usage)
        blocks = (block for block in dig_list(data, "content") if dig(block, "type") == "text")
        return self.answer(batch, "".join(dig_text(block, "text") for block in blocks), usage)

    def cause_of(self, status: int, data: object, message: str) -> FailureCause:
        if status == 401 and "CORS requests are not allowed" in message:
            return _NO_BROWSERS
        if dig(data, "error", "details", "error_code") == "enforced_spend_limit_reached":
            return failures.QUOTA
        general = super().cause_of(status, data, message)
        if general is failures.REJECTED:
            if re.search("credit balance|usage limits", message):
                return failures.QUOTA
            setting = r"\bmodel\b|output.(config|format)|effort|max_tokens|anthropic-version"
            if re.search(setting, message):
                return failures.BAD_SETTING
        return general

    def failure(self, response: HttpResponse, data: object) -> ProviderError:
        error = super().failure(response, data)
        passing = error.fault in (Fault.RETRY, Fault.RATE_LIMIT)
        told = response.headers.get("x-should-retry")
        if told == "true" and not passing:
            error.fault = Fault.RETRY
        elif told == "false" and passing:
            error.fault = Fault.FATAL
        return error

    def models_request(self, key: str, after: str = "") -> HttpRequest:
        query = {"limit": "1000", "after_id": after} if after else {"limit": "1000"}
        return self.get(f"/v1/models?{urlencode(query)}", key)

    def models(self, response: HttpResponse) -> tuple[list[str], str]:
        data = self.json_of(response)
        names = [name for model in dig_list(data, "data") if (name := dig_text(model, "id"))]
        return names, dig_text(data, "last_id") if dig(data, "has_more") else ""
