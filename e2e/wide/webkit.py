"""WebKitGTK's MiniBrowser on a virtual screen, driven through its WebDriver."""

import base64
import os
import signal
import socket
import subprocess

import httpx

from e2e.wide.firefox import wait_for


class WebKit:
    def __init__(self, command, folder):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        self._http = httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=90)
        self._session = ""
        environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "LANG": "C.UTF-8"}
        self._process = subprocess.Popen(
            [*command, f"--port={port}"], env=environment, start_new_session=True
        )

    def start(self):
        wait_for(self._is_listening, "WebKit's driver")
        self._session = "/" + self.send("", capabilities={})["sessionId"]

    def _is_listening(self):
        try:
            return self._http.get("/status").is_success
        except httpx.TransportError:
            return False

    def close(self):
        os.killpg(self._process.pid, signal.SIGTERM)  # The screen and the browser too.
        self._process.wait()
        self._http.close()

    def send(self, path, **body):
        reply = self._http.post(f"/session{self._session}{path}", json=body)
        assert reply.is_success, reply.text
        return reply.json()["value"]

    def evaluate(self, script):
        return self.send("/execute/sync", script=script, args=[])

    def find(self, xpath):
        """Waits for the element, and gives its path in the session."""
        found = wait_for(lambda: self.send("/elements", using="xpath", value=xpath), xpath)
        return f"/element/{next(iter(found[0].values()))}"

    def click(self, xpath):
        self.send(f"{self.find(xpath)}/click")

    def type(self, xpath, keys):
        self.send(f"{self.find(xpath)}/value", text=keys)

    def screenshot(self, path):
        image = self._http.get(f"/session{self._session}/screenshot").json()["value"]
        path.write_bytes(base64.b64decode(image))
