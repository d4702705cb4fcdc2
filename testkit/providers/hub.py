"""A loopback stand-in for huggingface.co: its listing of a model, and its files."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

REVISION = "c0ffee" * 6 + "1234"


def listing(files):
    entries = [{"type": "file", "path": path, "size": len(data)} for path, data in files.items()]
    return json.dumps([{"type": "directory", "path": "onnx", "size": 0}, *entries]).encode()


class Hub:
    def __init__(self, models):
        self.models = models
        """The bytes of each file by its path, by the model's name."""
        self.paths = []
        self.flowing = threading.Event()
        """While it is clear, each decoder's download pauses half way."""
        self.flowing.set()
        self.breaks_off = False
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.hub = self
        self.host = f"127.0.0.1:{self._http.server_port}"
        self.url = f"http://{self.host}"
        threading.Thread(target=self._http.serve_forever, args=[0.05], daemon=True).start()

    @property
    def downloads(self):
        return [path for path in self.paths if "/resolve/" in path]

    def stop(self):
        self.flowing.set()
        self._http.shutdown()
        self._http.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub, path = self.server.hub, urlsplit(self.path).path
        hub.paths.append(path)
        if path.startswith("/api/models/"):
            name = path.removeprefix("/api/models/")
            if name.removesuffix("/revision/main") in hub.models:
                return self._send(200, json.dumps({"sha": REVISION}).encode())
            files = hub.models.get(name.removesuffix(f"/tree/{REVISION}"))
            return self._send(200, listing(files)) if files else self._send(401, b"{}")
        model, is_resolve, name = path[1:].partition(f"/resolve/{REVISION}/")
        if is_resolve:  # As the real one does, it sends files from another address.
            return self._send(302, b"", Location=f"/stored/{model}/-/{name}")
        model, _, name = path.removeprefix("/stored/").partition("/-/")
        data = hub.models.get(model, {}).get(name)
        return self._send(404, b"") if data is None else self._send(200, data)

    def _send(self, status, body, **headers):
        hub, half = self.server.hub, len(body) // 2
        headers |= {"Access-Control-Allow-Origin": "*", "Content-Length": len(body)}
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body[:half])
            if body and "decoder" in self.path:
                hub.flowing.wait()
                if hub.breaks_off:
                    return
            self.wfile.write(body[half:])

    def log_message(self, *_):
        pass
