from contextlib import ExitStack, aclosing

import pytest

from tabloc.hosts.native.transport import HttpxTransport
from tabloc.hosts.substrate.adapter import SubstrateClient
from tabloc.remote.backend import ActorBackend
from tabloc.remote.proxy import Cluster, Proxy
from testkit.providers import ProviderServer
from testkit.substrate import ATESPACE, TEMPLATE, StandIn
from tests.remote.inside import Inside
from tests.support import QUICK


@pytest.fixture
def new_cluster(tmp_path):
    with ExitStack() as stack:
        yield lambda *version, **options: stack.enter_context(
            StandIn(tmp_path / "cluster", *version, **options)
        )


@pytest.fixture
def version():
    return "v0.5"


@pytest.fixture
def cluster(new_cluster, version):
    """Its actors run no process."""
    return new_cluster(version, workers=False)


@pytest.fixture
def client(cluster):
    return SubstrateClient(Proxy(Cluster("http://127.0.0.1", ATESPACE, TEMPLATE), Inside(cluster)))


@pytest.fixture
def backend(client):
    return ActorBackend(client, client, QUICK)


@pytest.fixture
async def transport():
    async with aclosing(HttpxTransport()) as transport:
        yield transport


@pytest.fixture
def server():
    with ProviderServer() as server:
        yield server
