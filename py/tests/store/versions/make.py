"""Writes the fixture of the newest schema version. Never make an older one again."""

import asyncio
from contextlib import aclosing
from dataclasses import replace
from pathlib import Path

from tabloc.hosts.native.transport import HttpxTransport
from tabloc.project.configuring import configure
from tabloc.project.memory import import_tmx
from tabloc.project.project import Project
from tabloc.project.runs.running import Access, run
from tabloc.project.terms import change_terms
from tabloc.providers.base import ProviderSettings
from tabloc.store import schema
from tabloc.store.storage import ScratchStorage
from tabloc.terms.glossary import Rule, Term
from testkit.providers import ProviderServer
from tests.support import add, downloads, edit

URL = "https://models.example/v1"
SOURCE = {
    "cart": "Add to cart",
    "hello": "Hello, <b>{name}</b>",
    "files": "{n, plural, one {# file} other {# files}}",
    "pay": "Pay now",
}
TMX = b"""<tmx version="1.4"><header srclang="en"/><body><tu>
<tuv xml:lang="en"><seg>Thank you for your order.</seg></tuv>
<tuv xml:lang="de"><seg>Danke sehr.</seg></tuv></tu></body></tmx>"""


class ToStandIn(HttpxTransport):
    """So that the stored recipe names no port of this run."""

    def __init__(self, server):
        super().__init__()
        self._url = server.base_url()

    async def send(self, request, *arguments, **options):
        moved = replace(request, url=request.url.replace(URL, self._url))
        assert moved.url.startswith(self._url)
        return await super().send(moved, *arguments, **options)


async def main():
    project = await Project.open(ScratchStorage())
    await configure(project, name="Shop", provider=ProviderSettings("openai", "m", URL))
    await change_terms(project, [Term(Rule.REQUIRED, "cart", "Korb", "de")])
    await import_tmx(project, "old.tmx", TMX)
    files = {"en.json": SOURCE, "de.json": {"cart": "In den Korb"}, "guide.md": "# Read this\n"}
    await add(project, files)
    with ProviderServer() as server:
        async with aclosing(ToStandIn(server)) as transport:
            await run(project, Access(transport, key="key"))
    await edit(project, "pay", "Jetzt zahlen")
    await downloads(project)
    await add(project, {"en.json": {**SOURCE, "pay": "Pay today"}})

    version = len(schema.MIGRATIONS)
    marks = [
        f"PRAGMA application_id = {schema.APPLICATION_ID};",
        f"PRAGMA user_version = {version};",
    ]
    with Path(__file__).with_name(f"{version}.sql").open("x", encoding="utf-8") as file:
        print(*marks, *project.database.connection.iterdump(), sep="\n", file=file)


if __name__ == "__main__":
    asyncio.run(main())
