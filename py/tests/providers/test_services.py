"""What is particular to one service, against a stand-in that behaves as its source says."""

import json

import pytest

from tabloc.providers.base import Batch, Fault, Item, ProviderError, ProviderSettings
from tabloc.providers.http import HttpResponse
from tabloc.providers.registry import make_provider
from tabloc.translator.client import ProviderClient

HELLO = Batch("en", "de", [Item("Hello")])


@pytest.fixture
def call(send):
    class Transport:
        def __init__(self):
            self.methods = []

        async def send(self, request, timeout):
            self.methods.append(request.method)
            return send(request)

    async def call(provider, target, *texts, source="en"):
        client = ProviderClient(provider, call.transport, key="k3y")
        return list((await client.call(Batch(source, target, [*map(Item, texts)]))).texts.values())

    call.transport = Transport()
    return call


@pytest.mark.parametrize(
    ("name", "usual", "other"),
    [
        ("openai", b'"stop"', b'"eos"'),
        ("openai", b'"stop"', b"null"),
        ("anthropic", b'"end_turn"', b"null"),
        ("gemini", b'"STOP"', b"null"),
    ],
)
def test_the_content_decides_when_the_finish_is_unusual(name, usual, other, local, send):
    provider = local(name)
    body = send(provider.request(HELLO, "k")).body
    assert usual in body
    body = body.replace(usual, other)
    assert provider.reply(HELLO, HttpResponse(200, body)).texts.keys() == {0}
    with pytest.raises(ProviderError, match="form asked for"):
        provider.reply(HELLO, HttpResponse(200, body.replace(b"translations", b"other")))


async def test_libretranslate_keeps_what_looks_like_html(local, call, server):
    server.translate = lambda text, *_: text
    texts = ["Open /?a=1&copy=2", "Press <Enter> for <1/>", '&lt; <2>a</span></2> <br id="2">']
    assert await call(local("libretranslate"), "de", *texts) == texts


@pytest.mark.parametrize(("wait", "said"), [("900", "15 minutes"), ("7200", "2 hours")])
def test_a_long_wait_is_named(wait, said, local, ask, server):
    server.retry_after = wait
    server.fail("rate-limit")
    with pytest.raises(ProviderError, match=f"wait {said}"):
        ask(local("openai"), HELLO)


def test_an_organisation_that_bars_pages_is_no_bad_key(local, ask, server):
    server.fail("origin")
    with pytest.raises(ProviderError, match="no calls from web pages"):
        ask(local("anthropic"), HELLO)


def test_the_server_says_what_the_output_limit_is_called(local, ask, server):
    provider = local("openai", "anything")
    server.fail("older-limit")
    with pytest.raises(ProviderError) as caught:
        ask(provider, HELLO)
    assert caught.value.fault is Fault.RETRY
    assert ask(provider, HELLO).texts
    assert ["max_tokens" in one.body for one in server.calls] == [True, False]


@pytest.mark.parametrize("path", ["", "/openai/", "/openai/v1/", "/openai/v1/chat/completions"])
def test_azure_openai_takes_its_address_as_the_portal_shows_it(path):
    provider = make_provider(ProviderSettings("azure-openai", "mine", f"https://a.test{path}"))
    assert provider.request(HELLO, "k").url == "https://a.test/openai/v1/chat/completions"


def test_nothing_goes_to_the_example_address_of_azure_openai():
    with pytest.raises(ProviderError, match="address of your resource"):
        make_provider(ProviderSettings("azure-openai", "mine")).request(HELLO, "k")


@pytest.mark.parametrize(
    ("name", "told"),
    [
        ("openai", '"reasoning_effort": "none"'),
        ("anthropic", '"thinking": {"type": "disabled"}'),
        ("gemini", '"thinkingLevel": "MINIMAL"'),
    ],
)
def test_a_default_model_thinks_least_and_keeps_its_recipe(name, told, local, ask, server):
    for model in ("", "another"):
        assert ask(local(name, model), HELLO).texts
    assert [told in json.dumps(one.body) for one in server.calls] == [True, False]
    assert local(name, "").recipe().keys() == {"base_url", "model", "prompt"}


async def test_deepl_gets_tags_only_where_it_needs_and_takes_them(local, call, server):
    server.translate = lambda text, *_: text
    provider, coded = local("deepl"), " Hi <1/>, press <2>A & B</2>."
    assert await call(provider, "sw", "a < b &amp; c") == ["a < b &amp; c"]
    for source, target in (("en", "de"), ("en", "sw"), ("sw", "de")):
        assert await call(provider, target, coded, source=source) == [coded]
    assert ["tag_handling" in one.body for one in server.calls] == [False, True, False, False]
    assert server.texts[-1] == "Hi X1, press [2] A & B [3]."
    assert call.transport.methods == ["POST", "GET", "POST", "POST", "POST"]
    server.translate = lambda text, *_: text.replace("X1", "")
    assert await call(provider, "sw", coded) == []


@pytest.mark.parametrize(
    ("name", "locale", "code"),
    [
        ("deepl", "de-CH", "DE-CH"),
        ("deepl", "de-AT", "DE"),
        ("deepl", "fr-CA", "FR-CA"),
        ("deepl", "ku", "KMR"),
        ("google", "pt-AO", "pt-PT"),
        ("azure", "pt-MZ", "pt-pt"),
        ("azure", "pt-BR", "pt"),
    ],
)
def test_variants(name, locale, code, local, ask, server):
    ask(local(name), HELLO._replace(target_locale=locale))
    assert server.calls[0].target == code
