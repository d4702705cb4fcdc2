"""The last step of a flow."""

from collections.abc import AsyncGenerator

from tabloc.flow.tool import Parts, SessionTool
from tabloc.model.blocks import Block, Part
from tabloc.store.session import Session


class CommitTargets(SessionTool):
    """Saves the edits that no earlier step saved, such as those of a plain `Tool`."""

    async def session_process(self, session: Session, parts: Parts) -> AsyncGenerator[Part, None]:
        writable = session.capabilities.writable
        async for part in parts:
            if writable and isinstance(part, Block):
                for edit in part.history:
                    if not edit.saved:
                        session.save(part, edit)
            yield part
