import pytest


@pytest.fixture
def server(server):
    server.delay = 0.02
    return server
