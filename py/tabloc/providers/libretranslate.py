"""LibreTranslate, on your own server or a public one."""

import re

from tabloc.providers import failures, markup
from tabloc.providers.base import Batch, Limits, ProviderSettings, Reply
from tabloc.providers.failures import FailureCause
from tabloc.providers.http import HttpRequest, HttpResponse
from tabloc.providers.machine import MachineTranslator, ServiceLanguage
from tabloc.providers.service import dig
from tabloc.providers.urls import host_of


class LibreTranslate(MachineTranslator):
    limits = Limits(items=25, tokens=1000, concurrency=4)
    dialect = markup.HTML._replace(unescapes=True)

    def __init__(self, settings: ProviderSettings) -> None:
        super().__init__(settings)
        self.needs_key = host_of(self.base_url) == "libretranslate.com"

    def code(self, language: ServiceLanguage, *, target: bool) -> str:
        code, script, region, plain = language
        if code == "zh":
            return f"zh-{script}"
        if (code, region) == ("pt", "BR"):
            return "pt-BR"
        return "tl" if code == "fil" else plain

    def headers(self, key: str) -> dict[str, str]:
        return {}

    def request(self, batch: Batch, key: str) -> HttpRequest:
        source, target = self.codes(batch.source_locale, batch.target_locale)
        body = {"q": self.marked(batch), "source": source, "target": target, "format": "html"}
        key = self.checked_key(key)
        return self.post("/translate", key, {**body, "api_key": key} if key else body)

    def read(self, batch: Batch, data: object, response: HttpResponse) -> Reply:
        return self.answers(batch, self.listed(dig(data, "translatedText")))

    def cause_of(self, status: int, data: object, message: str) -> FailureCause:
        if status in (400, 403) and "api key" in message.lower():
            return failures.BAD_KEY
        if status == 400 and "exceeds" in message:
            return failures.TOO_LARGE
        if status == 400 and re.search(r"is not (supported|available)", message):
            return failures.LANGUAGE
        return super().cause_of(status, data, message)

    def cors_advice(self) -> str:
        return (
            "LibreTranslate allows every origin, so check that no proxy in front of it removes "
            "its Access-Control headers."
        )
