"""Ways to answer badly, chosen from a seed."""

import random
import re
from collections import Counter
from collections.abc import Sequence

from testkit.providers.wire import Call, Entries

MISCHIEF = ("drop", "duplicate", "reorder", "cut-off", "mangle", "429", "500", "no-answer")
"""All that is played by default. "hang", a silence with the line held open, is on request."""


class Mischief:
    def __init__(self, seed: int, rate: float, kinds: Sequence[str]) -> None:
        if unknown := set(kinds) - {*MISCHIEF, "hang"}:
            raise ValueError(f"No such mischief: {sorted(unknown)}")
        self.seed, self.rate, self.kinds = seed, rate, kinds
        self.attempts: Counter[str] = Counter()

    def choose(self, call: Call, has_ids: bool) -> tuple[str, random.Random]:
        """Depends on the call and how often it has come, never on which thread came first."""
        request = repr((call.target, call.texts))
        self.attempts[request] += 1
        chance = random.Random(f"{self.seed} {request} {self.attempts[request]}")
        # Without ids, no client could tell a reordered answer from a right one.
        kinds = [kind for kind in self.kinds if has_ids or kind != "reorder"]
        return (chance.choice(kinds) if kinds and chance.random() < self.rate else ""), chance


def spoil(kind: str, entries: Entries, chance: random.Random) -> Entries:
    at = chance.randrange(len(entries))
    if kind == "drop":
        return entries[:at] + entries[at + 1 :]
    if kind == "duplicate":
        # The same id again, with its own text or with another item's.
        return [*entries, (entries[at][0], chance.choice(entries)[1])]
    if kind == "reorder":
        return entries[at + 1 :][::-1] + entries[: at + 1][::-1]
    if kind == "mangle":
        return [(id_, _mangled(text, chance)) for id_, text in entries]
    return entries


def _mangled(text: str, chance: random.Random) -> str:
    damage = chance.choice(["", "<99/>", r"\g<0>\g<0>", r"[\1]"])
    return re.sub(r"<(\d+)/?>", damage, text, count=1)
