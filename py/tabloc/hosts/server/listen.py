"""Run the server on the loopback interface."""

import errno
import socket
import threading
import webbrowser
from contextlib import suppress

import uvicorn
from starlette.types import ASGIApp

from tabloc.errors import TablocError
from tabloc.hosts.server.app import create_app
from tabloc.hosts.server.site import built_site

DEFAULT_PORT = 28562
"""Never to change: a browser ties stored projects to the port that they were made on."""


def serve(port: int, open_browser: bool) -> None:
    """Serve the app until interrupted."""
    app = create_app(built_site())
    with listen(port) as listener, suppress(KeyboardInterrupt):
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        print(f"Tabloc is at {url} (Ctrl+C stops it)", flush=True)
        if open_browser:
            # A text-mode browser would not return before the server answers it.
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        create_server(app).run([listener])


def listen(port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise TablocError(f"{port} is not a port. Choose one from 1 to 65535.")
    try:
        return socket.create_server(("127.0.0.1", port))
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
