"""chrF (Popović, 2015) with sacreBLEU's defaults. sacreBLEU itself is too heavy for the tab."""

from collections import Counter
from collections.abc import Iterable

_LONGEST = 6
_RECALL_WEIGHT = 2**2


def _grams(text: str, length: int) -> Counter[str]:
    letters = "".join(text.split())
    return Counter(letters[start : start + length] for start in range(len(letters) - length + 1))


def chrf(pairs: Iterable[tuple[str, str]]) -> float:
    """From 0 to 100, over all these translations, each with its reference."""
    given, wanted, shared = ([0] * _LONGEST for _ in range(3))
    for translation, reference in pairs:
        for order in range(_LONGEST):
            ours, theirs = _grams(translation, order + 1), _grams(reference, order + 1)
            given[order] += ours.total() if theirs else 0
            wanted[order] += theirs.total()
            shared[order] += (ours & theirs).total()
    orders = [order for order in range(_LONGEST) if given[order] and wanted[order]]
    if not any(shared):
        return 0.0
    precision = sum(shared[order] / given[order] for order in orders) / len(orders)
    recall = sum(shared[order] / wanted[order] for order in orders) / len(orders)
    return 100 * (1 + _RECALL_WEIGHT) * precision * recall / (_RECALL_WEIGHT * precision + recall)
