"""Which language a text is in, by chardet's models of 49 languages."""

import re
from collections.abc import Iterable
from functools import cache
from math import fsum, sqrt

from tabloc.checks.wording import HAS_LETTER
from tabloc.lazy_patterns import lazy_pattern
from tabloc.model.locales import canonical, is_locale, language, script

_NOT_PROSE = lazy_pattern(r"```.*?(?:```|\Z)|`[^`\n]*`|\$[^$]*\$|https?://\S+|\\\w+", re.DOTALL)
_HAN = lazy_pattern(r"[\u4e00-\u9fff]")
_SAMPLE_LENGTH = 2000
_ALSO_SPELLED = {"nb": "no", "nn": "no"}
# Too alike for a sentence to tell them apart.
_KIN = ("da no sv", "cs sk", "hr sl sr mk bg", "id ms", "ga gd", "es pt", "ru bg mk", "fa ur ar")
_LEAST_BYTES = 30
_FLUENT = 0.2
_CHANCE = 0.3
_LEAD = 1.2
"""By how much a language must beat the expected one, times the root of the text's length."""


@cache
def _models() -> dict[str, tuple[bytes, str]]:
    from chardet import models  # Slow to load, and most commands do without.

    return {code: (model, key) for code, model, key in models.get_enc_index()["utf-8"] if code}


def is_identifiable(code: str) -> bool:
    return code in _models()


class Likeness:
    """How like each language a text is, from 0 to 1. `chardet.detect` names only the winner."""

    def __init__(self, *spellings: str) -> None:
        from chardet import models

        self._score = models.score_with_profile
        self._profiles = [
            models.BigramProfile.for_language(text.encode(errors="ignore")[:2048])
            for text in spellings
        ]

    def to(self, code: str) -> float:
        model = _models()[code]
        scores = [self._score(one, *model, language_weighting=True) for one in self._profiles]
        return fsum(scores) / len(scores)

    def best(self) -> tuple[float, str]:
        return max((self.to(code), code) for code in _models())


def model_code(locale: str) -> str:
    return _ALSO_SPELLED.get(language(locale), language(locale))


def are_kin(one: str, other: str) -> bool:
    return any({one, other} <= set(kin.split()) for kin in _KIN)


def prose_sample(texts: Iterable[str]) -> str:
    """Their start, without code, formulas and addresses."""
    sample = ""
    for text in texts:
        sample = " ".join([sample, *_NOT_PROSE.sub(" ", text[: 5 * _SAMPLE_LENGTH]).split()])
        if len(sample) > _SAMPLE_LENGTH:
            break
    return sample[1 : _SAMPLE_LENGTH + 1]


def likeliest_locale(sample: str) -> str:
    """However slight the evidence. Empty for a text with no letters."""
    code = Likeness(sample).best()[1] if any(map(str.isalpha, sample)) else ""
    if code == "zh":
        han = "".join(_HAN.findall(sample))
        is_traditional = len(han.encode("big5", "ignore")) > len(han.encode("gb2312", "ignore"))
        return "zh-Hant" if is_traditional else "zh-Hans"
    return canonical(code) if is_locale(code) else ""


def rather_than(sample: str, expected: str, least_lead: float = _LEAD) -> str:
    """The language that a text is clearly in instead of the expected one. Mostly there is none."""
    letters = [letter for letter in sample[:400] if letter.isalpha()]
    has_letter = HAS_LETTER.get(script(expected))
    if (
        has_letter
        and len(letters) >= 4
        and 3 * sum(map(bool, map(has_letter, letters))) < len(letters)
    ):
        return likeliest_locale(sample)
    code, size = model_code(expected), len("".join(letters).encode())
    if size < _LEAST_BYTES or not is_identifiable(code):
        return ""
    likeness = Likeness(f" {sample.lower()} ")
    score, found = likeness.best()
    lead = (score - likeness.to(code)) * sqrt(min(size, 150))
    is_clear = score >= _FLUENT and lead >= least_lead and not are_kin(code, found)
    return likeliest_locale(sample.lower()) if is_clear else ""


def is_likelier(sample: str, locale: str, *, than: str) -> bool:
    one, other = model_code(locale), model_code(than)
    if one == other or are_kin(one, other) or not (is_identifiable(one) and is_identifiable(other)):
        return False
    likeness = Likeness(f" {sample.lower()} ")
    return likeness.to(one) > likeness.to(other)


def could_be(sample: str, locale: str) -> bool:
    """Whether no other language fits by more than chance."""
    if not is_identifiable(code := model_code(locale)):
        return False
    likeness = Likeness(f" {sample.lower()} ")
    return (likeness.best()[0] - likeness.to(code)) * sqrt(min(len(sample), 150)) < _CHANCE
