"""Limits on concurrent calls, and the backoff between retries."""

import asyncio
import random
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class RetryPolicy:
    attempts: int = 7
    attempts_unreached: int = 4
    """For a provider that has not answered at all: more likely a wrong setting than bad luck."""
    attempts_rate_limited: int = 12
    first_delay: float = 0.4
    longest_delay: float = 30.0
    longest_retry_after: float = 300.0

    def delay(self, attempt: int, retry_after: float | None) -> float:
        backoff = min(self.first_delay * 2.0 ** (attempt - 1), self.longest_delay)
        return max(retry_after or 0.0, backoff * random.uniform(0.75, 1.25))


class Throttle:
    """Limits concurrent calls: half as many after a rate limit, one more after a good round."""

    def __init__(self, most: int) -> None:
        self.most = most
        self.width = most
        self._running = 0
        self._is_lifted = False
        self._good_calls = 0
        self._narrowed_at = float("-inf")
        self._changed = asyncio.Event()

    @asynccontextmanager
    async def slot(self) -> AsyncIterator[None]:
        while self._running >= self.width and not self._is_lifted:
            self._changed.clear()
            await self._changed.wait()
        self._running += 1
        try:
            yield
        finally:
            self._running -= 1
            self._changed.set()

    def lift(self) -> None:
        """Its run sends no more, so nobody need wait behind a call that may never end."""
        self._is_lifted = True
        self._changed.set()

    def narrow(self, started: float) -> None:
        """Calls that were already under way at the last narrowing tell nothing new."""
        if started >= self._narrowed_at:
            self.width = max(1, self.width // 2)
            self._narrowed_at = time.monotonic()
            self._good_calls = 0

    def note_good_call(self) -> None:
        self._good_calls += 1
        if self._good_calls >= self.width and self.width < self.most:
            self.width += 1
            self._good_calls = 0
            self._changed.set()
