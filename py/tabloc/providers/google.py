"""Google Cloud Translation, version 2."""

import re

from tabloc.providers import failures
from tabloc.providers.base import Batch, Limits, Reply
from tabloc.providers.failures import FailureCause
from tabloc.providers.http import HttpRequest, HttpResponse
from tabloc.providers.machine import MachineTranslator, ServiceLanguage
from tabloc.providers.service import dig, dig_list, dig_text

_CODES = {"nb": "no", "fil": "tl"}
_SCRIPTS = {
    ("zh", "Hans"): "zh-CN",
    ("zh", "Hant"): "zh-TW",
    ("pa", "Arab"): "pa-Arab",
    ("ms", "Arab"): "ms-Arab",
    ("mni", "Mtei"): "mni-Mtei",
}
_REGIONS = {("pt", "PT"): "pt-PT", ("fr", "CA"): "fr-CA"}


def refuses_key(data: object, message: str) -> bool:
    """Google's APIs answer a bad key with 400."""
    reasons = (dig_text(detail, "reason") for detail in dig_list(data, "error", "details"))
    return "API_KEY_INVALID" in reasons or bool(re.search("API key (not valid|expired)", message))


class Google(MachineTranslator):
    # Before markup, that is under the 5,000 characters that Google advises for a request.
    limits = Limits(items=128, tokens=1600)

    def code(self, language: ServiceLanguage, *, target: bool) -> str:
        code, script, region, plain = language
        return (
            _SCRIPTS.get((code, script)) or _REGIONS.get((code, region)) or _CODES.get(plain, plain)
        )

    def headers(self, key: str) -> dict[str, str]:
        # Not `?key=`: URLs end up in consoles and logs.
        return {"x-goog-api-key": self.checked_key(key)}

    def request(self, batch: Batch, key: str) -> HttpRequest:
        source, target = self.codes(batch.source_locale, batch.target_locale)
        body = {"q": self.marked(batch), "source": source, "target": target, "format": "html"}
        return self.post("/language/translate/v2", key, body)

    def read(self, batch: Batch, data: object, response: HttpResponse) -> Reply:
        found = self.listed(dig(data, "data", "translations"))
        return self.answers(batch, [dig(one, "translatedText") for one in found])

    def cause_of(self, status: int, data: object, message: str) -> FailureCause:
        said = message.lower()
        if refuses_key(data, message):
            return failures.BAD_KEY
        if status == 403 and "daily limit" in said:
            return failures.DAILY_QUOTA
        if status == 403 and "rate limit" in said:
            return failures.RATE_LIMIT
        # The languages are the only values in a request that can be invalid.
        if status == 400 and re.search("language|invalid value", said):
            return failures.LANGUAGE
        if status == 400 and re.search("exceeds the limit|too many text", said):
            return failures.TOO_LARGE
        return super().cause_of(status, data, message)
