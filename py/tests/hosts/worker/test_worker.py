"""The worker's HTTP API, in this process."""

import asyncio
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import httpx
import pytest

import tabloc
from tabloc.hosts.server.guard import MAX_BODY_BYTES
from tabloc.hosts.worker.app import create_worker
from tabloc.providers.base import Batch, Item, ProviderSettings
from tabloc.providers.registry import make_provider
from tabloc.remote.assigning import joined_batches
from tabloc.remote.messages import (
    SECRET_HEADER,
    Assignment,
    ResultPage,
    ResultsRequest,
    RunRequest,
    TextBatch,
    WorkerReport,
)
from tabloc.remote.typed_json import decode, encode
from tabloc.translator.answers import channel_of

SECRET = "s" * 32
TEXTS = TextBatch(0, "en", "de", (Item("Good morning"),))


@pytest.fixture
async def http(tmp_path):
    transport = httpx.ASGITransport(create_worker(tmp_path / "job"))
    async with httpx.AsyncClient(transport=transport, base_url="http://127.0.0.1") as client:
        yield client


@pytest.fixture
def ask(http):
    def post(verb, message=(), secret=SECRET):
        return http.post(f"/job/{verb}", content=encode(message), headers={SECRET_HEADER: secret})

    return post


@pytest.fixture
def assignment(server):
    provider = make_provider(ProviderSettings("openai", "m", server.base_url()))
    return Assignment(provider.settings, channel_of(provider, "", "").recipe, ("de",))


async def test_only_the_first_submits_secret_is_admitted(http, ask, tmp_path):
    assert (await http.get("/health")).status_code == 200
    assert not (tmp_path / "job").exists()  # So a golden snapshot shares nothing between jobs.
    assert (await ask("progress")).status_code == 401
    assert (await ask("submit", TEXTS, "short")).status_code == 401
    assert (await ask("submit", TEXTS)).status_code == 200
    for verb in ("submit", "run", "pause", "progress", "results"):
        assert (await ask(verb, TEXTS, "x" * 32)).status_code == 401
    assert SECRET.encode() not in (tmp_path / "job" / "job.db").read_bytes()


async def test_bad_requests_are_refused_without_quoting_them(ask, assignment, server):
    await ask("submit", TEXTS)
    assert (await ask("shell")).status_code == 404
    assert (await ask("submit", "x" * MAX_BODY_BYTES)).status_code == 413
    refused = await ask("run", {"key": "sk-secret", "assignment": 1})
    assert refused.status_code == 400 and "sk-secret" not in refused.text
    refused = await ask("run", RunRequest(assignment._replace(recipe="{}"), "sk-secret"))
    assert "another release" in refused.text and not server.calls


async def test_results_come_in_pages_that_never_part_a_call(ask, assignment, server, monkeypatch):
    monkeypatch.setattr("tabloc.hosts.worker.volume._CALLS_A_PAGE", 1)
    monkeypatch.setattr("tabloc.remote.assigning._CHARACTERS_A_REQUEST", 8000)
    items = [Item(f"Sentence number {n} of all") for n in range(150)]
    sent = joined_batches([Batch("en", "de", items[n : n + 10]) for n in range(0, 150, 10)])
    assert 1 < len(sent) < 15
    for parcel in [*sent, sent[0]]:
        await ask("submit", parcel)
    await ask("run", RunRequest(assignment, "sk-secret"))
    report = decode(WorkerReport, (await ask("run", RunRequest(assignment, "sk-secret"))).content)
    async with asyncio.timeout(30):
        while report.phase == "running":
            await asyncio.sleep(0.01)
            report = decode(WorkerReport, (await ask("progress")).content)
    assert (report.phase, report.done, len(server.texts)) == ("finished", {"de": 150}, 150)

    pages = [ResultPage((), 0)]
    while pages[-1].through < report.last:
        pages.append(
            decode(ResultPage, (await ask("results", ResultsRequest(pages[-1].through))).content)
        )
        assert pages[-1].through > pages[-2].through
    calls = [call for page in pages for call in page.calls]
    assert len(pages) > 3 and all(all(call.results) for call in calls)
    assert sorted(ask.text for call in calls for ask in call.asks) == sorted(server.texts)


async def test_sigterm_saves_the_answers_on_their_way(tmp_path, assignment, server):
    command = [sys.executable, "-m", "tabloc", "worker", str(tmp_path), "--port", "0"]
    env = os.environ | {"PYTHONPATH": str(Path(tabloc.__file__).parents[1])}
    server.hold()
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=env) as process:
        try:
            url = f"http://127.0.0.1:{int(process.stdout.readline().split()[-1])}/job/"
            for verb, message in (("submit", TEXTS), ("run", RunRequest(assignment, "sk-test"))):
                headers = {SECRET_HEADER: SECRET}
                httpx.post(url + verb, content=encode(message), headers=headers, timeout=30)
            server.wait_for(held=1)
            process.terminate()
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(1.5)
            server.release()
            assert process.wait(30) == 0
        finally:
            process.kill()
    with closing(sqlite3.connect(tmp_path / "job.db")) as saved:
        assert saved.execute("SELECT count(*) FROM results").fetchone() == (1,)
