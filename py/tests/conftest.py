import sys
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from tabloc.hosts.cli import main
from tabloc.project.configuring import configure
from tabloc.project.project import Project
from tabloc.project.runs.running import Access, run
from tabloc.project.runs.selection import Selection
from tabloc.providers.base import ProviderSettings
from tests.support import QUICK, SharedDisk

pytest.register_assert_rewrite("tests.promises.life")

settings.register_profile(
    "quick",
    derandomize=True,
    max_examples=50,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")


@pytest.fixture
def disk():
    return SharedDisk()


@pytest.fixture
def llm(server):
    def settings(model="m", **others):
        return ProviderSettings("openai", model, server.base_url(), **others)

    return settings


@pytest.fixture
async def project(disk, llm):
    project = await Project.open(disk.tab())
    project.retry_policy = QUICK
    await configure(project, provider=llm(), locales=("de",))
    return project


@pytest.fixture
def access(transport):
    return Access(transport, key="sk-secret-0123456789")


@pytest.fixture
def translate(project, server, access):
    """Runs the project, and returns the texts that the provider was sent, sorted."""

    async def sent(**selection):
        server.reset()
        progress = await run(project, access, Selection(**selection))
        assert not progress.halted
        return sorted(server.texts)

    return sent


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
