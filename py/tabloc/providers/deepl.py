"""DeepL, which takes no calls from a page: in a tab they go through `tabloc serve`."""

from collections.abc import Sequence

from tabloc.providers import failures, markup
from tabloc.providers.base import Batch, Limits, ProviderSettings, Reply
from tabloc.providers.counts import with_sample
from tabloc.providers.device_markers import CODES, MarkerText
from tabloc.providers.failures import FailureCause
from tabloc.providers.hinting import address_of
from tabloc.providers.http import HttpRequest, HttpResponse
from tabloc.providers.machine import MachineTranslator, ProtectedText, ServiceLanguage, texts_of
from tabloc.providers.registry import PROVIDERS
from tabloc.providers.service import dig, dig_count, dig_text

_FREE_URL = "https://api-free.deepl.com"
# Plain "more" and "less" fail for a language that has no formality.
_FORMALITY = {"formal": "prefer_more", "informal": "prefer_less"}
_CODES = {"fil": "tl", "ku": "kmr"}
_BY_STATUS = {403: failures.BAD_KEY, 456: failures.QUOTA, 529: failures.RATE_LIMIT}


def _context(batch: Batch) -> str:
    """The text around, which DeepL neither translates nor bills. It has one for a whole call."""
    around = ((h.heading, h.before, h.paragraph, h.after) for h in (i.hints for i in batch.items))
    return "\n".join(dict.fromkeys(text for texts in around for text in texts if text))


class _PlainText:
    """For a call without tag handling: any codes go as markers."""

    def __init__(self, text: str) -> None:
        self._whole = text
        self._markers = MarkerText(text.strip(), CODES)
        self.text = self._markers.text

    def restore(self, answer: str) -> str | None:
        restored = self._markers.restore(answer.strip())
        return restored and self._whole.replace(self._whole.strip(), restored, 1)


class DeepL(MachineTranslator):
    limits = Limits(items=50, tokens=5000, concurrency=4)
    dialect = markup.XML
    reads_surroundings = True

    def __init__(self, settings: ProviderSettings) -> None:
        super().__init__(settings)
        self._without_tags: frozenset[str] | None = None
        """The languages that it lists without tag handling, once it has been asked."""

    def inquiry(self, batch: Batch, key: str) -> HttpRequest | None:
        if self._without_tags is None and any(map(markup.has_codes, texts_of(batch))):
            return self.get("/v3/languages?resource=translate_text&include=beta", key)
        return None

    def learn(self, response: HttpResponse) -> None:
        # A proxy may pass on translations alone.
        listed = [] if response.status in (400, 404, 405) else self.listed(self.json_of(response))
        if self._without_tags is None:
            self._without_tags = frozenset(
                dig_text(one, "lang").upper()
                for one in listed
                if dig(one, "features", "tag_handling") is None
            )

    def _uses_tags(self, batch: Batch) -> bool:
        if not any(map(markup.has_codes, texts_of(batch))):
            return False
        pair = self.codes(batch.source_locale, batch.target_locale)
        return not self._without_tags or self._without_tags.isdisjoint(pair)

    def protected(self, batch: Batch) -> Sequence[ProtectedText]:
        if self._uses_tags(batch):
            return super().protected(batch)
        return [_PlainText(text) for text in texts_of(batch)]

    def endpoint(self, key: str = "") -> str:
        free = key.strip().endswith(":fx") and self.base_url == PROVIDERS["deepl"].base_url
        return _FREE_URL if free else self.base_url

    def _formality(self) -> dict[str, str]:
        formality = _FORMALITY.get(self.settings.tone.lower())
        return {"formality": formality} if formality else {}

    def recipe(self) -> dict[str, str]:
        # The free and the paid address give the same answers, so upgrading costs nothing again.
        url = PROVIDERS["deepl"].base_url if self.base_url == _FREE_URL else self.base_url
        return {"base_url": url, **self._formality()}

    def code(self, language: ServiceLanguage, *, target: bool) -> str:
        code, script, region, plain = language
        plain = _CODES.get(plain, plain)
        if not target:
            return plain.upper()
        variants = {
            "en": "EN-US" if region in ("", "US", "CA", "PH", "PR") else "EN-GB",
            # As in CLDR, Portuguese with no region is Brazil's.
            "pt": "PT-BR" if region in ("", "BR") else "PT-PT",
            "es": "ES" if region in ("", "ES", "GQ") else "ES-419",
            "de": "DE-CH" if region == "CH" else "DE",
            "fr": "FR-CA" if region == "CA" else "FR",
            "zh": f"ZH-{script.upper()}",
        }
        return variants.get(code) or plain.upper()

    def headers(self, key: str) -> dict[str, str]:
        return {"Authorization": f"DeepL-Auth-Key {self.checked_key(key)}"}

    def request(self, batch: Batch, key: str) -> HttpRequest:
        source, target = self.codes(batch.source_locale, batch.target_locale)
        body = {
            "text": self.marked(batch),
            "source_lang": source,
            "target_lang": target,
            "show_billed_characters": True,
            **self._formality(),
        }
        if self._uses_tags(batch):
            body |= {"tag_handling": "xml", "tag_handling_version": "v2"}
        if not self.settings.tone and (formality := _FORMALITY.get(address_of(batch))):
            body["formality"] = formality
        if context := _context(batch):
            body["context"] = context
        return self.post("/v2/translate", key, body)

    def billed_characters(self, batch: Batch) -> int:
        return sum(len(markup.without_codes(with_sample(i.text, i.sample))) for i in batch.items)

    def read(self, batch: Batch, data: object, response: HttpResponse) -> Reply:
        found = self.listed(dig(data, "translations"))
        billed = sum(dig_count(one, "billed_characters") for one in found)
        return self.answers(batch, [dig(one, "text") for one in found], billed)

    def cause_of(self, status: int, data: object, message: str) -> FailureCause:
        if status == 400 and "_lang" in message:
            return failures.LANGUAGE
        return _BY_STATUS.get(status) or super().cause_of(status, data, message)

    def cors_advice(self) -> str:
        return (
            "DeepL refuses calls from web pages. Open Tabloc with `tabloc serve`, which relays "
            "them, or use the command line."
        )
