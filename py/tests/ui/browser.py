"""The interface without a page: a stand-in browser, and tabs that record what is pushed to them."""

import json
from collections import defaultdict

import lxml.html

from tabloc.ui.core.app import App
from tabloc.ui.core.host import Host
from tabloc.ui.core.project_list import StorageUsage, told_apart
from tests.support import SharedDisk, as_bytes


class Browser:
    """A `ProjectList`."""

    def __init__(self):
        self.disks = defaultdict(SharedDisk)
        self.listed = {}
        self.preferences = {}
        self.persistent = True

    async def entries(self):
        return told_apart(list(self.listed.values()))

    async def put(self, entry):
        self.listed[entry.id] = entry

    def storage(self, project_id):
        return self.disks[project_id].tab()

    async def erase(self, project_id):
        del self.listed[project_id], self.disks[project_id]

    async def usage(self):
        return StorageUsage(12_300_000, 2_000_000_000, self.persistent)

    async def preference(self, name):
        return self.preferences.get(name)

    async def set_preference(self, name, value):
        self.preferences[name] = value

    async def has_writer(self, project_id):
        return self.disks[project_id].holder is not None

    async def open(self, fragment="", transport=None):
        tab = Tab(self, transport)
        await tab.do("frame.navigate", hash=fragment)
        return tab


class Tab:
    def __init__(self, browser, transport):
        self.app = App(Host(browser, self._receive, browser.has_writer, transport))
        self.regions = {}
        self.pushed = {}
        """The last value of each topic."""

    def _receive(self, topic, value):
        self.pushed[topic] = value if isinstance(value, bytes) else json.loads(json.dumps(value))
        if topic == "regions":
            self.regions.update(value)

    async def do(self, action, /, blobs=(), **args):
        return await self.app.handle(action, args, blobs)

    async def add(self, files):
        await self.do("adding.add", [as_bytes(data) for data in files.values()], paths=list(files))

    async def finish(self):
        await self.app.workspace.idle()
        await self.do("frame.refresh")

    def text(self, region):
        return _parsed(self.regions[region]).text_content()

    async def rows(self):
        """Each row's element, by its key."""
        args = {"project": self.app.route.project, "start": 0, "end": 100, "have": {}}
        rows = [_parsed(row["html"]) for row in (await self.do("grid.window", **args))["rows"]]
        return {row.find_class("key")[0].text: row for row in rows}

    async def states(self):
        return {key: row.find_class("badge")[0].text for key, row in (await self.rows()).items()}

    async def address(self, key):
        editor = (await self.rows())[key].find(".//tl-editor")
        return {"row": int(editor.get("row")), "locale": editor.get("locale")}

    async def edit(self, key, text):
        project = self.app.route.project
        return await self.do(
            "editing.save", project=project, texts=[[text]], **await self.address(key)
        )


def _parsed(html):
    return lxml.html.fragment_fromstring(html, create_parent=True)
