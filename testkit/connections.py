"""A local server that only notes who connects, since a browser's preconnect sends no request."""

import socketserver
import threading


class ConnectionCounter:
    def __init__(self):
        self.connections = connections = []

        class Handler(socketserver.BaseRequestHandler):
            def handle(self):
                connections.append(self.client_address)

        self._server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_address[1]}"
        threading.Thread(target=self._server.serve_forever, args=[0.05], daemon=True).start()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()
