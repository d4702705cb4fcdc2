"""The words and phrases by which an example is matched to a text."""

from itertools import pairwise

from tabloc.lazy_patterns import lazy_pattern

_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
_WORD = lazy_pattern(f"[{_UNSPACED}]|[^\\W_{_UNSPACED}]+")


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def features_of(text: str) -> list[str]:
    """Its words, less a final s, and each pair of them. Shorter stems found worse examples."""
    stems = [word.removesuffix("s") or word for word in words_of(text)]
    return list(dict.fromkeys((*stems, *map(" ".join, pairwise(stems)))))
