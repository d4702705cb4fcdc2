"""Long work gives way through `breathe`, so that Stop, scrolling and typing are answered."""

import asyncio
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

_Item = TypeVar("_Item")

_MOMENT_SECONDS = 0.25
_WORK_SECONDS = 0.015
# In a browser, a sleep of 2 ms or less does not let the page's messages in.
_REST_SECONDS = 0.003 if sys.platform == "emscripten" else 0.0
_RETRY_SECONDS = 0.005

_rested_at = time.monotonic()
_urgent_until: dict[object, float] = {}
_own_urgency: ContextVar[object] = ContextVar("urgency", default=None)


def tired() -> bool:
    """For a tight loop, where even calling `breathe` each time would cost too much."""
    return time.monotonic() - _rested_at >= _WORK_SECONDS


async def breathe() -> None:
    if tired():
        await give_way()


async def give_way() -> None:
    """To whatever is waiting, and to the page's messages."""
    global _rested_at
    await asyncio.sleep(_REST_SECONDS)
    await stand_aside()
    _rested_at = time.monotonic()


async def stand_aside() -> None:
    """For what is `urgent`, but not so long that a stream of such things could stop the work."""
    if _own_urgency.get() not in _urgent_until:
        latest = time.monotonic() + _MOMENT_SECONDS
        while time.monotonic() < min(latest, max(_urgent_until.values(), default=0)):
            await asyncio.sleep(_RETRY_SECONDS)


@contextmanager
def urgent(seconds: float = _MOMENT_SECONDS) -> Iterator[None]:
    """What a person waits for. It waits for no other work, which waits up to `seconds` for it."""
    urgency = object()
    _urgent_until[urgency] = time.monotonic() + seconds
    token = _own_urgency.set(urgency)
    try:
        yield
    finally:
        _own_urgency.reset(token)
        del _urgent_until[urgency]


def pages(items: Sequence[_Item], size: int = 500) -> Iterator[Sequence[_Item]]:
    """As many at a time as one query may take between two breaths."""
    return (items[start : start + size] for start in range(0, len(items), size))
