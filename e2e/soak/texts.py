"""What the soak's project should hold, and what the provider should have been sent."""

import json
from collections import Counter
from itertools import count

from testkit.providers import translated

MODEL = "model-a"
BATCHES_IN_FLIGHT = 4
"""Twice Ollama's concurrency."""
BY_HAND = [f"k{n}" for n in range(3)]
_IN_VIEW = [f"k{n}" for n in range(3, 7)]
_REWORDED = 120


class Texts:
    def __init__(self, chance, size):
        self._chance = chance
        self._versions = count()
        self.source = {f"k{n}": self._worded(f"k{n}") for n in range(size)}
        self.by_hand = {}

    def _worded(self, key):
        return f"This is sentence {key} in wording {next(self._versions)} of the file."

    def reword(self):
        others = [key for key in self.source if key not in BY_HAND + _IN_VIEW]
        keys = {*_IN_VIEW, *self._chance.sample(others, _REWORDED)}
        self.source = {k: self._worded(k) if k in keys else v for k, v in self.source.items()}
        return keys

    def typed(self):
        return self._chance.choice(BY_HAND), f"Von Hand, Fassung {next(self._versions)}."

    def file(self):
        return json.dumps(self.source, indent=2)

    def expected(self, locale="de"):
        by_machine = {key: translated(text, locale, MODEL) for key, text in self.source.items()}
        return by_machine | (self.by_hand if locale == "de" else {})


class Bill:
    def __init__(self, server):
        self._server = server
        self._settled = set()

    def settle(self):
        """After a kill and the job that made up for it: only calls in flight came again."""
        calls = [{(call.target, text) for text in call.texts} for call in self._server.calls]
        self._server.reset()
        times = Counter(text for call in calls for text in call)
        assert not self._settled & times.keys(), "a result of an earlier job was paid for again"
        assert max(times.values(), default=0) <= 2
        lost = 0
        for call in calls:
            lost += any(times[text] == 2 for text in call - self._settled)
            self._settled |= call
        assert lost <= BATCHES_IN_FLIGHT
