"""Loads a distribution's entry points into the registries: all of them, or none."""

import re
import sys
from dataclasses import dataclass, field
from importlib import metadata
from typing import Any, TypeVar

from tabloc.checks.base import Check
from tabloc.checks.registry import CHECKS
from tabloc.errors import TablocError
from tabloc.formats.registry import FORMATS
from tabloc.plugins.faults import error_text
from tabloc.plugins.installed import entry_points
from tabloc.plugins.kinds import EntryFormat, Service
from tabloc.plugins.tools import SWITCHED_OFF, TOOLS
from tabloc.providers.registry import PROVIDERS
from tabloc.tools.steps import BUILT_IN

_T = TypeVar("_T")
_REGISTRIES: dict[str, dict[str, Any]] = {
    "tabloc.tools": TOOLS,
    "tabloc.formats": FORMATS,
    "tabloc.checks": CHECKS,
    "tabloc.providers": PROVIDERS,
}


@dataclass(slots=True)
class Plugin:
    name: str
    version: str
    entries: list[metadata.EntryPoint] = field(default_factory=list)
    """Those that are in use."""
    error: str = ""
    """Why it is switched off."""

    @property
    def provides(self) -> list[str]:
        return [
            f"{entry.group.removeprefix('tabloc.')[:-1]} {entry.name}" for entry in self.entries
        ]


def load(distribution: metadata.Distribution) -> Plugin:
    plugin = Plugin(distribution.name, distribution.version)
    forget_switched_off(plugin.name)
    try:
        for entry in entry_points(distribution):
            registry = _REGISTRIES[entry.group]
            if not re.fullmatch(r"[a-z][a-z0-9-]*", entry.name):
                raise TablocError(f'"{entry.name}" must be lower-case letters, digits and hyphens')
            if entry.name in registry or (registry is TOOLS and entry.name in BUILT_IN):
                raise TablocError(f'the name "{entry.name}" is taken')
            registry[entry.name] = _adapted(entry, plugin.version)
            plugin.entries.append(entry)
    except (Exception, SystemExit) as error:
        unload(plugin)
        plugin.error = error_text(error)
        note_switched_off(distribution)
    return plugin


def note_switched_off(distribution: metadata.Distribution) -> None:
    """So that a flow that needs one of its steps can say whose it is."""
    for entry in distribution.entry_points.select(group="tabloc.tools"):
        SWITCHED_OFF[entry.name] = distribution.name


def forget_switched_off(name: str) -> None:
    for step in [step for step, plugin in SWITCHED_OFF.items() if plugin == name]:
        del SWITCHED_OFF[step]


def _adapted(entry: metadata.EntryPoint, version: str) -> object:
    # The adapters are imported here, so that only those who use a plug-in wait for them.
    match entry.group:
        case "tabloc.formats":
            from tabloc.plugins.formats import as_format

            return as_format(entry.name, _loaded(entry, EntryFormat))
        case "tabloc.providers":
            from tabloc.plugins.services import as_provider

            return as_provider(entry.name, _loaded(entry, Service))
        case "tabloc.checks":
            from tabloc.plugins.checks import as_check

            return as_check(entry.name, _loaded(entry, Check), version)
    if not callable(factory := entry.load()):
        raise TablocError(f"{entry.value} must be a class or a function that makes a tool")
    return factory


def _loaded(entry: metadata.EntryPoint, kind: type[_T]) -> _T:
    if not isinstance(value := entry.load(), kind):
        raise TablocError(f"{entry.value} must be a tabloc.{kind.__name__}")
    return value


def unload(plugin: Plugin) -> None:
    """Its modules are forgotten too, so that a newer version can take its place."""
    packages = {entry.module.partition(".")[0] for entry in plugin.entries} - {"tabloc"}
    for entry in plugin.entries:
        del _REGISTRIES[entry.group][entry.name]
    for name in [name for name in sys.modules if name.partition(".")[0] in packages]:
        del sys.modules[name]
    plugin.entries = []
