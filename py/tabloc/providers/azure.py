"""Azure Translator, version 3.0."""

import re
from urllib.parse import urlencode

from tabloc.errors import TablocError
from tabloc.providers import failures, markup
from tabloc.providers.base import Batch, Limits, ProviderSettings, Reply
from tabloc.providers.failures import FailureCause
from tabloc.providers.http import HttpRequest, HttpResponse
from tabloc.providers.machine import MachineTranslator, ServiceLanguage
from tabloc.providers.service import dig, dig_count

_CODES = {"ckb": "ku", "ku": "kmr", "lg": "lug", "ny": "nya", "rn": "run", "hmn": "mww"}
_REGIONS = {("pt", "PT"): "pt-pt", ("fr", "CA"): "fr-ca"}
_BY_CODE = {
    **dict.fromkeys((400003, 400019, 400023, 400035, 400036), failures.LANGUAGE),
    **dict.fromkeys((400050, 400072, 400077), failures.TOO_LARGE),
    403001: failures.QUOTA,
}
_BAD_KEY = failures.BAD_KEY._replace(
    advice="Check the key, and set the region to that of its resource, such as westeurope."
)


class Azure(MachineTranslator):
    # Even a batch of nothing but codes stays under 50,000 characters of markup.
    limits = Limits(items=100, tokens=1000, concurrency=4)
    dialect = markup.HTML._replace(alone='<span class="notranslate" id="{0}">{{{0}}}</span>')

    def __init__(self, settings: ProviderSettings) -> None:
        super().__init__(settings)
        # The portal shows "West Europe" for westeurope.
        self.region = settings.options.get("region", "").replace(" ", "").lower()
        if not re.fullmatch("[a-z0-9-]*", self.region):
            raise TablocError("Azure's region is a name such as westeurope.")

    def code(self, language: ServiceLanguage, *, target: bool) -> str:
        code, script, region, plain = language
        if code in ("zh", "sr", "mn"):
            return f"{code}-{script}"
        return _REGIONS.get((code, region)) or _CODES.get(plain, plain)

    def headers(self, key: str) -> dict[str, str]:
        region = {"Ocp-Apim-Subscription-Region": self.region} if self.region else {}
        return {"Ocp-Apim-Subscription-Key": self.checked_key(key), **region}

    def request(self, batch: Batch, key: str) -> HttpRequest:
        source, target = self.codes(batch.source_locale, batch.target_locale)
        query = urlencode({"api-version": "3.0", "from": source, "to": target, "textType": "html"})
        return self.post(f"/translate?{query}", key, [{"Text": t} for t in self.marked(batch)])

    def read(self, batch: Batch, data: object, response: HttpResponse) -> Reply:
        texts = [dig(one, "translations", 0, "text") for one in self.listed(data)]
        metered = re.fullmatch("[0-9]{1,9}", response.headers.get("x-metered-usage", ""))
        return self.answers(batch, texts, int(metered[0]) if metered else 0)

    def cause_of(self, status: int, data: object, message: str) -> FailureCause:
        if status == 401:
            return _BAD_KEY
        known = _BY_CODE.get(dig_count(data, "error", "code"))
        return known or super().cause_of(status, data, message)
