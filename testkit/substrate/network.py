"""The router, by which requests reach actors, and the gateway, by which actors' requests leave."""

import base64
import http.client
import threading
import time
from contextlib import closing, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from grpc import StatusCode as Code

from testkit.substrate.control import Refusal

_RETRIED = (Code.ABORTED, Code.RESOURCE_EXHAUSTED, Code.UNAVAILABLE)
_RETRY_SECONDS = 5


class _Hop:
    """A loopback HTTP server. `answer` gives each request's status and body."""

    def __init__(self, tls=None):
        hop = self

        class Handler(BaseHTTPRequestHandler):
            def serve(self):
                if not hop.admits(self.connection):
                    return
                self.body = self.rfile.read(int(self.headers.get("content-length", 0)))
                status, body = hop.answer(self)
                with suppress(ConnectionError):
                    self.send_response(status)
                    self.send_header("content-type", "application/json")
                    self.send_header("content-length", str(len(body)))
                    self.end_headers()
                    self.wfile.write(body)

            do_GET = do_POST = do_CONNECT = serve

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.socket.listen(128)
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.address = f"127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.005], daemon=True).start()

    def admits(self, connection):
        return True

    def stop(self):
        self._server.shutdown()
        self._server.server_close()


def _forward(request, port, path):
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=120)) as connection:
        try:
            connection.request(request.command, path, request.body, dict(request.headers))
            response = connection.getresponse()
            return response.status, response.read()
        except (OSError, http.client.HTTPException):
            return 503, b"upstream connect error"


class Router(_Hop):
    def __init__(self, control, tls=None):
        self.requests = []
        """The target, path and headers of each."""
        self.tamper = None
        """Given a path and an actor's reply, returns the reply to pass on."""
        self.allowed = None
        """If set, the SPIFFE IDs that it admits. It hangs up on the others."""
        self._control = control
        super().__init__(tls)

    def admits(self, connection):
        if self.allowed is None:
            return True
        return any(name in self.allowed for _, name in connection.getpeercert()["subjectAltName"])

    def answer(self, request):
        target = request.headers.get("ate-target-actor", "")
        self.requests.append((target, request.path, request.headers))
        atespace, _, name = target.partition("/")
        deadline = time.monotonic() + _RETRY_SECONDS
        while True:
            try:
                self._control.ResumeActor({"atespace": atespace, "name": name})
                break
            except Refusal as refusal:
                if refusal.code not in _RETRIED or time.monotonic() > deadline:
                    return 404 if refusal.code is Code.NOT_FOUND else 503, str(refusal).encode()
                time.sleep(0.05)
        port = self._control.actors[name].sandbox.port
        status, body = _forward(request, port, request.path) if port else (200, b"{}")
        return status, self.tamper(request.path, body) if self.tamper else body


class Gateway(_Hop):
    """Plain HTTP only. It connects to nothing but the ports in `routes`."""

    def __init__(self, control):
        self.routes = {}
        """The loopback port behind each `host:port`."""
        self.denied = []
        self._control = control
        super().__init__()

    def url_for(self, name):
        return f"http://{name}:-@{self.address}"

    def answer(self, request):
        credentials = base64.b64decode(request.headers["proxy-authorization"].split()[1])
        actor = self._control.actors.get(credentials.decode().partition(":")[0])
        url = urlsplit(request.path)
        allowed = [rule["http"] for rule in (actor and actor.egress) or () if "http" in rule]
        if url.netloc in self.routes and any(
            url.hostname in to["hostnames"] and url.port in to["ports"]["numbers"] for to in allowed
        ):
            path = url._replace(scheme="", netloc="").geturl()
            return _forward(request, self.routes[url.netloc], path)
        self.denied.append(request.path)
        return 403, b"egress denied"
