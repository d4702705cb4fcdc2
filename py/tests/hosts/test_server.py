import http.client
import json
import logging

import pytest

from e2e.harness.echo import EchoServer
from e2e.harness.sites import SiteServer
from tabloc.errors import TablocError
from tabloc.hosts.server import copy_site, serve
from tabloc.hosts.server import site as site_module
from tabloc.hosts.server.guard import MAX_BODY_BYTES


def write_site(folder, names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(f"site {name}")
    (folder / "tabloc-release.json").write_text(
        json.dumps({"files": [*names, "tabloc-release.json"]})
    )


@pytest.fixture
def folder(tmp_path, monkeypatch):
    folder = tmp_path / "site"
    write_site(folder, ["index.html", "py/a.mjs", "py/a.wasm", "a.webmanifest"])
    (tmp_path / "private.txt").write_text("private")
    monkeypatch.setattr(site_module, "SITE", folder)
    return folder


@pytest.fixture
def upstream():
    server = EchoServer()
    yield server
    server.stop()


@pytest.fixture
def server(folder, upstream):
    server = SiteServer(folder, {"deepl": upstream.origin})
    yield server
    server.stop()


def ask(server, path, headers=None, body=None):
    """Through http.client, which sends the path exactly as given."""
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=20)
    connection.request("GET" if body is None else "POST", path, body, headers or {})
    response = connection.getresponse()
    response.text = response.read().decode()
    connection.close()
    return response


def relay(server, path, **headers):
    return ask(server, f"/relay/{path}", {"Origin": server.url[:-1], **headers}, b"text")


def test_serves_each_file_as_its_type(server):
    types = {
        "/": "text/html",
        "/py/a.mjs": "text/javascript",
        "/py/a.wasm": "application/wasm",
        "/a.webmanifest": "application/manifest+json",
    }
    assert {p: ask(server, p).headers.get_content_type() for p in types} == types


def test_serves_nothing_outside_the_site(server, folder):
    (folder / "link.txt").symlink_to(folder.parent / "private.txt")
    write_site(folder.parent / "site-2", ["private.txt"])
    for path in ["/../private.txt", "/%2e%2e/private.txt", "/py/..%2f..%2fprivate.txt"]:
        assert ask(server, path).status == 404, path
    for path in ["/..%5cprivate.txt", "/%252e%252e/private.txt", "/../site-2/private.txt"]:
        assert ask(server, path).status == 404, path
    for path in ["/link.txt", f"/{folder.parent}/private.txt", "/%00", "/py/"]:
        assert ask(server, path).status == 404, path


def test_refuses_other_hosts_and_origins(server, upstream):
    assert ask(server, "/", {"Host": f"localhost:{server.port}"}).status == 200
    for host in ["site.invalid", f"localhost.invalid:{server.port}", "localhost:1@site.invalid"]:
        assert ask(server, "/", {"Host": host}).status == 403
        assert relay(server, "deepl/v2", Host=host, Origin=f"http://{host}").status == 403
    for origin in ["https://site.invalid", "null", f"http://127.0.0.1:{server.port + 1}"]:
        assert ask(server, "/", {"Origin": origin}).status == 403
        assert relay(server, "deepl/v2", Origin=origin).status == 403
    assert ask(server, "/relay/deepl/v2", body=b"no origin").status == 403
    assert ask(server, "/relay/deepl/v2").status in (404, 405)
    assert upstream.requests == []


def test_a_length_that_lies_gets_nothing_past_the_limit(server, upstream):
    for length in ("-1", "1e9", "4, 99999999"):
        assert relay(server, "deepl/v2", **{"Content-Length": length}).status == 400
    assert relay(server, "deepl/v2", **{"Content-Length": "9" * 5000}).status in (400, 413)
    assert upstream.requests == []


def test_a_body_at_the_limit_passes(server):
    body = b"x" * MAX_BODY_BYTES
    assert len(ask(server, "/relay/deepl/v2", {"Origin": server.url[:-1]}, body).text) == len(body)


def test_every_reply_has_the_protective_headers(server):
    replies = [ask(server, "/"), ask(server, "/absent"), relay(server, "deepl/v2")]
    for reply in (*replies, ask(server, "/", {"Host": "site.invalid"})):
        assert reply.headers["content-security-policy"] == "frame-ancestors 'none'"
        assert reply.headers["x-content-type-options"] == "nosniff"
        assert reply.headers["cross-origin-opener-policy"] == "same-origin"


def test_refuses_a_large_or_unmeasured_body(server, upstream):
    assert relay(server, "deepl/v2", **{"Content-Length": str(MAX_BODY_BYTES + 1)}).status == 413
    headers = {"Origin": server.url[:-1], "Transfer-Encoding": "chunked"}
    assert ask(server, "/relay/deepl/v2", headers, b"0\r\n\r\n").status == 411
    assert upstream.requests == []


def test_the_relay_passes_on_the_key_but_no_cookie_and_logs_nothing(server, upstream, caplog):
    caplog.set_level(logging.INFO)
    response = relay(server, "deepl/v2/456", Authorization="secret", Cookie="a=1")

    assert (response.status, response.text, response.headers["retry-after"]) == (456, "text", "7")
    assert "set-cookie" not in response.headers
    [(method, path, headers, _)] = upstream.requests
    assert (method, path, headers["authorization"]) == ("POST", "/v2/456", "secret")
    assert not {"cookie", "origin"} & set(headers)
    assert "secret" not in caplog.text


def test_the_caller_cannot_choose_where_the_relay_goes(server, upstream):
    other = EchoServer()
    address = other.origin.removeprefix("http://")
    assert relay(server, f"{address}/v2").status == 404
    paths = [f"/{address}/", f"@{address}/", f"{other.origin}/", f"..%2f..%2f{address}", "a%3Fb%23"]
    for path in paths:
        assert relay(server, f"deepl/{path}").status == 200
    other.stop()
    assert (len(upstream.requests), other.requests) == (len(paths), [])


def test_the_relay_names_a_redirect_or_a_lost_connection(server, upstream):
    assert relay(server, "deepl/307").headers["tabloc-unreached"] == "redirect"
    assert relay(server, "deepl/drop").headers["tabloc-unreached"] == "no-connection"
    assert [request[1] for request in upstream.requests] == ["/307", "/drop"]


def test_a_taken_port_is_named(server):
    with pytest.raises(TablocError, match=f"Port {server.port} is in use"):
        serve(server.port, open_browser=False)


def test_a_copy_replaces_an_earlier_one_and_keeps_other_files(folder, tmp_path):
    out = tmp_path / "out"
    write_site(out, ["index.html", "old.js", "../private.txt"])
    (out / "index.html").write_text("earlier")
    (out / "CNAME").write_text("mine")

    copy_site(out)

    assert (out / "index.html").read_text() == "site index.html"
    assert (out / "py" / "a.wasm").exists()
    assert not (out / "old.js").exists()
    assert (out / "CNAME").read_text() == "mine"
    assert (tmp_path / "private.txt").exists()


def test_a_copy_never_overwrites_someone_elses_file(folder, tmp_path):
    out = tmp_path / "out"
    out.mkdir()
    (out / "index.html").write_text("mine")
    with pytest.raises(TablocError, match=r"index\.html is in the way"):
        copy_site(out)
    assert [(path.name, path.read_text()) for path in out.iterdir()] == [("index.html", "mine")]
    with pytest.raises(TablocError, match="Cannot write"):
        copy_site(tmp_path / "private.txt")
