import pytest

from tests.translator.bench import Bench


@pytest.fixture
async def bench(server, transport):
    return await Bench(server, transport).open()
