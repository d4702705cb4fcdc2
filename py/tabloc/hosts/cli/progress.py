"""The progress bar of a run."""

import asyncio
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Protocol


class Counting(Protocol):
    total: int

    @property
    def done(self) -> int: ...


@asynccontextmanager
async def progress_bar(progress: Counting, label: str = "Translating") -> AsyncIterator[None]:
    """Shown only on a terminal."""
    drawing = asyncio.create_task(_draw(progress, label)) if sys.stderr.isatty() else None
    try:
        yield
    finally:
        if drawing:
            drawing.cancel()
            await asyncio.wait([drawing])


async def _draw(progress: Counting, label: str) -> None:
    from rich import console  # Slow to import, and a pipe has no use for it.
    from rich import progress as bars

    columns = (*bars.Progress.get_default_columns(), bars.MofNCompleteColumn())
    with bars.Progress(*columns, console=console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task(label, total=None)
        while True:
            bar.update(task, total=progress.total or None, completed=progress.done)
            await asyncio.sleep(0.1)
