"""The steps that plug-ins add to a flow."""

import inspect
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
SWITCHED_OFF: dict[str, str] = {}
"""The steps of plug-ins that are installed but not loaded, each with its plug-in's name."""


def check_options(name: str, options: Mapping[str, object]) -> None:
    """Refuse what the step's factory could not be called with."""
    try:
        signature = inspect.signature(TOOLS[name])
    except ValueError:  # A compiled factory may not tell.
        return
    after_context = list(signature.parameters.values())[1:]
    named = [p for p in after_context if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)]
    known = [parameter.name for parameter in named]
    takes_any = any(p.kind is p.VAR_KEYWORD for p in signature.parameters.values())
    for option in options:
        if option not in known and not takes_any:
            choice = f"Choose from: {', '.join(known)}." if known else "It takes none."
            raise TablocError(f'The step "{name}" has no option "{option}". {choice}')
    for parameter in named:
        if parameter.default is parameter.empty and parameter.name not in options:
            raise TablocError(f'The step "{name}" needs the option "{parameter.name}".')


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
