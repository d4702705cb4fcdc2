import pytest

from e2e.servers import ProviderServer


@pytest.fixture
def server():
    with ProviderServer(delay=0.02) as server:
        yield server
