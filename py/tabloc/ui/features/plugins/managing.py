"""Adding, switching and removing plug-ins."""

import htpy as h

from tabloc.errors import TablocError
from tabloc.formats.sizes import check_size
from tabloc.plugins.wheels import standard_name
from tabloc.ui.components import checkbox, dialog, field, icon_button, notice, text_input
from tabloc.ui.core.app import App
from tabloc.ui.core.handlers import FormData, action
from tabloc.ui.features.plugins import stored
from tabloc.ui.features.plugins.stored import LoadedPlugins, StoredPlugin

_PYPI = "https://pypi.org/simple"
_WARNING: h.Node = [
    h.strong["A plug-in can read your texts and your API keys, and send them anywhere,"],
    " even from a project that is set to stay on this device. Install only code that you trust.",
]


@action
async def show(app: App, form: FormData) -> None:
    entries = await stored.stored_plugins(app)
    body = [
        notice(_WARNING, tone="warning"),
        bool(entries) and h.ul(".plugins")[(_item(app, entry) for entry in entries)],
        field("Wheel file", h.input(".input", type="file", name="wheel", accept=".whl")),
        field("Or a package's name", text_input("package")),
        field(
            "Package index",
            text_input("index", _PYPI, type="url", required=True),
            "Asked only for the package and its dependencies. They are then kept for offline use.",
        ),
    ]
    app.show(dialog("Plug-ins", body, action="plugins.install", submit="Install"))


def _item(app: App, entry: StoredPlugin) -> h.Element:
    loaded = app.state(LoadedPlugins).by_name.get(entry.name)
    args = {"plugin": entry.name}
    label: h.Node = [h.strong[entry.name], f" {entry.version}"]
    about = ", ".join(loaded.provides) if loaded else entry.error and f"Switched off. {entry.error}"
    return h.li[
        h.div[
            checkbox(
                f"on {entry.name}",
                label,
                checked=bool(loaded),
                role="switch",
                data_change="plugins.switch",
            ),
            about and h.p(".hint")[about],
        ],
        icon_button("trash", f"Remove {entry.name}", "plugins.remove", args),
    ]


def _require_idle(app: App) -> None:
    for workspace in app.workspaces.values():
        workspace.require_idle()


@action
async def install(app: App, form: FormData) -> None:
    _require_idle(app)
    wheel = form.blobs[0] if form.blobs else None
    wanted = form.text("package" if wheel is None else "wheel")
    if not wanted:
        raise TablocError("Choose a wheel, or give a package's name.")
    if wheel is not None:
        if typed := form.text("package"):
            raise TablocError(
                f"Both {wanted} and the name {typed} are given. Clear the name to install the"
                " wheel, or open this dialog again to install by name."
            )
        check_size(wanted, len(wheel))
        wanted = standard_name(wanted, wheel)
    await stored.install(app, wanted, wheel, form.text("index"))
    await show(app, form)


@action
async def switch(app: App, form: FormData) -> None:
    _require_idle(app)
    for entry in await stored.stored_plugins(app):
        wanted = form.flag(f"on {entry.name}")
        if wanted != (entry.name in app.state(LoadedPlugins).by_name):
            await (stored.switch_on if wanted else stored.switch_off)(app, entry)
    await show(app, form)


@action
async def remove(app: App, form: FormData) -> None:
    _require_idle(app)
    await stored.remove(app, form.text("plugin"))
    await show(app, form)
