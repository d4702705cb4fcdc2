"""The steps that plug-ins add to a flow."""

from collections.abc import AsyncGenerator, Callable, Mapping
from contextlib import aclosing

from tabloc.errors import TablocError
from tabloc.flow.tool import Parts, SessionTool, Tool, stage_of
from tabloc.model.blocks import Part
from tabloc.plugins.faults import error_text, errors_blamed_on
from tabloc.plugins.kinds import ToolContext
from tabloc.store.session import Session

TOOLS: dict[str, Callable[..., Tool]] = {}
"""Each factory, by the name of its step."""


class PluginTool(SessionTool):
    """Names the step when the tool fails."""

    def __init__(self, name: str, context: ToolContext, options: Mapping[str, object]) -> None:
        self._name = name
        with errors_blamed_on(f'Setting up the step "{name}"'):
            self._tool = TOOLS[name](context, **options)

    async def session_process(self, session: Session, parts: Parts) -> AsyncGenerator[Part, None]:
        from_earlier_steps: list[Exception] = []

        async def watched() -> AsyncGenerator[Part, None]:
            try:
                async for part in parts:
                    yield part
            except Exception as error:
                from_earlier_steps.append(error)
                raise

        try:
            async with (
                aclosing(watched()) as given,
                aclosing(stage_of(self._tool, session, given)) as results,
            ):
                async for part in results:
                    yield part
        except Exception as error:
            if error in from_earlier_steps:
                raise
            raise TablocError(f'The step "{self._name}" failed ({error_text(error)}).') from error
