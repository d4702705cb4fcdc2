"""A translator, its journal and a real local server."""

from tabloc.providers.base import Item, ProviderSettings
from tabloc.providers.registry import make_provider
from tabloc.store.database import Database
from tabloc.store.journal import Journal
from tabloc.translator.client import ProviderClient
from tabloc.translator.translator import Translator
from testkit.providers import translated
from tests.support import QUICK, SharedDisk

KEY = "sk-secret-0123456789"


class Bench:
    def __init__(self, server, transport):
        self.server = server
        self.transport = transport
        self.disk = SharedDisk()

    async def open(self, *, activate=True):
        self.journal = Journal(Database(self.disk.tab()))
        async with self.journal.database.writing() if activate else self.journal.database.reading():
            return self

    def translator(self, provider="openai", *, items=None, client=None, **settings):
        settings = {"model": "m", "base_url": self.server.base_url(provider), **settings}
        made = make_provider(ProviderSettings(provider, **settings))
        made.limits = made.limits._replace(items=items or made.limits.items, concurrency=3)
        options = {"transport": self.transport, "key": KEY, **(client or {})}
        return Translator(ProviderClient(made, **options), self.journal, QUICK)

    def records(self, kind):
        return [record.fields for record in self.journal.records() if record.type == kind]

    def durable(self, table):
        return self.disk.saved.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


def items(count, pattern="Text number {} <1/>"):
    return [Item(pattern.format(number)) for number in range(count)]


def right(item, locale="de"):
    return translated(item.text, locale, "m")
