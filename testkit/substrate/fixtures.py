"""The pytest fixtures for the cluster's stand-in. pyproject.toml loads them."""

from contextlib import ExitStack

import pytest

from tabloc.hosts.substrate.adapter import SubstrateClient
from tabloc.remote.proxy import Cluster, Proxy
from testkit.substrate import ATESPACE, TEMPLATE, StandIn
from testkit.substrate.in_process import InProcessTransport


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
    return SubstrateClient(
        Proxy(Cluster("http://127.0.0.1", ATESPACE, TEMPLATE), InProcessTransport(cluster))
    )
