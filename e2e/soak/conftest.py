import pytest

from testkit.providers import ProviderServer


@pytest.fixture
def server():
    with ProviderServer(delay=0.02) as server:
        yield server
