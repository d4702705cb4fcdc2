"""Seeded texts with a language's statistics: a few common words, a long tail, near repeats."""

import random
from itertools import accumulate

_COMMON = (
    "the to of a and is in you your for this not be that with on or it can are will from an by as "
    "file have has all if when was no new use cannot could at more please select been only name"
)
_ONSETS = "t s r c d l m p n b f v g h w st pr tr ch sh th pl cr sp gr qu j k"
_VOWELS = "e a i o u ea ou io ee ai y"
_CODAS = "_ n r t s l c d m nt st ck ng p ss x"
_ENDINGS = "_ s ed ing e er tion ly ment able ions al"
_WORDS = 30_000
_VARIANT_SHARE = 0.3


def _zipf(count: int) -> list[float]:
    return list(accumulate(1 / (rank + 2.7) for rank in range(count)))


class Language:
    """Like English, or with `unspaced` like Chinese."""

    def __init__(self, *, unspaced: bool = False, seed: int = 1) -> None:
        self._chance = random.Random(seed)
        self._space = "" if unspaced else " "
        self._han = [chr(0x4E00 + offset) for offset in range(3500)]
        self._weights: dict[int, list[float]] = {}
        words = dict.fromkeys(() if unspaced else _COMMON.split())
        while len(words) < _WORDS:
            words[self._unspaced_word() if unspaced else self._spaced_word()] = None
        self._vocabulary = list(words)

    def _pick(self, choices: list[str], count: int = 1) -> list[str]:
        if len(choices) not in self._weights:
            self._weights[len(choices)] = _zipf(len(choices))
        return self._chance.choices(choices, cum_weights=self._weights[len(choices)], k=count)

    def _spaced_word(self) -> str:
        parts = [_ONSETS, _VOWELS, _CODAS] * self._chance.choice((1, 1, 2, 2, 2)) + [_ENDINGS]
        return "".join(self._pick(part.split())[0] for part in parts).replace("_", "")

    def _unspaced_word(self) -> str:
        return "".join(self._pick(self._han, self._chance.choice((1, 2, 2, 2, 3))))

    def sentence(self) -> list[str]:
        """Seven words as a rule; from one to forty."""
        length = round(self._chance.lognormvariate(1.95, 0.6))
        return self._pick(self._vocabulary, min(max(length, 1), 40))

    def edited(self, words: list[str]) -> list[str]:
        """With up to three words in ten replaced, added or dropped, and at least one."""
        words = list(words)
        for _ in range(max(1, round(len(words) * self._chance.uniform(0, 0.3)))):
            place = self._chance.randrange(len(words))
            taken, given = self._chance.choice(((1, 1), (1, 1), (0, 1), (int(len(words) > 1), 0)))
            words[place : place + taken] = self._pick(self._vocabulary, given)
        return words

    def memory(self, size: int) -> list[list[str]]:
        """Distinct sentences, some of which are edits of earlier ones."""
        sentences: list[list[str]] = []
        seen: set[str] = set()
        while len(sentences) < size:
            is_variant = sentences and self._chance.random() < _VARIANT_SHARE
            words = self.edited(self._chance.choice(sentences)) if is_variant else self.sentence()
            if self.spelled(words) not in seen:
                seen.add(self.spelled(words))
                sentences.append(words)
        return sentences

    def queries(self, memory: list[list[str]], count: int) -> list[list[str]]:
        """Three in four are edits of an entry, and the rest are new."""
        return [
            self.edited(self._chance.choice(memory)) if number % 4 else self.sentence()
            for number in range(count)
        ]

    def spelled(self, words: list[str]) -> str:
        text = self._space.join(words)
        return text.capitalize() + "." if self._space else text + "。"
