"""The progress bar of a run."""

import asyncio
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from tabloc.project.runs.running import Progress


@asynccontextmanager
async def progress_bar(progress: Progress) -> AsyncIterator[None]:
    """Shown only on a terminal."""
    drawing = asyncio.create_task(_draw(progress)) if sys.stderr.isatty() else None
    try:
        yield
    finally:
        if drawing:
            drawing.cancel()
            await asyncio.wait([drawing])


async def _draw(progress: Progress) -> None:
    from rich import console  # Slow to import, and a pipe has no use for it.
    from rich import progress as bars

    columns = (*bars.Progress.get_default_columns(), bars.MofNCompleteColumn())
    with bars.Progress(*columns, console=console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Translating", total=None)
        while True:
            bar.update(task, total=progress.total or None, completed=progress.done)
            await asyncio.sleep(0.1)
