"""Where text may go, and where a key may not."""

import asyncio

import pytest

from tabloc.store.journal import OUTCOME
from tabloc.translator.answers import Failure, Result
from tabloc.translator.client import ConfidentialError
from testkit.providers import FAILURES, ProviderServer
from tests.support import until
from tests.translator.bench import KEY, items


class Broken:
    def __init__(self):
        self.calls = 0

    async def send(self, request, timeout):
        self.calls += 1
        raise ValueError(f"Illegal header value {request.headers}")


def everything_kept(bench, *shown):
    return repr(shown).encode() + bench.disk.saved.serialize()


@pytest.mark.parametrize("provider", FAILURES)
async def test_a_key_that_is_echoed_in_an_error_or_an_answer_is_never_kept(bench, provider):
    echoing = [name for name, answer in FAILURES[provider].items() if "{key}" in repr(answer)]
    assert len(echoing) >= 2
    bench.server.translate = lambda text, *_: f"{text} {KEY}"
    shown = []
    for failure in (*echoing, ""):
        bench.server.behave()
        if failure:
            bench.server.fail(failure, times=2)
        translator = bench.translator(provider)
        (answer,) = await translator.translate("en", "de", items(1))
        assert isinstance(answer, Failure)
        shown += [answer, translator.dispatcher.halted, translator.dispatcher.client]
    assert KEY.encode() not in everything_kept(bench, *shown)


async def test_a_stand_in_key_may_be_a_word_of_a_translation(bench):
    bench.server.translate = lambda *_: "Très secret <1/>"
    translator = bench.translator(client={"key": "secret"})
    assert await translator.translate("en", "fr", items(1)) == [Result("Très secret <1/>")]


async def test_an_unforeseen_error_is_not_quoted_and_its_call_gets_an_outcome(bench):
    answers = await bench.translator(client={"transport": Broken()}).translate("en", "de", items(1))
    assert answers == [Failure("Something went wrong (ValueError).", attempted=False)]
    assert [outcome["ended"] for outcome in bench.records(OUTCOME)] == ["failed"]
    assert KEY.encode() not in everything_kept(bench)


@pytest.mark.parametrize(
    ("provider", "path", "model", "host"),
    [
        ("deepl", "/relay/deepl", "", "api.deepl.com"),
        ("deepl", "/x/../%72elay/./deepl-free/v2", "", "api-free.deepl.com"),
        ("openai", "/v1", "big:120b-cloud", "ollama.com"),
        ("anthropic", "", "big:cloud", "ollama.com"),
    ],
)
async def test_confidentiality_is_judged_by_the_final_host(bench, provider, path, model, host):
    client = {"transport": Broken(), "is_local_only": lambda: True}
    translator = bench.translator(
        provider, base_url=bench.server.origin + path, model=model, client=client
    )
    await translator.translate("en", "de", items(1))
    assert isinstance(translator.dispatcher.halted, ConfidentialError)
    assert f"is at {host}." in str(translator.dispatcher.halted)
    assert client["transport"].calls == 0


async def test_turning_confidential_stops_a_run_and_leaves_no_call_open(bench):
    bench.server.hold()
    translator = bench.translator(items=1, model="big:cloud")
    task = asyncio.create_task(translator.translate("en", "de", items(20)))
    await until(lambda: bench.server.held == 3)
    translator.dispatcher.client.is_local_only = lambda: True
    bench.server.release()
    await task
    await translator.dispatcher.drain()
    assert isinstance(translator.dispatcher.halted, ConfidentialError)
    assert (len(bench.server.calls), bench.durable("open_calls")) == (3, 0)


async def test_text_for_localhost_never_goes_through_a_proxy(bench, monkeypatch):
    """Azure's URLs have a query."""
    with ProviderServer() as proxy:
        monkeypatch.setenv("http_proxy", proxy.origin)
        monkeypatch.setenv("no_proxy", "")
        (answer,) = await bench.translator("azure").translate("en", "de", items(1))
    assert isinstance(answer, Result)
    assert (len(bench.server.calls), proxy.calls) == (1, [])
