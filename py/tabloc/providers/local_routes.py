"""The default on-device models for a pair of languages."""

from typing import NamedTuple

from tabloc.model.locales import usual_language
from tabloc.providers.device import has_usual_script

DEFAULT_MODEL = "Xenova/opus-mt-{source}-{target}"
"""Also the recipe of every default route, so that a better choice here costs nobody a run."""
MULTILINGUAL_MODEL = "Xenova/m2m100_418M"

# The OPUS-MT pairs that exist as ONNX. Unfit to be a default are `en-mul`, `en-jap`, which learnt
# from the Bible alone, and `en-hi`, which scores far below the rest.
_FROM_ENGLISH = "af ar cs da de es fi fr hu id it nl ro ru sv uk vi xh zh"
_INTO_ENGLISH = "af ar cs da de es et fi fr hi hu id it ja ko nl pl ru sv th tr uk vi xh zh"
_OTHERS = (
    "da-de de-es de-fr es-de es-fr es-it es-ru fi-de fr-de fr-es fr-ro fr-ru it-es it-fr nl-fr"
    " ro-fr ru-es ru-fr ru-uk uk-ru"
)
_OPUS = {
    **{f"en-{code}": f"en-{code}" for code in _FROM_ENGLISH.split()},
    **{f"{code}-en": f"{code}-en" for code in _INTO_ENGLISH.split()},
    **{pair: pair for pair in _OTHERS.split()},
    **{f"en-{code}": "en-ROMANCE" for code in ("ca", "gl", "pt")},
    **{f"{code}-en": "ROMANCE-en" for code in ("ca", "gl", "pt", "ro")},
    **{f"{code}-en": "bat-en" for code in ("lt", "lv")},
}
_M2M100 = (
    "af am ar ast az ba be bg bn br bs ca ceb cs cy da de el en es et fa ff fi fr fy ga gd gl gu"
    " ha he hi hr ht hu hy id ig ilo is it ja jv ka kk km kn ko lb lg ln lo lt lv mg mk ml mn mr"
    " ms my ne nl no oc or pa pl ps pt ro ru sd si sk sl so sq sr ss su sv sw ta th tl tn tr uk"
    " ur uz vi wo xh yi yo zh zu"
)


class RouteStep(NamedTuple):
    model: str
    source_locale: str
    target_locale: str


def default_route(source: str, target: str) -> list[RouteStep]:
    """One small model, else two through English, else the large one. Empty if none serves."""
    if direct := _opus(source, target):
        return [direct]
    first, second = _opus(source, "en"), _opus("en", target)
    if first and second:
        return [first, second]
    if _in_m2m100(source) and _in_m2m100(target):
        return [RouteStep(MULTILINGUAL_MODEL, source, target)]
    # M2M100 reads and writes each language in one script. OPUS-MT has both for Chinese.
    if first and _in_m2m100(target):
        return [first, RouteStep(MULTILINGUAL_MODEL, "en", target)]
    if second and _in_m2m100(source):
        return [RouteStep(MULTILINGUAL_MODEL, source, "en"), second]
    return []


def _opus(source: str, target: str) -> RouteStep | None:
    pair = _OPUS.get(f"{usual_language(source)}-{usual_language(target)}")
    return RouteStep(f"Xenova/opus-mt-{pair}", source, target) if pair else None


def _in_m2m100(locale: str) -> bool:
    known = map(usual_language, _M2M100.split())
    return usual_language(locale) in known and has_usual_script(locale)
