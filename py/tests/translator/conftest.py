from contextlib import aclosing

import pytest

from e2e.servers import ProviderServer
from tabloc.hosts.native.transport import HttpxTransport
from tests.translator.bench import Bench


@pytest.fixture
async def bench():
    with ProviderServer() as server:
        async with aclosing(HttpxTransport()) as transport:
            yield await Bench(server, transport).open()
