"""A local server that notes what it is sent, and misbehaves as the path asks."""

import http.server
import threading


class EchoServer:
    def __init__(self, cors=True):
        self.requests = requests = []
        self._stopping = stopping = threading.Event()

        class Handler(http.server.BaseHTTPRequestHandler):
            def answer(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                headers = {name.lower(): value for name, value in self.headers.items()}
                requests.append((self.command, self.path, headers, body))
                last = self.path.rpartition("/")[2] if self.command == "POST" else ""
                if last == "hang":
                    stopping.wait()
                if last in ("hang", "drop"):
                    return
                self.send_response(int(last) if last.isdigit() else 200)
                self.send_header("Location", "/elsewhere")
                self.send_header("Retry-After", "7")
                self.send_header("Set-Cookie", "session=1")
                if cors:
                    for name in ("Allow-Origin", "Expose-Headers"):
                        self.send_header(f"Access-Control-{name}", "*")
                    self.send_header("Access-Control-Allow-Headers", "authorization")
                self.end_headers()
                self.wfile.write(body)

            do_GET = do_HEAD = do_OPTIONS = do_POST = answer

            def log_message(self, *_):
                pass

        self._server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.origin = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.05], daemon=True).start()

    def stop(self):
        self._stopping.set()
        self._server.shutdown()
        self._server.server_close()
