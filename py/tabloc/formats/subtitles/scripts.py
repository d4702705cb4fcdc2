"""What breaking lines needs to know about writing systems."""

import re
from functools import lru_cache
from unicodedata import category, east_asian_width

from tabloc.lazy_patterns import lazy_pattern

IDEOGRAPHIC = lazy_pattern(
    "[\u3000-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uff9f\U00020000-\U0003ffff]"
)
"""Chinese and Japanese, where a line may end after almost any character."""
UNSPACED = re.compile("[\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff]")
"""Thai, Lao, Tibetan, Burmese and Khmer, whose spaces are between phrases."""
SENTENCE_END = lazy_pattern(r"""[.!?…。！？؟۔।॥։።។။♪♫][\s"'”’“»«」』)\]）]*\Z""")
_ABBREVIATION = lazy_pattern(r"\b(?:Mrs?|Ms|Dr|Prof|St|vs|e\.g|i\.e|Mme|Sra?|Hr|Fr|z\. ?B)\.\Z")


def ends_sentence(text: str) -> bool:
    tail = text[-12:]
    return bool(SENTENCE_END.search(tail)) and not _ABBREVIATION.search(tail)


def joiner(before: str, after: str) -> str:
    """What a line break stands for between two texts."""
    return "" if IDEOGRAPHIC.match(before[-1:]) and IDEOGRAPHIC.match(after) else " "


def width(text: str) -> int:
    """In columns: two for an ideograph, and none for a combining mark."""
    return len(text) if text.isascii() else sum(map(_columns, text))


@lru_cache(maxsize=8192)
def _columns(character: str) -> int:
    if category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if east_asian_width(character) in "WF" else 1
