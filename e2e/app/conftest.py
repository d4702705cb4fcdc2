import pytest

from e2e.app.tab import Tab
from testkit.providers import ProviderServer


@pytest.fixture
def tab(page):
    return Tab(page)


@pytest.fixture
def server():
    with ProviderServer() as server:
        yield server
        assert server.violations == []
