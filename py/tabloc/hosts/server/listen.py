"""Run the server, on the loopback interface unless told otherwise."""

import errno
import socket
import threading
import webbrowser
from contextlib import suppress

import uvicorn
from starlette.types import ASGIApp

from tabloc.errors import TablocError
from tabloc.hosts.native.extras import needs_remote_extra
from tabloc.hosts.server.app import create_app
from tabloc.hosts.server.proxy_options import ProxyOptions
from tabloc.hosts.server.site import built_site

DEFAULT_PORT = 28562
"""Never to change: a browser ties stored projects to the port that they were made on."""
LOOPBACK = "127.0.0.1"


def serve(port: int, open_browser: bool, proxy: ProxyOptions | None = None) -> None:
    """Serve the app until interrupted."""
    app: ASGIApp = create_app(built_site())
    if proxy:
        app = _with_proxy(app, proxy)
    with listen(port) as listener, suppress(KeyboardInterrupt):
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        print(f"Tabloc is at {url} (Ctrl+C stops it)", flush=True)
        if open_browser:
            # A text-mode browser would not return before the server answers it.
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        create_server(app).run([listener])


def serve_proxy(host: str, port: int, proxy: ProxyOptions) -> None:
    """Serve other machines the proxy alone. The app and the relay are for this one."""
    if not proxy.access_token:
        raise TablocError(f"To listen on {host}, the proxy needs a token in TABLOC_ACCESS_TOKEN.")
    app = _with_proxy(None, proxy)
    with listen(port, host) as listener, suppress(KeyboardInterrupt):
        print(f"The proxy listens on {host}, port {port} (Ctrl+C stops it)", flush=True)
        create_server(app).run([listener])


def _with_proxy(app: ASGIApp | None, options: ProxyOptions) -> ASGIApp:
    with needs_remote_extra():
        from tabloc.hosts.server.proxy import with_proxy
    return with_proxy(app, options)


def listen(port: int, host: str = LOOPBACK) -> socket.socket:
    if not 0 <= port <= 65535:
        raise TablocError(f"{port} is not a port. Choose one from 1 to 65535.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise TablocError(f"Cannot listen on port {port}: {error.strerror}.") from error
        raise TablocError(
            f"Port {port} is in use. If Tabloc is running already, open http://127.0.0.1:{port}/. "
            "--port chooses another, but the browser keeps each port's projects apart."
        ) from error


def create_server(app: ASGIApp) -> uvicorn.Server:
    # No access log, because a relayed URL may hold a key.
    config = uvicorn.Config(
        app,
        access_log=False,
        log_config=None,
        log_level="error",
        lifespan="off",
        proxy_headers=False,
        server_header=False,
        ws="none",
        timeout_graceful_shutdown=2,
    )
    return uvicorn.Server(config)
