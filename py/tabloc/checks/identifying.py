"""Which language a text is in, by chardet's models of 49 languages."""

from functools import cache
from statistics import fmean

from chardet import models


@cache
def _models() -> dict[str, tuple[bytes, str]]:
    return {code: (model, key) for code, model, key in models.get_enc_index()["utf-8"] if code}


def is_identifiable(code: str) -> bool:
    return code in _models()


class Likeness:
    """How like each language a text is, from 0 to 1. `chardet.detect` names only the winner."""

    def __init__(self, *spellings: str) -> None:
        self._profiles = [
            models.BigramProfile.for_language(text.encode(errors="ignore")[:2048])
            for text in spellings
        ]

    def to(self, code: str) -> float:
        return fmean(
            models.score_with_profile(profile, *_models()[code], language_weighting=True)
            for profile in self._profiles
        )

    def best(self) -> tuple[float, str]:
        return max((self.to(code), code) for code in _models())
