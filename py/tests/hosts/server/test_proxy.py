"""What the proxy lets through, and what it keeps to itself."""

import ssl
import sys
from dataclasses import replace

import grpc
import pytest
import trustme

from tabloc.errors import TablocError
from tabloc.hosts.cli import main
from tabloc.hosts.server.guard import MAX_BODY_BYTES
from tabloc.hosts.substrate.adapter import SubstrateClient
from tabloc.hosts.substrate.grpc_web import CONTENT_TYPE, message_frame
from tabloc.remote.control import ActorNotFound, ControlError
from tabloc.remote.proxy import Cluster, Proxy, checked_cluster
from testkit.substrate import ATESPACE, TEMPLATE, wire
from testkit.substrate.in_process import InProcessTransport

GET = "/ateapi.Control/GetActor"
JOB = f"/substrate/actors/{ATESPACE}/a/job/progress"
TOKEN = "an-access-token-0123456789"


def client_of(inside, token=""):
    return SubstrateClient(Proxy(Cluster("http://127.0.0.1", ATESPACE, TEMPLATE), inside, token))


async def call(inside, method, request, **headers):
    body = message_frame(wire.encode(wire.rpcs("v0.5")[method][0], request))
    headers = {"content-type": CONTENT_TYPE, **headers}
    return await inside.http.post(f"/ateapi.Control/{method}", content=body, headers=headers)


async def test_only_its_own_methods_and_atespace_pass(cluster):
    inside, ours, theirs = (
        InProcessTransport(cluster),
        cluster.ref("a"),
        {"atespace": "other", "name": "a"},
    )
    for method, request in [
        ("ListActors", {"atespace": ATESPACE}),
        ("GetActor", {"actor": theirs}),
        ("GetActor", {}),
        (
            "CreateActor",
            {"actor": {"metadata": ours, "actor_template": ours, "source_tag": theirs}},
        ),
    ]:
        assert b"grpc-status: 7\r\n" in (await call(inside, method, request)).content
    for body in (b"", message_frame(b"\xff"), message_frame(b"") * 2):
        reply = await inside.http.post(GET, content=body, headers={"content-type": CONTENT_TYPE})
        assert b"grpc-status: 3\r\n" in reply.content
    assert (await inside.http.post(GET, json={})).status_code == 415
    assert not cluster.calls


async def test_bytes_pass_through_unchanged(cluster, client):
    await client.create_actor("a", TEMPLATE)
    reply = await call(InProcessTransport(cluster), "GetActor", {"actor": cluster.ref("a")})
    # With fields that the adapter's .proto files leave out.
    sent = wire.encode(wire.rpcs("v0.5")["GetActor"][1], cluster.actors["a"].message())
    assert reply.content.startswith(message_frame(sent))


async def test_only_its_own_origin_and_those_configured(cluster):
    inside, request = (
        InProcessTransport(cluster, origins=["https://app.test"]),
        {"actor": cluster.ref("a")},
    )
    for headers in ({"origin": "https://other.test"}, {"origin": "null"}, {"host": "other.test"}):
        assert (await call(inside, "GetActor", request, **headers)).status_code == 403
        assert (await inside.http.post(JOB, headers=headers)).status_code == 403
    assert not cluster.calls and not cluster.router.requests
    assert (await call(inside, "GetActor", request, origin="http://127.0.0.1")).status_code == 200
    allowed = await call(inside, "GetActor", request, origin="https://app.test")
    assert allowed.headers["access-control-allow-origin"] == "https://app.test"


async def test_a_large_or_unmeasured_body_goes_nowhere(cluster):
    async def chunks():
        yield b"{}"

    http, headers = InProcessTransport(cluster).http, {"content-type": CONTENT_TYPE}
    for path in (GET, JOB):
        large = await http.post(path, content=bytes(MAX_BODY_BYTES + 1), headers=headers)
        unmeasured = await http.post(path, content=chunks(), headers=headers)
        assert (large.status_code, unmeasured.status_code) == (413, 411)
    assert not cluster.calls and not cluster.router.requests


async def test_the_proxy_alone_names_the_actor(cluster, client):
    await client.create_actor("a", TEMPLATE)
    inside = InProcessTransport(cluster, access_token=TOKEN)
    inside.http.headers["authorization"] = f"Bearer {TOKEN}"
    given = {"ate-target-actor": "other/b", "cookie": "c=1", "tabloc-job-secret": "s"}
    reply = await inside.http.post(JOB, headers=given)
    assert reply.headers["content-type"].startswith("text/plain")
    for path, status in [
        ("/substrate/actors/other/a/job/progress", 403),
        (f"/substrate/actors/{ATESPACE}/A_b/job/progress", 404),
        (f"/substrate/actors/{ATESPACE}/a/job/shell", 404),
        (f"/substrate/actors/{ATESPACE}/%2e%2e/job/progress", 404),
        (f"/substrate/actors/{ATESPACE}/..%2fother%2fb/job/progress", 404),
        (f"/substrate/actors/{ATESPACE}/a%0d%0a/job/progress", 404),
        (f"/substrate/actors/{ATESPACE}/a%0a/job/progress", 404),
        (f"/substrate/actors/{ATESPACE}/a/job/..%2fhealth", 404),
    ]:
        assert (await inside.http.post(path)).status_code == status
    ((target, path, headers),) = cluster.router.requests
    assert (target, path, headers["tabloc-job-secret"]) == (f"{ATESPACE}/a", "/job/progress", "s")
    assert "cookie" not in headers and "authorization" not in headers


async def test_an_access_token_is_required_once_it_is_set(cluster):
    inside = InProcessTransport(cluster, access_token=TOKEN)
    for token in ("", "another-token"):
        with pytest.raises(ControlError, match="UNAUTHENTICATED"):
            await client_of(inside, token).get_actor("a")
    assert (await inside.http.post(JOB)).status_code == 401
    with pytest.raises(ActorNotFound):
        await client_of(inside, TOKEN).get_actor("a")


async def test_tls_and_a_token_that_is_replaced(new_cluster, tmp_path):
    authority, stranger = trustme.CA(), trustme.CA()
    api, router_tls = authority.issue_cert("api.test"), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("router.test").configure_cert(router_tls)
    authority.configure_trust(router_tls)
    router_tls.verify_mode = ssl.CERT_REQUIRED
    pair = (api.private_key_pem.bytes(), api.cert_chain_pems[0].bytes())
    tls = grpc.ssl_server_credentials([pair])
    cluster = new_cluster(workers=False, tls=tls, router_tls=router_tls)
    ca, other_ca, identity, token = (tmp_path / name for name in ("ca", "other", "id", "token"))
    authority.cert_pem.write_to_path(ca)
    stranger.cert_pem.write_to_path(other_ca)
    authority.issue_cert("proxy.test").private_key_and_cert_chain_pem.write_to_path(identity)
    right = {
        "plaintext": False,
        "ca_file": ca,
        "server_name": "api.test",
        "token_file": token,
        "router_ca_file": ca,
        "router_server_name": "router.test",
        "router_identity_file": identity,
    }
    inside = InProcessTransport(cluster, **right)
    for name in ("a", "b"):
        cluster.token = f"token-for-{name}"
        with pytest.raises(ControlError, match="UNAUTHENTICATED"):
            await client_of(inside).create_actor(name, TEMPLATE)
        token.write_text(f"{cluster.token}\n")
        await client_of(inside).create_actor(name, TEMPLATE)
    assert (await inside.http.post(JOB)).status_code == 200

    for wrong in ({"ca_file": other_ca}, {"server_name": "other.test"}):
        with pytest.raises(ControlError, match="cannot be reached"):
            await client_of(InProcessTransport(cluster, **right | wrong)).get_actor("a")
    for wrong in (
        {"router_ca_file": other_ca},
        {"router_server_name": "other.test"},
        {"router_identity_file": None},
    ):
        assert (
            await InProcessTransport(cluster, **right | wrong).http.post(JOB)
        ).status_code == 502
    assert len(cluster.router.requests) == 1


@pytest.mark.parametrize(
    ("arguments", "token", "message"),
    [
        (["--atespace", "team", "--host", "127.0.0.2"], "", "needs a token"),
        (["--atespace", "team", "--host", "127.0.0.2"], "short", "at least 16"),
        (["--atespace", "Team"], "", "lower-case"),
        ([], "", "needs --atespace"),
        (["--atespace", "team", "--allow-origin", "*"], "", "not an origin"),
    ],
)
def test_serve_refuses_a_bad_set_up(cluster, monkeypatch, capsys, arguments, token, message):
    addresses = ["--substrate", cluster.address, "--substrate-router", cluster.router.address]
    monkeypatch.setenv("TABLOC_ACCESS_TOKEN", token)
    monkeypatch.setattr(sys, "argv", ["tabloc", "serve", "--no-open", *addresses, *arguments])
    with pytest.raises(SystemExit) as ended:
        main()
    assert ended.value.code == 2 and message in capsys.readouterr().err


def test_text_and_keys_do_not_go_to_another_machine_unencrypted():
    with pytest.raises(TablocError, match="needs https"):
        checked_cluster("http://proxy.test", ATESPACE, TEMPLATE)


@pytest.mark.parametrize("version", ["v1"])
async def test_a_stock_router_admits_only_a_listed_certificate(cluster, client):
    await client.create_actor("a", TEMPLATE)
    stranger = cluster.signer.pod_file("spiffe://cluster.local/ns/other/sa/default")
    plain = {"router_ca_file": None, "router_server_name": "", "router_identity_file": None}
    for wrong, advice in (
        (plain, "takes only TLS on port 443"),
        ({"router_identity_file": None}, "--ingress-allowed-spiffe-ids"),
        ({"router_identity_file": stranger}, "--ingress-allowed-spiffe-ids"),
        ({"router_server_name": "other.test"}, "--substrate-router-name"),
    ):
        reply = await InProcessTransport(cluster, **wrong).http.post(JOB)
        assert reply.status_code == 502 and advice in reply.text
    assert not cluster.router.requests
    one_ca = {"plaintext": False, "ca_file": cluster.signer.ca_file, "router_ca_file": None}
    assert (await InProcessTransport(cluster, **one_ca).http.post(JOB)).status_code == 200


def test_a_router_elsewhere_needs_a_certificate_or_consent(cluster):
    options = cluster.proxy_options()
    with pytest.raises(TablocError, match="--substrate-router-cert"):
        replace(options, router="router.test:443")
    assert not replace(options, router="router.test:80", router_plaintext=True).router_has_tls
