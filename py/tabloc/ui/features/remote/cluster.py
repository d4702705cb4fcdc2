"""Setting the cluster that this device runs remote jobs on."""

import json
from contextlib import suppress

import htpy as h

from tabloc.errors import TablocError
from tabloc.remote.jobs import ClusterConnection
from tabloc.remote.proxy import Cluster, Proxy, checked_cluster
from tabloc.remote.typed_json import decode, encode
from tabloc.ui.components import button, checkbox, dialog, field, text_input
from tabloc.ui.core.app import App
from tabloc.ui.core.handlers import FormData, action
from tabloc.ui.core.substrate import CLUSTER

_ASKING_SECONDS = 3


async def chosen_cluster(app: App) -> Cluster | None:
    stored = await app.host.projects.preference(CLUSTER)
    return decode(Cluster, stored) if stored else None


async def link_to(app: App, cluster: Cluster, typed_token: str = "") -> ClusterConnection:
    substrate, transport = app.host.substrate, app.host.transport
    if not (substrate and transport):
        raise TablocError("Remote runs are not available here.")
    token = typed_token or await app.keys.get(_token_name(cluster))
    return await substrate.link(Proxy(cluster, transport, token))


def _token_name(cluster: Cluster) -> str:
    return f"proxy {cluster.proxy}"


@action
async def show(app: App, form: FormData) -> None:
    chosen = await chosen_cluster(app)
    cluster = chosen or await _own_proxy(app)
    has_token = bool(await app.keys.get(_token_name(cluster)))
    placeholder = "Saved for this address" if has_token else "If the proxy needs one"
    body = [
        h.p[
            "A long job can run on your agent-substrate cluster, and go on after this tab closes."
            " The proxy is ",
            h.code["tabloc serve"],
            ", started with the cluster's address.",
        ],
        field("Proxy", text_input("proxy", cluster.proxy, inputmode="url", required=True)),
        h.div(".field-row")[
            field("Atespace", text_input("atespace", cluster.atespace, required=True)),
            field("Template", text_input("template", cluster.template, required=True)),
        ],
        field("Access token", text_input("token", type="password", placeholder=placeholder)),
        checkbox(
            "remember",
            "Remember on this device",
            checked=await app.keys.is_remembered(_token_name(cluster)),
        ),
    ]
    off = chosen and button("Turn off", "cluster.turn_off")
    app.show(dialog("Remote runs", body, action="cluster.save", submit="Connect", extra=off))


async def _own_proxy(app: App) -> Cluster:
    """The server that this page came from, if it is a proxy too."""
    substrate, transport = app.host.substrate, app.host.transport
    if substrate and transport:
        with suppress(TablocError, ValueError, LookupError, TypeError):
            own = Cluster(substrate.site, "")
            reply = await Proxy(own, transport).post("/substrate/about", {}, b"", _ASKING_SECONDS)
            return own._replace(atespace=str(json.loads(reply.body)["atespace"]))
    return Cluster("", "")


@action
async def save(app: App, form: FormData) -> None:
    cluster = checked_cluster(form.text("proxy"), form.text("atespace"), form.text("template"))
    link = await link_to(app, cluster, form.text("token"))
    await link.check()
    await app.keys.set(
        _token_name(cluster), link.proxy.access_token, remember=form.flag("remember")
    )
    await app.host.projects.set_preference(CLUSTER, encode(cluster).decode())
    app.unlocked.add(CLUSTER)
    app.close_dialog()
    await app.go(app.route._replace(screen="remote"))


@action
async def turn_off(app: App, form: FormData) -> None:
    """Jobs remember their own cluster, and can still be seen through the notice about them."""
    if cluster := await chosen_cluster(app):
        await app.keys.set(_token_name(cluster), "", remember=False)
    await app.host.projects.set_preference(CLUSTER, None)
    app.unlocked.discard(CLUSTER)
    app.close_dialog()
