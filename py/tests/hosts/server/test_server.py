import http.client
import json
import logging
from contextlib import suppress

import pytest

from tabloc.errors import TablocError
from tabloc.hosts.server import copy_site, serve
from tabloc.hosts.server import site as site_module
from tabloc.hosts.server.guard import MAX_BODY_BYTES
from testkit.echo import EchoServer
from testkit.sites import SiteServer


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
    echo = EchoServer()
    yield echo
    echo.stop()


@pytest.fixture
def site(folder, upstream):
    site = SiteServer(folder, {"deepl": upstream.origin})
    yield site
    site.stop()


def ask(site, path, headers=None, body=None):
    """Through http.client, which sends the path exactly as given."""
    connection = http.client.HTTPConnection("127.0.0.1", site.port, timeout=20)
    connection.request("GET" if body is None else "POST", path, body, headers or {})
    response = connection.getresponse()
    # A server that refuses a request without reading its body may reset the connection.
    with suppress(ConnectionResetError):
        response.text = response.read().decode()
    connection.close()
    return response


def relay(site, path, **headers):
    return ask(site, f"/relay/{path}", {"Origin": site.url[:-1], **headers}, b"text")


def test_serves_each_file_as_its_type(site):
    types = {
        "/": "text/html",
        "/py/a.mjs": "text/javascript",
        "/py/a.wasm": "application/wasm",
        "/a.webmanifest": "application/manifest+json",
    }
    assert {p: ask(site, p).headers.get_content_type() for p in types} == types


def test_serves_nothing_outside_the_site(site, folder):
    (folder / "link.txt").symlink_to(folder.parent / "private.txt")
    write_site(folder.parent / "site-2", ["private.txt"])
    for path in ["/../private.txt", "/%2e%2e/private.txt", "/py/..%2f..%2fprivate.txt"]:
        assert ask(site, path).status == 404, path
    for path in ["/..%5cprivate.txt", "/%252e%252e/private.txt", "/../site-2/private.txt"]:
        assert ask(site, path).status == 404, path
    for path in ["/link.txt", f"/{folder.parent}/private.txt", "/%00", "/py/"]:
        assert ask(site, path).status == 404, path


def test_refuses_other_hosts_and_origins(site, upstream):
    assert ask(site, "/", {"Host": f"localhost:{site.port}"}).status == 200
    for host in ["site.invalid", f"localhost.invalid:{site.port}", "localhost:1@site.invalid"]:
        assert ask(site, "/", {"Host": host}).status == 403
        assert relay(site, "deepl/v2", Host=host, Origin=f"http://{host}").status == 403
    for origin in ["https://site.invalid", "null", f"http://127.0.0.1:{site.port + 1}"]:
        assert ask(site, "/", {"Origin": origin}).status == 403
        assert relay(site, "deepl/v2", Origin=origin).status == 403
    assert ask(site, "/relay/deepl/v2", body=b"no origin").status == 403
    assert ask(site, "/relay/deepl/v2").status in (404, 405)
    assert upstream.requests == []


def test_a_length_that_lies_gets_nothing_past_the_limit(site, upstream):
    for length in ("-1", "1e9", "4, 99999999"):
        assert relay(site, "deepl/v2", **{"Content-Length": length}).status == 400
    assert relay(site, "deepl/v2", **{"Content-Length": "9" * 5000}).status in (400, 413)
    assert upstream.requests == []


def test_a_body_at_the_limit_passes(site):
    body = b"x" * MAX_BODY_BYTES
    assert len(ask(site, "/relay/deepl/v2", {"Origin": site.url[:-1]}, body).text) == len(body)


def test_every_reply_has_the_protective_headers(site):
    replies = [ask(site, "/"), ask(site, "/absent"), relay(site, "deepl/v2")]
    for reply in (*replies, ask(site, "/", {"Host": "site.invalid"})):
        assert reply.headers["content-security-policy"] == "frame-ancestors 'none'"
        assert reply.headers["x-content-type-options"] == "nosniff"
        assert reply.headers["cross-origin-opener-policy"] == "same-origin"


def test_refuses_a_large_or_unmeasured_body(site, upstream):
    assert relay(site, "deepl/v2", **{"Content-Length": str(MAX_BODY_BYTES + 1)}).status == 413
    headers = {"Origin": site.url[:-1], "Transfer-Encoding": "chunked"}
    assert ask(site, "/relay/deepl/v2", headers, b"0\r\n\r\n").status == 411
    assert upstream.requests == []


def test_the_relay_passes_on_the_key_but_no_cookie_and_logs_nothing(site, upstream, caplog):
    caplog.set_level(logging.INFO)
    response = relay(site, "deepl/v2/456", Authorization="secret", Cookie="a=1")

    assert (response.status, response.text, response.headers["retry-after"]) == (456, "text", "7")
    assert "set-cookie" not in response.headers
    [(method, path, headers, _)] = upstream.requests
    assert (method, path, headers["authorization"]) == ("POST", "/v2/456", "secret")
    assert not {"cookie", "origin"} & set(headers)
    assert "secret" not in caplog.text


def test_the_caller_cannot_choose_where_the_relay_goes(site, upstream):
    other = EchoServer()
    address = other.origin.removeprefix("http://")
    assert relay(site, f"{address}/v2").status == 404
    paths = [f"/{address}/", f"@{address}/", f"{other.origin}/", f"..%2f..%2f{address}", "a%3Fb%23"]
    for path in paths:
        assert relay(site, f"deepl/{path}").status == 200
    other.stop()
    assert (len(upstream.requests), other.requests) == (len(paths), [])


def test_the_relay_names_a_redirect_or_a_lost_connection(site, upstream):
    assert relay(site, "deepl/307").headers["tabloc-unreached"] == "redirect"
    assert relay(site, "deepl/drop").headers["tabloc-unreached"] == "dropped"
    assert [request[1] for request in upstream.requests] == ["/307", "/drop"]


def test_a_taken_port_is_named(site):
    with pytest.raises(TablocError, match=f"Port {site.port} is in use"):
        serve(site.port, open_browser=False)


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
