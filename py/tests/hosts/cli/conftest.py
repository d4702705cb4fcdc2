import sys
from typing import NamedTuple

import pytest

from tabloc.hosts.cli import main


class Ran(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def tabloc(tmp_path, tmp_path_factory, monkeypatch, capsys):
    """Runs the command in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    monkeypatch.delenv("TABLOC_TRUSTED_URLS", raising=False)
    monkeypatch.setattr(
        "typer.get_app_dir", lambda name: tmp_path_factory.getbasetemp() / f"{tmp_path.name}-{name}"
    )

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["tabloc", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return Ran(ended.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def llm(server, tabloc, monkeypatch):
    """The options that choose the local server."""
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret-0123456789")
    return ("--provider", "openai", "--model", "m", "--base-url", server.base_url())
