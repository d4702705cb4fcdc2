"""A stock Firefox with one tab, driven through WebDriver BiDi, which it speaks with no driver.

Playwright needs its own build of Firefox, and Selenium a geckodriver, which Debian 12 lacks.
"""

import base64
import itertools
import json
import os
import subprocess
import time
from urllib.parse import urlsplit

from websockets.sync.client import connect

ENTER, CONTROL = "\ue007", "\ue009"
_PATIENCE_SECONDS = 90
# Under remote control Firefox switches off updates, telemetry and safe browsing by itself. These
# are the rest of its own traffic, and with no DNS it could not find another machine anyway.
_PREFERENCES = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "browser.region.network.url": "",
    "dom.push.connection.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "browser.download.folderList": 2,
}


def wait_for(find, what):
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not (found := find()):
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(0.05)
    return found


class Firefox:
    """Its profile outlives `close`, so that `start` is a restart."""

    def __init__(self, program, folder):
        self._program = program
        self._profile = folder / "profile"
        self._process = None
        self._ids = itertools.count(1)
        self.downloads = folder / "downloads"
        self.hosts = set()
        """Each `host:port` that the tab asked for anything."""
        self.errors = []
        """Uncaught exceptions and console errors."""
        self._profile.mkdir()
        self.downloads.mkdir()
        preferences = {**_PREFERENCES, "browser.download.dir": str(self.downloads)}
        lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in preferences.items())
        (self._profile / "user.js").write_text("".join(lines))

    def start(self):
        announcement = self._profile / "WebDriverBiDiServer.json"
        announcement.unlink(missing_ok=True)
        options = ["--headless", "--no-remote", "--remote-debugging-port=0"]
        self._process = subprocess.Popen(
            [self._program, *options, "--profile", self._profile, "about:blank"],
            env={**os.environ, "MOZ_DISABLE_NONLOCAL_CONNECTIONS": "1"},
        )
        text = wait_for(lambda: announcement.exists() and announcement.read_text(), "Firefox")
        url = f"ws://127.0.0.1:{json.loads(text)['ws_port']}/session"
        self._socket = connect(url, proxy=None, max_size=None, ping_interval=None, legacy=True)
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded", "network.beforeRequestSent"])
        self._tab = self.send("browsingContext.create", type="tab")["context"]
        size = {"width": 1280, "height": 800}
        self.send("browsingContext.setViewport", context=self._tab, viewport=size)

    def close(self):
        process, self._process = self._process, None
        if process:
            try:
                self.send("browser.close")
                self._socket.close()
                process.wait(_PATIENCE_SECONDS)
            finally:
                process.kill()

    def send(self, method, **params):
        number = next(self._ids)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (message := json.loads(self._socket.recv(_PATIENCE_SECONDS))).get("id") != number:
            self._note(message["method"], message["params"])
        assert message["type"] == "success", message
        return message["result"]

    def _note(self, event, params):
        if event == "log.entryAdded" and params["level"] == "error":
            self.errors.append(params["text"])
        elif event == "network.beforeRequestSent" and params["request"]["url"].startswith("http"):
            self.hosts.add(urlsplit(params["request"]["url"]).netloc)

    def open(self, url):
        self.send("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def reload(self):
        self.send("browsingContext.reload", context=self._tab, wait="complete")

    def evaluate(self, expression):
        """Gives the value if it is a string, a number or a Boolean."""
        target = {"context": self._tab}
        reply = self.send(
            "script.evaluate", expression=expression, target=target, awaitPromise=True
        )
        assert reply["type"] == "success", reply["exceptionDetails"]["text"]
        return reply["result"].get("value")

    def find(self, xpath):
        """Waits for the element."""
        query = {"context": self._tab, "locator": {"type": "xpath", "value": xpath}}
        nodes = wait_for(lambda: self.send("browsingContext.locateNodes", **query)["nodes"], xpath)
        return {"sharedId": nodes[0]["sharedId"]}

    def click(self, xpath):
        element = self.find(xpath)
        self.send(
            "script.callFunction",
            functionDeclaration="element => element.scrollIntoView({block: 'nearest'})",
            arguments=[element],
            target={"context": self._tab},
            awaitPromise=False,
        )
        origin = {"type": "element", "element": element}
        move = {"type": "pointerMove", "x": 0, "y": 0, "origin": origin}
        press = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        self._perform("pointer", [move, *press])

    def fill(self, xpath, keys):
        """Click, select all, and type."""
        self.click(xpath)
        strokes = [("keyDown", CONTROL), ("keyDown", "a"), ("keyUp", "a"), ("keyUp", CONTROL)]
        strokes += [(kind, key) for key in keys for kind in ("keyDown", "keyUp")]
        self._perform("key", [{"type": kind, "value": key} for kind, key in strokes])

    def _perform(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        self.send("input.performActions", context=self._tab, actions=[source])

    def choose_files(self, xpath, paths):
        files = [str(path) for path in paths]
        self.send("input.setFiles", context=self._tab, element=self.find(xpath), files=files)

    def screenshot(self, path):
        image = self.send("browsingContext.captureScreenshot", context=self._tab)
        path.write_bytes(base64.b64decode(image["data"]))
