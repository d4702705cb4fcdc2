"""Turns a project's flow into the tools of one run."""

from collections.abc import Mapping

from tabloc.errors import TablocError
from tabloc.flow.tool import Tool
from tabloc.plugins.kinds import ToolContext
from tabloc.plugins.tools import SWITCHED_OFF, TOOLS, PluginTool, check_options
from tabloc.tools.steps import BUILT_IN, Flow


def check_installed(flow: Flow) -> None:
    """A project may name a plug-in's step, but only the user installs one. Options must fit."""
    for step in flow:
        if step.name in TOOLS:
            check_options(step.name, step.options)
        elif step.name in BUILT_IN:
            continue
        elif plugin := SWITCHED_OFF.get(step.name):
            raise TablocError(
                f'The project has the step "{step.name}", whose plug-in {plugin} is switched off.'
                " Switch it on, or take the step out."
            )
        else:
            raise TablocError(
                f'The project has the step "{step.name}", which no installed plug-in provides.'
                f" Install it, or choose from: {', '.join([*BUILT_IN, *TOOLS])}."
            )


def tools_of(flow: Flow, built_in: Mapping[str, Tool], context: ToolContext) -> list[Tool]:
    """A built-in step that `built_in` lacks has nothing to do in this run."""
    check_installed(flow)
    return [
        built_in[name] if name in BUILT_IN else PluginTool(name, context, options)
        for name, options in flow
        if name in built_in or name not in BUILT_IN
    ]


def checks_come_last(flow: Flow) -> bool:
    """Whether no step can change a text that the checks have seen."""
    return [step.name for step in flow if step.name != "commit-targets"][-1:] == ["checks"]
