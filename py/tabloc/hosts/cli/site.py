"""`tabloc serve` and `tabloc build`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from tabloc.errors import TablocError
from tabloc.hosts.cli.terminal import say


def serve(
    port: Annotated[
        int | None,
        typer.Option(min=1, max=65535, help="The browser keeps each port's projects apart."),
    ] = None,
    no_open: Annotated[bool, typer.Option("--no-open", help="Do not open a browser.")] = False,
    substrate: Annotated[
        str, typer.Option(metavar="HOST:PORT", help="Be the proxy to this agent-substrate API.")
    ] = "",
    atespace: Annotated[
        str, typer.Option(metavar="NAME", help="The one atespace that the proxy serves.")
    ] = "",
    substrate_router: Annotated[
        str, typer.Option(metavar="HOST:PORT", help="Where job traffic goes.")
    ] = "atenet-router.ate-system.svc:443",
    substrate_plaintext: Annotated[
        bool, typer.Option("--substrate-plaintext", help="No TLS, for a port-forward without it.")
    ] = False,
    substrate_ca: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The API's certificate authority, as PEM.")
    ] = None,
    substrate_server_name: Annotated[
        str, typer.Option(metavar="NAME", help="The name in the API's certificate.")
    ] = "",
    substrate_token_file: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The API's bearer token, read at each call.")
    ] = None,
    substrate_router_ca: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The router's CA, if not the API's.")
    ] = None,
    substrate_router_name: Annotated[
        str, typer.Option(metavar="NAME", help="The name in the router's certificate.")
    ] = "",
    substrate_router_cert: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A client certificate and key for it.")
    ] = None,
    substrate_router_plaintext: Annotated[
        bool,
        typer.Option(
            "--substrate-router-plaintext", help="Send texts and keys to the router unencrypted."
        ),
    ] = False,
    allow_origin: Annotated[
        list[str] | None,
        typer.Option(metavar="ORIGIN", help="Another page that may use the proxy."),
    ] = None,
    host: Annotated[
        str,
        typer.Option(help="Serve the proxy alone on another address. Needs TABLOC_ACCESS_TOKEN."),
    ] = "127.0.0.1",
) -> None:
    """Serve the app on 127.0.0.1."""
    from tabloc.hosts import server  # Slow to import, and the other commands do without it.

    port = port or server.DEFAULT_PORT
    if not substrate:
        tls = substrate_plaintext or substrate_ca or substrate_server_name or substrate_token_file
        router_tls = substrate_router_ca or substrate_router_name or substrate_router_cert
        router = router_tls or substrate_router_plaintext
        if tls or router or atespace or allow_origin or host != server.LOOPBACK:
            raise TablocError("These options are for the proxy, which needs --substrate HOST:PORT.")
        server.serve(port, open_browser=not no_open)
        return
    if not atespace:
        raise TablocError("--substrate needs --atespace NAME.")
    proxy = server.ProxyOptions(
        substrate,
        substrate_router,
        atespace,
        substrate_plaintext,
        substrate_ca,
        substrate_server_name,
        substrate_token_file,
        substrate_router_ca,
        substrate_router_name,
        substrate_router_cert,
        [origin.lower().rstrip("/") for origin in allow_origin or ()],
        os.environ.get("TABLOC_ACCESS_TOKEN", "").strip(),
        substrate_router_plaintext,
    )
    if host in (server.LOOPBACK, "localhost"):
        server.serve(port, not no_open, proxy)
    else:
        server.serve_proxy(host, port, proxy)


def build(directory: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Copy the app into a folder, for any static host."""
    from tabloc.hosts import server

    server.copy_site(directory)
    say(f"The site is in {directory}.")
