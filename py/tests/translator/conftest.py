from contextlib import aclosing

import pytest

from tabloc.hosts.native.transport import HttpxTransport
from testkit.providers import ProviderServer
from tests.translator.bench import Bench


@pytest.fixture
async def bench():
    with ProviderServer() as server:
        async with aclosing(HttpxTransport()) as transport:
            yield await Bench(server, transport).open()
