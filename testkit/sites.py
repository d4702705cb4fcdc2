"""Servers for a built site, which can be stopped and started again on the same port."""

import functools
import http.server
import threading

from tabloc.hosts.server.app import create_app
from tabloc.hosts.server.listen import create_server, listen
from tabloc.providers.urls import RELAYED_ORIGINS


class AppServer:
    """Any ASGI app, served as `tabloc serve` does it."""

    def __init__(self, app):
        self._app = app
        self.port = 0
        self.start()

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}/"

    def start(self):
        listener = listen(self.port)
        self.port = listener.getsockname()[1]
        self._server = create_server(self._app)
        self._thread = threading.Thread(target=self._server.run, args=[[listener]], daemon=True)
        self._thread.start()

    def stop(self):
        self._server.should_exit = True
        self._thread.join()


class SiteServer(AppServer):
    """The server of `tabloc serve`. Its relay knows only the `upstreams` that a test gives."""

    def __init__(self, folder, upstreams=None):
        assert set(upstreams or {}) <= set(RELAYED_ORIGINS)
        super().__init__(create_app(folder, upstreams or {}))


class StaticServer:
    """A plain static host, which notes each request as (method, path, headers)."""

    def __init__(self, folder):
        self.requests = requests = []

        class Handler(http.server.SimpleHTTPRequestHandler):
            def log_request(self, *_):
                requests.append((self.command, self.path, dict(self.headers)))

            def log_message(self, *_):
                pass

            def send_head(self):
                # Dates count whole seconds, and a test may publish two releases within one.
                del self.headers["If-Modified-Since"]
                return super().send_head()

        handler = functools.partial(Handler, directory=folder)
        self._server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}/"
        threading.Thread(target=self._server.serve_forever, args=[0.05], daemon=True).start()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()
