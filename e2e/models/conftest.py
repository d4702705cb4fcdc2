import pytest

from e2e.models.wireguard import WireGuard
from tooling.node import ROOT


@pytest.fixture
def wireguard():
    folder = ROOT.parent / "shared" / "corpus" / "android"
    if not folder.is_dir():
        pytest.skip("there is no corpus of real files beside this checkout")
    return WireGuard(folder)
