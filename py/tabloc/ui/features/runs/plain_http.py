"""Asking before a key goes to another machine over plain HTTP."""

import htpy as h

from tabloc.providers.urls import is_unencrypted
from tabloc.translator.client import ExposedKeyError
from tabloc.ui.components import checkbox
from tabloc.ui.core.app import App
from tabloc.ui.core.handlers import FormData


def _name(base_url: str) -> str:
    """Of the checkbox and the preference, so that a tick is for one address alone."""
    return f"plain http {base_url}"


async def is_allowed(app: App, base_url: str) -> bool:
    return bool(await app.host.projects.preference(_name(base_url)))


async def choice(app: App, base_url: str) -> h.Element:
    label = f"Send the key unencrypted to {base_url}. Others on the network can read it."
    box = checkbox(_name(base_url), label, checked=await is_allowed(app, base_url))
    return h.div(id="plain-http", hidden=not is_unencrypted(base_url))[
        is_unencrypted(base_url) and box
    ]


async def take_choice(app: App, form: FormData, base_url: str) -> None:
    """For a dialog that has `choice`. It shows the checkbox once a key needs it."""
    if not is_unencrypted(base_url):
        return
    if (name := _name(base_url)) in form.values:
        await app.host.projects.set_preference(name, "true" if form.flag(name) else None)
    if form.text("key") and not await is_allowed(app, base_url):
        app.patch(await choice(app, base_url))
        raise ExposedKeyError(base_url, "tick “Send the key unencrypted”")


async def check(app: App, base_url: str, key: str) -> None:
    if key and is_unencrypted(base_url) and not await is_allowed(app, base_url):
        raise ExposedKeyError(base_url)
