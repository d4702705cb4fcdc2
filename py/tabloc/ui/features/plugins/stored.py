"""The plug-ins that this browser keeps, each with its files, and loading them into this tab."""

import base64
import json
from dataclasses import asdict, dataclass, field
from importlib import metadata

from tabloc.errors import TablocError
from tabloc.plugins.faults import described
from tabloc.plugins.loading import Plugin, entry_points, load, unload
from tabloc.ui.core.app import App
from tabloc.ui.core.installer import Installer

LISTED = "plugins"
"""The preference that holds the list."""
_LOADING = "plugin being loaded"


@dataclass(slots=True)
class Kept:
    name: str
    version: str
    is_on: bool = True
    error: str = ""
    """Why Tabloc switched it off."""


@dataclass(slots=True)
class Loaded:
    by_name: dict[str, Plugin] = field(default_factory=dict)


async def kept_plugins(app: App) -> list[Kept]:
    return [Kept(**kept) for kept in json.loads(await app.host.shelf.preference(LISTED) or "[]")]


async def _note(app: App, name: str, kept: Kept | None) -> None:
    listed = [other for other in await kept_plugins(app) if other.name != name]
    listed = sorted([*listed, kept] if kept else listed, key=lambda plugin: plugin.name)
    await app.host.shelf.set_preference(LISTED, json.dumps([*map(asdict, listed)]))


def _installer(app: App) -> Installer:
    if app.host.installer is None:
        raise TablocError("Plug-ins cannot be installed here.")
    return app.host.installer


async def load_kept(app: App) -> None:
    interrupted = app.tab.get(_LOADING)
    app.tab.set(_LOADING, None)
    for kept in await kept_plugins(app):
        if kept.name == interrupted:
            await _give_up_on(app, kept, "Tabloc stopped while loading it")
        elif kept.is_on:
            await switch_on(app, kept)


async def switch_on(app: App, kept: Kept) -> None:
    _unload(app, kept.name)
    bundle = await app.host.shelf.preference(f"plugin {kept.name}")
    # The page keeps this over a reload, so a plug-in that hangs or ends the worker does so once.
    app.tab.set(_LOADING, kept.name)
    try:
        _installer(app).restore(base64.b64decode(bundle or ""))
        plugin = load(metadata.distribution(kept.name))
    except Exception as error:
        plugin = Plugin(kept.name, kept.version, error=described(error))
    app.tab.set(_LOADING, None)
    if plugin.error:
        await _give_up_on(app, kept, plugin.error)
        return
    app.state(Loaded).by_name[kept.name] = plugin
    if not kept.is_on:
        await _note(app, kept.name, Kept(kept.name, kept.version))


async def _give_up_on(app: App, kept: Kept, cause: str) -> None:
    app.toast(f"The plug-in {kept.name} failed to load, and is switched off. {cause}", "danger")
    await _note(app, kept.name, Kept(kept.name, kept.version, is_on=False, error=cause))


async def switch_off(app: App, kept: Kept) -> None:
    _unload(app, kept.name)
    await _note(app, kept.name, Kept(kept.name, kept.version, is_on=False))


def _unload(app: App, name: str) -> None:
    if plugin := app.state(Loaded).by_name.pop(name, None):
        unload(plugin)


async def install(app: App, wanted: str, wheel: bytes | None, index: str) -> None:
    try:
        name, bundle = await _installer(app).install(wanted, wheel, index)
    except TablocError:
        await load_kept(app)  # An older version may have been taken out to make way.
        raise
    distribution = metadata.distribution(name)
    if not entry_points(distribution):
        await _installer(app).uninstall(name)
        raise TablocError(f"{name} is not a plug-in: it has no entry points for Tabloc.")
    kept = Kept(name, distribution.version)
    await app.host.shelf.set_preference(f"plugin {name}", base64.b64encode(bundle).decode())
    await _note(app, name, kept)
    await switch_on(app, kept)


async def remove(app: App, name: str) -> None:
    _unload(app, name)
    await _note(app, name, None)
    await app.host.shelf.set_preference(f"plugin {name}", None)
