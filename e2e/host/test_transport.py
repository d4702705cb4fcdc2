import pytest
from playwright.sync_api import Error

from testkit.echo import EchoServer

SEND = """
from tabloc.providers.http import HttpRequest
from tabloc.translator.transport import TransportError
request = HttpRequest(method, url, {"Authorization": key}, b"text" if method == "POST" else None)
try:
    reply = await transport.send(request, timeout)
    result = [reply.status, reply.body.decode(), reply.headers.get("retry-after")]
except TransportError as error:
    result = error.reason
result
"""
DEEPL = "https://api-free.deepl.com/v2/translate"


def send(probe, url, method="POST", timeout=20, key="secret"):
    return probe.run(SEND, url=url, method=method, timeout=timeout, key=key)


@pytest.fixture
def echo(cleanup):
    server = EchoServer()
    cleanup(server.stop)
    return server


def test_sends_only_what_it_is_given(open_probe, echo):
    probe = open_probe()
    probe.page.evaluate("document.cookie = 'mine=1'")

    assert send(probe, f"{echo.origin}/429") == [429, "text", "7"]
    assert send(probe, f"{echo.origin}/307") == "redirect"

    _, path, headers, _ = echo.requests[-1]
    assert (path, headers["authorization"]) == ("/307", "secret")
    assert not {"cookie", "referer"} & set(headers)
    with pytest.raises(Error, match="cannot be sent") as refusal:
        send(probe, echo.origin, key="sec\nret")
    assert "sec" not in str(refusal.value)


def test_calls_share_a_preflight_and_each_reaches_the_provider(open_probe, echo):
    probe = open_probe()

    for _ in range(3):
        assert send(probe, f"{echo.origin}/200") == [200, "text", "7"]

    assert [method for method, *_ in echo.requests] == ["OPTIONS", "POST", "POST", "POST"]


def test_tells_failures_apart(open_probe, echo, chromium, cleanup):
    probe = open_probe()
    closed = EchoServer(cors=False)
    cleanup(closed.stop)

    assert send(probe, f"{echo.origin}/drop") == "dropped"
    assert send(probe, f"{echo.origin}/hang", timeout=0.2) == "timeout"
    assert send(probe, f"{closed.origin}/v1?key=secret") == "cors"
    probes = [request for request in closed.requests if request[0] == "HEAD"]
    assert probes
    assert "secret" not in repr(probes)
    closed.stop()
    assert send(probe, closed.origin) == "no-connection"
    chromium.context.set_offline(True)
    assert send(probe, "https://provider.invalid/") == "offline"


def test_deepl_goes_through_the_relay(open_probe, echo, serve_site, probe_folder, chromium):
    server = serve_site(probe_folder, {"deepl-free": echo.origin})
    probe = open_probe(server.url)

    assert send(probe, DEEPL) == [200, "text", "7"]
    assert send(probe, f"{DEEPL}?type=target", "GET") == [200, "", "7"]
    assert send(probe, f"{DEEPL}/302") == "redirect"

    assert [request[:2] for request in echo.requests[:2]] == [
        ("POST", "/v2/translate"),
        ("GET", "/v2/translate?type=target"),
    ]
    assert chromium.hosts == {f"127.0.0.1:{server.port}"}


def test_a_static_host_is_sent_neither_key_nor_text(open_probe, serve_static, probe_folder):
    server = serve_static(probe_folder)
    assert send(open_probe(server.url), DEEPL) == "needs-relay"
    assert {method for method, _, _ in server.requests} == {"GET"}
    assert "secret" not in repr(server.requests)
