"""Where an actor runs: a durable directory, and a real `tabloc worker` process on it."""

import http.client
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

_SOURCE = Path(__file__).resolve().parents[2] / "py"


class Sandbox:
    def __init__(self, folder, gateway, *, is_empty):
        """An empty one runs no process, for tests of the control plane alone."""
        self.folder = folder
        self.port = None
        self.boots = 0
        self._gateway = gateway
        self._is_empty = is_empty
        self._process = None

    def start(self, snapshot):
        if self._process:  # Its memory was kept.
            self._process.send_signal(signal.SIGCONT)
            return
        shutil.rmtree(self.folder, ignore_errors=True)
        if snapshot:
            shutil.copytree(snapshot, self.folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.boots += 1
        if not self._is_empty:
            self._boot()

    def _boot(self):
        inherited = {k: v for k, v in os.environ.items() if not k.lower().endswith("_proxy")}
        # All that leaves an actor goes through the gateway.
        own = {"http_proxy": self._gateway, "https_proxy": self._gateway, "PYTHONPATH": _SOURCE}
        self._process = subprocess.Popen(
            [sys.executable, "-m", "tabloc", "worker", self.folder, "--host=127.0.0.1", "--port=0"],
            env=inherited | own,
            stdout=subprocess.PIPE,
            text=True,
        )
        self.port = int(self._process.stdout.readline().split()[-1])
        probe = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        probe.request("GET", "/health")
        assert probe.getresponse().status == 200
        probe.close()

    def checkpoint(self, snapshot, *, keep_memory):
        """The process gets no warning."""
        if self._process and keep_memory:
            self._process.send_signal(signal.SIGSTOP)
            os.waitpid(self._process.pid, os.WUNTRACED)
        else:
            self.kill()
        shutil.copytree(self.folder, snapshot)

    def kill(self):
        if self._process:
            self._process.kill()
            self._process.communicate()
        self._process = None
