"""The Translator API that is built into some browsers."""

from functools import partial

from tabloc.model.locales import language, script
from tabloc.providers.base import BUILT_IN, Engine, Limits
from tabloc.providers.device import Model, SentenceProvider, has_usual_script


class BrowserTranslator(SentenceProvider):
    id = "browser"
    label = "The browser's translator"
    limits = Limits(items=10, tokens=300, concurrency=1)

    def recipe(self) -> dict[str, str]:
        return {}

    def check_languages(self, source_locale: str, target_locale: str) -> None:
        super().check_languages(source_locale, target_locale)
        # The API falls back to the bare language, and would answer in the wrong script.
        if not has_usual_script(target_locale) and language(target_locale) != "zh":
            raise self.unserved(source_locale, target_locale)

    async def model_for(self, source_locale: str, target_locale: str, engine: Engine) -> Model:
        return partial(engine.translate, BUILT_IN, api_code(source_locale), api_code(target_locale))


def api_code(locale: str) -> str:
    if language(locale) == "zh":
        return "zh-Hant" if script(locale) == "Hant" else "zh"
    # Chrome has Bokmål only under the code of Norwegian as a whole.
    return "no" if language(locale) == "nb" else locale
