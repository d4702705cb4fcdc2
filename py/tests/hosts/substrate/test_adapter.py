"""The adapter against each version of the stand-in: what it sends, and the errors that it names."""

import pytest

from tabloc.hosts.substrate.grpc_web import GrpcCode, StatusError, message_frame, read_reply
from tabloc.providers.http import HttpResponse
from tabloc.remote.control import (
    ActorBusy,
    ActorExists,
    ActorNotFound,
    ActorState,
    ControlError,
    Fidelity,
    SnapshotNotReady,
    SnapshotSuperseded,
    TagExists,
    WrongState,
)
from testkit.substrate import TEMPLATE
from testkit.substrate.wire import VERSIONS

every_version = pytest.mark.parametrize("version", VERSIONS)


async def running(client, name="a"):
    await client.create_actor(name, TEMPLATE)
    return await client.resume_actor(name)


@every_version
async def test_an_actors_whole_life(client, cluster):
    created = await client.create_actor("a", TEMPLATE)
    assert (created.state, created.snapshot) == (ActorState.SUSPENDED, None)
    assert created.uid == cluster.actors["a"].uid
    assert (await client.resume_actor("a")).state is ActorState.RUNNING

    snapshot = await client.suspend_actor("a")
    uri = cluster.actors["a"].snapshots[0].folder.as_uri()
    assert snapshot == (created.uid, uri, Fidelity.VOLUMES, 1, True, False)

    await client.tag_actor("a", "t")
    assert cluster.calls[-1][1]["tag"]["scope"] == "ATESPACE"
    uid = await client.create_actor_from_tag("b", TEMPLATE, "t")
    clone = await client.get_actor("b")
    assert (clone.uid, clone.state, clone.source_tag) == (uid, ActorState.SUSPENDED, "t")
    assert clone.snapshot.borrowed and clone.last_generation == 1

    await client.resume_actor("a")
    cluster.control.crash("b", "out of memory")
    crashed = await client.get_actor("b")
    assert (crashed.state, crashed.crash) == (ActorState.CRASHED, "out of memory")
    for state in ("DELETING", "REVERTING", "CRASHED"):
        cluster.actors["b"].state = state
        assert (await client.get_actor("b")).state.name == state

    await client.delete_actor("a", created.uid)
    await client.delete_actor("b", uid)
    await client.delete_tag("t")
    await client.delete_tag("t")
    assert not cluster.actors and not cluster.tags


@pytest.mark.parametrize(
    ("version", "extra", "refusals"),
    [
        ("v0.5", {}, 1),
        ("v0.6", {"options": {"mode": "SYNCHRONOUS"}}, 0),
        ("v1", {"options": {"mode": "SYNCHRONOUS"}}, 0),
    ],
)
async def test_the_exact_fields_of_a_suspend(client, cluster, extra, refusals):
    await running(client)
    for generation in (1, 2):
        snapshot = await client.suspend_actor("a")
        assert (snapshot.generation, snapshot.completed) == (generation, True)
        await client.resume_actor("a")
    sent = [request for method, request in cluster.calls if method == "SuspendActor"]
    assert sent == [{"actor": {"atespace": "team", "name": "a"}, **extra}] * 2
    assert cluster.refused == ["SuspendActor"] * refusals  # The version is learnt once.


@every_version
async def test_each_named_error(client, cluster):
    actor = await running(client)
    with pytest.raises(ActorExists):
        await client.create_actor("a", TEMPLATE)
    for call in (client.get_actor, client.resume_actor, client.suspend_actor):
        with pytest.raises(ActorNotFound, match="“nobody” not found"):
            await call("nobody")
    with pytest.raises(ActorNotFound):
        await client.delete_actor("nobody", actor.uid)
    with pytest.raises(ActorBusy):
        await client.delete_actor("a", "another-uid")

    await client.suspend_actor("a")
    with cluster.actors["a"].lease:
        for call in (
            client.resume_actor("a"),
            client.suspend_actor("a"),
            client.tag_actor("a", "t"),
        ):
            with pytest.raises(ActorBusy):
                await call
    await client.tag_actor("a", "t")
    with pytest.raises(TagExists):
        await client.tag_actor("a", "t")
    with pytest.raises(ActorExists):
        await client.create_actor_from_tag("a", TEMPLATE, "t")
    with pytest.raises(WrongState, match="tag not ready"):
        await client.create_actor_from_tag("b", TEMPLATE, "missing")
    with pytest.raises(WrongState, match="template not found"):
        await client.create_actor("b", "missing")
    cluster.control.workers = 0
    with pytest.raises(ControlError, match="no free worker"):
        await client.resume_actor("a")


async def test_a_refused_tag_is_classified_by_reading_the_actor(client, cluster):
    with pytest.raises(ActorNotFound):
        await client.tag_actor("a", "t")
    await client.create_actor("a", TEMPLATE)
    for state, error in {
        "SUSPENDED": SnapshotNotReady,
        "RUNNING": SnapshotSuperseded,
        "RESUMING": ActorBusy,
        "SUSPENDING": ActorBusy,
        "CRASHED": WrongState,
    }.items():
        cluster.actors["a"].state = state
        with pytest.raises(error):
            await client.tag_actor("a", "t")
    assert not cluster.tags


@pytest.mark.parametrize("version", ["v0.6", "v1"])
async def test_an_older_snapshot_never_stands_in_for_a_pending_one(client, cluster):
    await running(client)
    await client.suspend_actor("a")
    await client.resume_actor("a")
    cluster.control.SuspendActor(cluster.ref("a"))  # Someone else's, and asynchronous.
    assert [s.status for s in cluster.actors["a"].snapshots] == ["COMPLETED", "PENDING"]
    for call in (client.suspend_actor("a"), client.tag_actor("a", "t")):
        with pytest.raises(SnapshotNotReady):
            await call


@pytest.mark.parametrize(
    ("url", "kind", "host", "port"),
    [
        ("https://llm.test/v1", "tls_passthrough", "llm.test", 443),
        ("http://models.test:8000/v1", "http", "models.test", 8000),
    ],
)
async def test_egress_is_for_one_host_and_port(client, cluster, url, kind, host, port):
    await client.create_actor("a", TEMPLATE)
    await client.allow_egress("a", url)
    await client.allow_egress("a", url)
    assert cluster.actors["a"].egress == [
        {kind: {"hostnames": [host], "ports": {"numbers": [port]}}}
    ]


def trailers(text):
    return b"\x80" + len(text).to_bytes(4, "big") + text


def reply(body, status=200, **headers):
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    return HttpResponse(status, body, {"content-type": "application/grpc-web+proto", **named})


@pytest.mark.parametrize(
    "response",
    [
        reply(message_frame(b"hi") + trailers(b"Grpc-Status:0\r\n")),
        reply(message_frame(b"hi"), grpc_status="0"),
    ],
)
def test_a_message_with_its_status_in_trailers_or_headers(response):
    assert read_reply(response) == b"hi"


@pytest.mark.parametrize(
    ("response", "code", "message"),
    [
        (reply(trailers(b"grpc-status: 5\r\ngrpc-message: a%20b\r\n")), GrpcCode.NOT_FOUND, "a b"),
        (reply(b"", grpc_status="10", grpc_message="held"), GrpcCode.ABORTED, "held"),
        (
            reply(trailers(b""), grpc_status="6", grpc_message="taken"),
            GrpcCode.ALREADY_EXISTS,
            "taken",
        ),
        (reply(message_frame(b"hi")), GrpcCode.UNKNOWN, "no gRPC status"),
        (reply(message_frame(b"hello")[:-1], grpc_status="0"), GrpcCode.INTERNAL, "cut short"),
        (reply(trailers(b"grpc-status: 0\r\n")), GrpcCode.INTERNAL, "not one"),
        (reply(b"<html>", 404, content_type="text/html"), GrpcCode.UNIMPLEMENTED, "HTTP 404"),
    ],
)
def test_a_failure_wherever_it_is_reported(response, code, message):
    with pytest.raises(StatusError, match=message) as raised:
        read_reply(response)
    assert raised.value.code is code
