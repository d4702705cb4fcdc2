"""`Tool` and `SessionTool`, the steps of a flow."""

from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from typing import Protocol, TypeAlias

from tabloc.model.blocks import Part
from tabloc.store.memory import MemoryStore
from tabloc.store.session import Session

Parts: TypeAlias = AsyncIterator[Part]


class Tool(Protocol):
    """Parts in, parts out, in the same order. Write `process` as an async generator."""

    def process(self, parts: Parts) -> AsyncGenerator[Part, None]: ...


class SessionTool(ABC):
    """A tool that also reads and writes the project's state. It never commits or rolls back."""

    @abstractmethod
    def session_process(self, session: Session, parts: Parts) -> AsyncGenerator[Part, None]: ...

    async def process(self, parts: Parts) -> AsyncGenerator[Part, None]:
        """Outside the executor there is no store, so it works on an empty one."""
        async with aclosing(self.session_process(MemoryStore().begin(), parts)) as results:
            async for part in results:
                yield part


def stage_of(tool: Tool, session: Session, parts: Parts) -> AsyncGenerator[Part, None]:
    with_session = getattr(tool, "session_process", None)
    return with_session(session, parts) if with_session else tool.process(parts)


async def chunks(parts: Parts, size: int) -> AsyncGenerator[list[Part], None]:
    """For a tool that asks the session about many blocks at once."""
    chunk: list[Part] = []
    async for part in parts:
        chunk.append(part)
        if len(chunk) >= size:
            yield chunk
            chunk = []
    if chunk:
        yield chunk
