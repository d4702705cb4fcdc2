"""Finds the plug-ins that `pip` has installed, and imports nothing of the engine."""

from importlib import metadata

_GROUPS = ("tabloc.tools", "tabloc.formats", "tabloc.checks", "tabloc.providers")


def entry_points(distribution: metadata.Distribution) -> list[metadata.EntryPoint]:
    return [entry for entry in distribution.entry_points if entry.group in _GROUPS]


def installed_plugins() -> list[metadata.Distribution]:
    by_name: dict[str, metadata.Distribution] = {}
    for distribution in filter(entry_points, metadata.distributions()):
        by_name.setdefault(distribution.name, distribution)
    return [by_name[name] for name in sorted(by_name)]
