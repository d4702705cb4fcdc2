import httpx
import pytest

from tabloc.providers.base import ProviderSettings
from tabloc.providers.http import HttpResponse
from tabloc.providers.registry import make_provider


@pytest.fixture(scope="session")
def client():
    with httpx.Client(trust_env=False) as client:
        yield client


@pytest.fixture
def local(server):
    """Makes a provider that calls the local server."""

    def make(name, model="model-a", **settings):
        return make_provider(ProviderSettings(name, model, server.base_url(name), **settings))

    return make


@pytest.fixture
def send(client, server):
    def send(request):
        assert request.url.startswith(f"{server.origin}/")
        response = client.request(
            request.method, request.url, headers=request.headers, content=request.body
        )
        return HttpResponse(response.status_code, response.content, dict(response.headers))

    return send


@pytest.fixture
def ask(send):
    return lambda provider, batch, key="k3y": provider.reply(
        batch, send(provider.request(batch, key))
    )
