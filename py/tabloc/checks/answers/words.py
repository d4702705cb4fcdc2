"""The words of an answer, compared with those of its source."""

import re
from functools import lru_cache
from unicodedata import normalize

WORDS = re.compile(r"[^\W\d_]{2,}").findall
_ACCENTS = re.compile("[\u0300-\u036f]")


@lru_cache(maxsize=256)
def bare(text: str) -> str:
    """In lower case, and without accents."""
    text = text.casefold()
    return text if text.isascii() else normalize("NFC", _ACCENTS.sub("", normalize("NFD", text)))


@lru_cache(maxsize=8)
def own_words(source: str, answer: str) -> list[str]:
    """Those that the answer did not take over, as it does names, commands and borrowed words."""
    taken = set(WORDS(bare(source)))
    plain, written = WORDS(bare(answer)), WORDS(normalize("NFC", answer))
    if len(plain) != len(written):
        return [word for word in written if bare(word) not in taken]
    return [word for word, key in zip(written, plain, strict=True) if key not in taken]
