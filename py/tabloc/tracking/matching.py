"""Pairs the texts of two versions of a file that has no keys."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

_SIMILAR = 0.5
# These two bound the work for each text, so that a wholly rewritten file takes linear time.
_LOOK_AHEAD = 8
_COMPARED_CHARACTERS = 400


def align(old: Sequence[str], new: Sequence[str]) -> list[int | None]:
    """For each new text, the old one that it is a version of.

    Equal texts are paired first, wherever they moved; then similar ones with the same neighbours.
    """
    pairs = pair_equal(old, new)
    for new_gap, old_gap in list(gaps(pairs, len(old))):
        start = 0
        for index in new_gap:
            window = old_gap[start : start + _LOOK_AHEAD]
            scores = [_similarity(old[candidate], new[index]) for candidate in window]
            if scores and max(scores) >= _SIMILAR:
                start += scores.index(max(scores)) + 1
                pairs[index] = old_gap[start - 1]
    return pairs


def align_rewritten(
    old: Sequence[str], new: Sequence[str], old_kinds: Sequence[str], new_kinds: Sequence[str]
) -> list[int | None]:
    """Also pairs texts that were rewritten from scratch, where the outline around them is kept."""
    pairs = align(old, new)
    for new_gap, old_gap in list(gaps(pairs, len(old))):
        if [new_kinds[n] for n in new_gap] == [old_kinds[n] for n in old_gap]:
            pairs[new_gap.start : new_gap.stop] = old_gap
    return pairs


def pair_equal(old: Sequence[str], new: Sequence[str]) -> list[int | None]:
    places: dict[str, deque[int]] = defaultdict(deque)
    for place, text in enumerate(old):
        places[text].append(place)
    pairs: list[int | None] = [None] * len(new)
    taken: set[int] = set()

    def pair(index: int, place: int) -> None:
        both_free = pairs[index] is None and 0 <= place < len(old) and place not in taken
        if both_free and old[place] == new[index]:
            pairs[index] = place
            taken.add(place)

    for index, text in enumerate(new):
        if len(places[text]) == 1:
            pair(index, places[text][0])
    # A text that occurs several times goes with its neighbour, if it can.
    for index in range(len(new)):
        previous = pairs[index - 1] if index else -1
        if previous is not None:
            pair(index, previous + 1)
    for index in reversed(range(len(new))):
        following = pairs[index + 1] if index + 1 < len(new) else len(old)
        if following is not None:
            pair(index, following - 1)
    for index, text in enumerate(new):
        while pairs[index] is None and places[text]:
            pair(index, places[text].popleft())
    return pairs


def gaps(pairs: Sequence[int | None], old_count: int) -> Iterator[tuple[range, range]]:
    """Each stretch of unpaired new texts, with the unpaired old ones after the same neighbour."""
    taken = {place for place in pairs if place is not None}
    start, previous = 0, -1
    for index, place in enumerate([*pairs, old_count]):
        if place is None:
            continue
        if start < index:
            end = previous + 1
            while end < old_count and end not in taken:
                end += 1
            yield range(start, index), range(previous + 1, end)
        start, previous = index + 1, place


def _similarity(old: str, new: str) -> float:
    old, new = old[:_COMPARED_CHARACTERS], new[:_COMPARED_CHARACTERS]
    old_words, new_words = old.casefold().split(), new.casefold().split()
    if min(len(old_words), len(new_words)) < 4:
        return SequenceMatcher(None, old, new, autojunk=False).ratio()
    return SequenceMatcher(None, old_words, new_words, autojunk=False).ratio()
