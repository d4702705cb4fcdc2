"""Long work gives way through `breathe`, so that Stop, scrolling and typing are answered."""

import asyncio
import sys
import time
from collections.abc import Iterator, Sequence
from typing import TypeVar

_Item = TypeVar("_Item")

_WORK_SECONDS = 0.025
# In a browser, a sleep of 2 ms or less does not let the page's messages in.
_REST_SECONDS = 0.003 if sys.platform == "emscripten" else 0.0

_rested_at = time.monotonic()


def tired() -> bool:
    """For a tight loop, where even calling `breathe` each time would cost too much."""
    return time.monotonic() - _rested_at >= _WORK_SECONDS


async def breathe() -> None:
    global _rested_at
    if tired():
        await asyncio.sleep(_REST_SECONDS)
        _rested_at = time.monotonic()


def pages(items: Sequence[_Item], size: int = 500) -> Iterator[Sequence[_Item]]:
    """As many at a time as one query may take between two breaths."""
    return (items[start : start + size] for start in range(0, len(items), size))
