"""How much of a hidden translation its examples give away. It needs no model."""

from bisect import bisect
from collections.abc import Iterable, Sequence
from heapq import nlargest
from typing import NamedTuple

from tabloc.hints.examples import searched_text
from tabloc.pace import breathe
from tabloc.project.evaluating.sampling import HumanText, Sample
from tabloc.providers.base import Item
from tabloc.providers.markup import without_codes
from tabloc.providers.words import words_of


class Coverage(NamedTuple):
    """Shares of the hidden translations' words, each looked for in the examples of its call."""

    chosen: float
    simple: float
    """With each text's two most similar ones and its two neighbours, whatever they would cost."""


async def coverage_of(sample: Sample, calls: Sequence[Sequence[tuple[int, Item]]]) -> Coverage:
    """Each call has its items, each with the number of its hidden text."""
    sources = [set(words_of(searched_text(text.block.source))) for text in sample.others]
    wanted = chosen = simple = 0
    counted: set[int] = set()
    for call in calls:
        numbers = {number for number, _ in call} - counted
        counted |= numbers
        words: list[str] = []
        plain: list[HumanText] = []
        for text in (sample.hidden[number] for number in numbers):
            words += words_of(searched_text(text.target))
            plain += *_most_similar(text, sample.others, sources), *_neighbours(text, sample.others)
            await breathe()
        examples = (example.target for _, item in call for example in item.hints.examples)
        wanted += len(words)
        chosen += _found(words, map(without_codes, examples))
        simple += _found(words, (searched_text(other.target) for other in plain))
    return Coverage(chosen / (wanted or 1), simple / (wanted or 1))


def _found(words: Sequence[str], texts: Iterable[str]) -> int:
    known = {word for text in texts for word in words_of(text)}
    return sum(word in known for word in words)


def _most_similar(
    text: HumanText, others: Sequence[HumanText], sources: Sequence[set[str]]
) -> list[HumanText]:
    """By Dice's coefficient over words, among all of them."""
    own = set(words_of(searched_text(text.block.source)))
    scores = [len(own & words) / (len(own) + len(words) or 1) for words in sources]
    return [others[place] for place in nlargest(2, range(len(others)), key=scores.__getitem__)]


def _neighbours(text: HumanText, others: Sequence[HumanText]) -> Sequence[HumanText]:
    place = bisect(others, text.place, key=lambda other: other.place)
    return others[max(place - 1, 0) : place + 1]
