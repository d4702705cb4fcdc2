"""The plug-ins that this browser keeps, each with its files, and loading them into this tab."""

import base64
import json
from dataclasses import asdict, dataclass, field
from importlib import metadata

from tabloc.errors import TablocError
from tabloc.plugins.faults import error_text
from tabloc.plugins.installed import entry_points
from tabloc.plugins.loading import (
    Plugin,
    forget_switched_off,
    load,
    note_switched_off,
    unload,
)
from tabloc.plugins.wheels import distributions_in
from tabloc.ui.core.app import App
from tabloc.ui.core.installer import Installer

LISTED = "plugins"
"""The preference that holds the list."""
_LOADING = "plugin being loaded"


@dataclass(slots=True)
class StoredPlugin:
    name: str
    version: str
    is_on: bool = True
    error: str = ""
    """Why Tabloc switched it off."""


@dataclass(slots=True)
class LoadedPlugins:
    by_name: dict[str, Plugin] = field(default_factory=dict)


async def stored_plugins(app: App) -> list[StoredPlugin]:
    return [
        StoredPlugin(**stored)
        for stored in json.loads(await app.host.projects.preference(LISTED) or "[]")
    ]


async def _save(app: App, name: str, stored: StoredPlugin | None) -> None:
    listed = [other for other in await stored_plugins(app) if other.name != name]
    listed = sorted([*listed, stored] if stored else listed, key=lambda plugin: plugin.name)
    await app.host.projects.set_preference(LISTED, json.dumps([*map(asdict, listed)]))


def _installer(app: App) -> Installer:
    if app.host.installer is None:
        raise TablocError("Plug-ins cannot be installed here.")
    return app.host.installer


async def load_stored(app: App) -> None:
    interrupted = app.tab.get(_LOADING)
    app.tab.set(_LOADING, None)
    for stored in await stored_plugins(app):
        if stored.name == interrupted:
            await _give_up_on(app, stored, "Tabloc stopped while loading it")
        elif stored.is_on:
            await switch_on(app, stored)
        else:
            await _note_steps(app, stored.name)


async def _bundle_of(app: App, name: str) -> bytes:
    return base64.b64decode(await app.host.projects.preference(f"plugin {name}") or "")


async def _note_steps(app: App, name: str) -> None:
    for distribution in distributions_in(await _bundle_of(app, name)):
        if distribution.name == name:
            note_switched_off(distribution)


async def switch_on(app: App, stored: StoredPlugin) -> None:
    _unload(app, stored.name)
    bundle = await _bundle_of(app, stored.name)
    # The page keeps this over a reload, so a plug-in that hangs or ends the worker does so once.
    app.tab.set(_LOADING, stored.name)
    try:
        _installer(app).restore(bundle)
        plugin = load(metadata.distribution(stored.name))
    except Exception as error:
        plugin = Plugin(stored.name, stored.version, error=error_text(error))
    app.tab.set(_LOADING, None)
    if plugin.error:
        await _give_up_on(app, stored, plugin.error)
        return
    app.state(LoadedPlugins).by_name[stored.name] = plugin
    if not stored.is_on:
        await _save(app, stored.name, StoredPlugin(stored.name, stored.version))


async def _give_up_on(app: App, stored: StoredPlugin, cause: str) -> None:
    app.toast(f"The plug-in {stored.name} failed to load, and is switched off. {cause}", "danger")
    await _note_steps(app, stored.name)
    await _save(
        app, stored.name, StoredPlugin(stored.name, stored.version, is_on=False, error=cause)
    )


async def switch_off(app: App, stored: StoredPlugin) -> None:
    _unload(app, stored.name)
    await _note_steps(app, stored.name)
    await _save(app, stored.name, StoredPlugin(stored.name, stored.version, is_on=False))


def _unload(app: App, name: str) -> None:
    if plugin := app.state(LoadedPlugins).by_name.pop(name, None):
        unload(plugin)


async def install(app: App, wanted: str, wheel: bytes | None, index: str) -> None:
    try:
        name, bundle = await _installer(app).install(wanted, wheel, index)
    except TablocError:
        await load_stored(app)  # An older version may have been taken out to make way.
        raise
    distribution = metadata.distribution(name)
    if not entry_points(distribution):
        await _installer(app).uninstall(name)
        raise TablocError(f"{name} is not a plug-in: it has no entry points for Tabloc.")
    stored = StoredPlugin(name, distribution.version)
    await app.host.projects.set_preference(f"plugin {name}", base64.b64encode(bundle).decode())
    await _save(app, name, stored)
    await switch_on(app, stored)


async def remove(app: App, name: str) -> None:
    _unload(app, name)
    forget_switched_off(name)
    await _save(app, name, None)
    await app.host.projects.set_preference(f"plugin {name}", None)
