"""Google's Gemini API."""

from dataclasses import replace
from urllib.parse import quote, urlencode

from tabloc.providers import failures, prompt
from tabloc.providers.base import Batch, ProviderSettings, Reply, Usage
from tabloc.providers.failures import FailureCause
from tabloc.providers.google import refuses_key
from tabloc.providers.http import HttpRequest, HttpResponse
from tabloc.providers.llm import LanguageModel
from tabloc.providers.service import dig, dig_count, dig_list, dig_text


class Gemini(LanguageModel):
    def __init__(self, settings: ProviderSettings) -> None:
        super().__init__(replace(settings, model=settings.model.removeprefix("models/")))

    def headers(self, key: str) -> dict[str, str]:
        return {"x-goog-api-key": self.checked_key(key)}

    def request(self, batch: Batch, key: str) -> HttpRequest:
        config: dict[str, object] = {
            "maxOutputTokens": self.output_limit(batch),
            "responseMimeType": "application/json",
            "responseJsonSchema": self.task.schema,
        }
        lowest = "minimal" if self.has_default_model else ""
        if level := self.settings.options.get("thinking_level", lowest):
            config["thinkingConfig"] = {"thinkingLevel": level.upper()}
        body = {
            "systemInstruction": {"parts": [{"text": self.system_message(batch)}]},
            "contents": [{"role": "user", "parts": [{"text": prompt.user_message(batch)}]}],
            "generationConfig": config,
        }
        model = quote(self.settings.model, safe="", errors="replace")
        return self.post(f"/v1beta/models/{model}:generateContent", key, body)

    def read(self, batch: Batch, data: object, response: HttpResponse) -> Reply:
        counts = dig(data, "usageMetadata")
        usage = Usage(
            dig_count(counts, "promptTokenCount"),
            dig_count(counts, "candidatesTokenCount") + dig_count(counts, "thoughtsTokenCount"),
        )
        if blocked := dig_text(data, "promptFeedback", "blockReason"):
            raise self.error(failures.REFUSED, f"blocked: {blocked}", usage)
        finish = dig_text(data, "candidates", 0, "finishReason")
        parts = dig_list(data, "candidates", 0, "content", "parts")
        if not finish and not parts:
            raise self.error(failures.UNREADABLE, usage=usage)
        if finish not in ("STOP", "FINISH_REASON_UNSPECIFIED", ""):
            cause = failures.CUT_OFF if finish == "MAX_TOKENS" else failures.REFUSED
            raise self.error(cause, f"finish reason: {finish}", usage)
        spoken = (dig_text(part, "text") for part in parts if not dig(part, "thought"))
        return self.answer(batch, "".join(spoken), usage)

    def cause_of(self, status: int, data: object, message: str) -> FailureCause:
        if refuses_key(data, message):
            return failures.BAD_KEY
        details = dig_list(data, "error", "details")
        violations = (one for detail in details for one in dig_list(detail, "violations"))
        if status == 429 and any("PerDay" in dig_text(one, "quotaId") for one in violations):
            return failures.DAILY_QUOTA
        if dig(data, "error", "status") == "FAILED_PRECONDITION":
            return failures.FORBIDDEN
        general = super().cause_of(status, data, message)
        about_a_setting = any(word in message.lower() for word in ("thinking", "model"))
        return failures.BAD_SETTING if general is failures.REJECTED and about_a_setting else general

    def retry_delay(self, response: HttpResponse, data: object) -> float | None:
        for detail in dig_list(data, "error", "details"):
            if delay := dig_text(detail, "retryDelay"):
                return failures.seconds(delay.removesuffix("s"))
        return super().retry_delay(response, data)

    def models_request(self, key: str, after: str = "") -> HttpRequest:
        query = {"pageSize": "1000", "pageToken": after} if after else {"pageSize": "1000"}
        return self.get(f"/v1beta/models?{urlencode(query)}", key)

    def models(self, response: HttpResponse) -> tuple[list[str], str]:
        data = self.json_of(response)
        names = [
            dig_text(model, "name").removeprefix("models/")
            for model in dig_list(data, "models")
            if "generateContent" in dig_list(model, "supportedGenerationMethods")
        ]
        return names, dig_text(data, "nextPageToken")
