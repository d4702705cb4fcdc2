import pytest


@pytest.fixture
def llm(server, tabloc, monkeypatch):
    """The options that choose the local server."""
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret-0123456789")
    return ("--provider", "openai", "--model", "m", "--base-url", server.base_url())
