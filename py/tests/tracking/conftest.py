import pytest

from tests.tracking.modes import InFreshClones, InRepository, InTab, Loose


@pytest.fixture
def begin(tabloc, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret-0123456789")
    return lambda kind: kind(tabloc, server)


@pytest.fixture(params=[InRepository, InFreshClones, Loose, InTab])
def mode(request, begin):
    return begin(request.param)


@pytest.fixture(params=[InRepository, Loose, InTab])
def remembering(request, begin):
    """The modes that keep their database."""
    return begin(request.param)


@pytest.fixture(params=[InRepository, InFreshClones, Loose])
def cli(request, begin):
    return begin(request.param)


@pytest.fixture
def repository(begin):
    return begin(InRepository)
