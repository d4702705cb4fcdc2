"""Runs a flow, and owns its session: it checkpoints, commits and rolls back."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Iterable, Sequence
from contextlib import AsyncExitStack, aclosing

from tabloc.flow.tool import Parts, Tool, stage_of
from tabloc.model.blocks import Part
from tabloc.pace import breathe, tired
from tabloc.store.memory import MemoryStore
from tabloc.store.session import Session, Store

CHECKPOINT_SECONDS = 0.15


async def run_flow(
    tools: Sequence[Tool],
    parts: Iterable[Part],
    store: Store | None = None,
    *,
    on_part: Callable[[Part], None] | None = None,
) -> None:
    """Stream `parts` through `tools`, handing each one that comes out to `on_part`.

    Cancelling it keeps the work done so far. An error goes back to the last checkpoint.
    """
    session = (store or MemoryStore()).begin()
    streaming = asyncio.create_task(_stream(tools, parts, session, on_part))
    try:
        while not (await asyncio.wait([streaming], timeout=CHECKPOINT_SECONDS))[0]:
            if session.has_writes:
                await session.commit()
        streaming.result()
    except asyncio.CancelledError:
        await _end(streaming)
        await session.commit()
        raise
    except Exception:
        await _end(streaming)
        session.rollback()
        raise
    await session.commit()


async def _end(streaming: asyncio.Task[None]) -> None:
    streaming.cancel()
    await asyncio.gather(streaming, return_exceptions=True)


async def _stream(
    tools: Sequence[Tool],
    parts: Iterable[Part],
    session: Session,
    on_part: Callable[[Part], None] | None,
) -> None:
    async with AsyncExitStack() as stages:
        stream: Parts = await stages.enter_async_context(aclosing(_source(parts)))
        for tool in tools:
            stream = await stages.enter_async_context(aclosing(stage_of(tool, session, stream)))
        async for part in stream:
            if on_part:
                on_part(part)
            if tired():
                await breathe()


async def _source(parts: Iterable[Part]) -> AsyncGenerator[Part, None]:
    for part in parts:
        yield part
        if tired():
            await breathe()
