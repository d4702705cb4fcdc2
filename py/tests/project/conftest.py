from contextlib import aclosing

import pytest

from e2e.servers import ProviderServer
from tabloc.hosts.native.transport import HttpxTransport
from tabloc.project.configuring import configure
from tabloc.project.project import Project
from tabloc.project.running import Access, run
from tabloc.project.selection import Selection
from tabloc.providers.base import ProviderSettings
from tests.support import QUICK, SharedDisk


@pytest.fixture
def server():
    with ProviderServer() as server:
        yield server


@pytest.fixture
def disk():
    return SharedDisk()


@pytest.fixture
def llm(server):
    def settings(model="m", **others):
        return ProviderSettings("openai", model, server.base_url(), **others)

    return settings


@pytest.fixture
async def project(disk, llm):
    project = await Project.open(disk.tab())
    project.patience = QUICK
    await configure(project, provider=llm(), locales=("de",))
    return project


@pytest.fixture
async def access():
    async with aclosing(HttpxTransport()) as transport:
        yield Access(transport, key="sk-secret-0123456789")


@pytest.fixture
def translate(project, server, access):
    """Runs the project, and returns the texts that the provider was sent, sorted."""

    async def sent(**selection):
        server.reset()
        progress = await run(project, access, Selection(**selection))
        assert not progress.halted
        return sorted(server.texts)

    return sent
