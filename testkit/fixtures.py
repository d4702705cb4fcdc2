"""The pytest fixtures that native and browser tests share. pyproject.toml loads them."""

from contextlib import aclosing
from pathlib import Path

import pytest

from tabloc.hosts.native.transport import HttpxTransport
from testkit.providers import ProviderServer


@pytest.fixture
def server():
    """The providers' stand-in. A call that the real provider would refuse fails the test."""
    with ProviderServer() as server:
        yield server
    assert server.violations == []


@pytest.fixture
async def transport():
    async with aclosing(HttpxTransport()) as transport:
        yield transport


@pytest.fixture(scope="session")
def corpus():
    """Real files from other projects. They are kept beside the checkout, never in it."""
    path = Path(__file__).resolve().parents[2] / "shared" / "corpus"
    if not path.is_dir():
        pytest.skip("there is no corpus of real files beside this checkout")
    return path
