"""Kills at a random moment of a phase, and counts where each kill really landed."""

import os
import random
import threading
import time
from collections import Counter

PHASES = ("import", "run", "edit", "export", "migration")
KILLS = int(os.environ.get("TABLOC_KILLS", 0))
"""As `make soak` sets it. Otherwise each test kills once in each phase."""
SEED = os.environ.get("TABLOC_SEED", "0")
_PATIENCE_SECONDS = 120


class Killer:
    def __init__(self, name):
        self.name = name
        self.chance = random.Random(f"{SEED} {name}")
        self.aimed, self.landed = Counter(), Counter()
        self._began = {}
        self._seconds = {}
        """How long each phase last took, which sets the range of the delay."""
        self._mark = None
        self._begun = threading.Event()

    def rounds(self, kills):
        for start in range(0, kills, len(PHASES)):
            yield from self.chance.sample(PHASES, min(len(PHASES), kills - start))

    def hear(self, line):
        edge, mark = line.split()
        if edge == "begin":
            self._began[mark] = time.monotonic()
            if mark == self._mark:
                self._begun.set()
        else:
            seconds = time.monotonic() - self._began.pop(mark)
            # Work that follows a kill is only what was left of it, and so says too little.
            if mark == self._mark:
                self._seconds[mark] = seconds
            self._seconds.setdefault(mark, seconds / 4)  # The first time is by far the slowest.

    def aim(self, mark, kill):
        self._mark = mark
        self._begun.clear()
        delay = self.chance.random() * self._seconds.setdefault(mark, 0.01)

        def strike():
            self._begun.wait(_PATIENCE_SECONDS)
            time.sleep(delay)
            kill()

        self._thread = threading.Thread(target=strike, daemon=True)
        self._thread.start()

    @property
    def has_struck(self):
        return not self._thread.is_alive()

    def wait(self):
        self._thread.join()
        assert self._begun.is_set(), f"the {self._mark} never began"

    def record(self, phase):
        """Call it once all that the dead process said has been heard."""
        self.aimed[phase] += 1
        if self._mark in self._began:
            self.landed[phase] += 1
            self._seconds[self._mark] *= 1.3
        self._mark = None
        self._began.clear()

    def __str__(self):
        counts = (f"{phase} {self.landed[phase]}/{self.aimed[phase]}" for phase in PHASES)
        return f"{self.name}: kills inside their phase: {', '.join(counts)}"
