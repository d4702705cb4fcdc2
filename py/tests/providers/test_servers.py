"""The stand-ins' own controls, on which other suites rely."""

import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from tabloc.providers.base import Batch, Item
from testkit.providers import translated

BATCH = Batch("en", "de", [Item("Hello")])


def test_a_translation_keeps_codes_and_depends_on_language_and_model():
    assert translated(" Hi <1>you</1>, see a.b/c", "de") == " de0 HI <1>YOU</1>, SEE a.b/c"
    assert len({translated("Hi", to, model) for to in ("de", "fr") for model in "ab"}) == 4


def test_the_gate_holds_calls(server, local, ask):
    server.hold(after=1)
    with ThreadPoolExecutor(3) as pool:
        replies = [pool.submit(ask, local("openai"), BATCH) for _ in range(3)]
        server.wait_for(calls=3, held=2)
        held, texts = server.held, server.texts
        server.release()
    assert (held, texts) == (2, ["Hello"] * 3)
    assert all(reply.result().texts for reply in replies)
    server.reset()
    assert server.calls == server.texts == []


def test_a_request_of_the_wrong_shape_is_refused(server, local, send):
    request = local("deepseek").request(BATCH, "k")
    for wrong in ({"temperature": 0}, {"response_format": {"type": "json_schema"}}):
        body = json.dumps(json.loads(request.body) | wrong).encode()
        assert send(replace(request, body=body)).status == 400
        assert server.violations.pop()
    assert not server.calls


def test_ollama_refuses_other_origins_until_told(server, local, client):
    url, page = local("ollama").request(BATCH, "").url, {"Origin": "https://page.example"}
    assert client.options(url, headers=page).status_code == 403
    server.cors = True
    assert client.options(url, headers=page).status_code == 204
