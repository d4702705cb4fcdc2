import pytest

from e2e.models.wireguard import WireGuard


@pytest.fixture
def wireguard(corpus):
    return WireGuard(corpus / "android")
