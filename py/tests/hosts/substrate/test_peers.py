"""Both ends of our gRPC-web, each against someone else's implementation of the other."""

import asyncio
import json
import shutil
import socket
import subprocess
from contextlib import suppress

import pytest

from tabloc.hosts.substrate.adapter import SubstrateClient
from tabloc.remote.backend import ActorBackend
from tabloc.remote.control import ActorBusy, ActorNotFound, ActorState, ControlError
from tabloc.remote.proxy import Cluster, Proxy
from testkit.substrate import ATESPACE, TEMPLATE
from tooling.node import ROOT, STATIC


def test_connect_web_calls_our_proxy(cluster):
    script = ROOT / "testkit" / "substrate" / "connect-peer.js"
    descriptors = ROOT / "py" / "tabloc" / "hosts" / "substrate" / "control.binpb"
    command = ["node", script, STATIC / "package.json", descriptors, cluster.serve_proxy()]
    printed = subprocess.run(command, stdout=subprocess.PIPE, check=True, timeout=120).stdout
    assert json.loads(printed) == {
        "uid": cluster.actors["a"].uid,
        "again": ["AlreadyExists", "actor exists"],
        "state": 2,
        "missing": ["NotFound", "actor “b” not found"],
        "elsewhere": ["PermissionDenied", "The proxy serves only the atespace team."],
    }


@pytest.fixture
def traefik(cluster, tmp_path):
    program = shutil.which("traefik")
    if not program:
        pytest.skip("traefik is not on PATH; conda-forge has it")
    middlewares = {
        "web": {"grpcWeb": {"allowOrigins": ["*"]}},
        # A grpcio server insists on this header, which a browser may not send.
        "te": {"headers": {"customRequestHeaders": {"te": "trailers"}}},
    }
    router = {"rule": "PathPrefix(`/`)", "service": "api", "middlewares": list(middlewares)}
    routes = {
        "routers": {"all": router},
        "middlewares": middlewares,
        "services": {"api": {"loadBalancer": {"servers": [{"url": f"h2c://{cluster.address}"}]}}},
    }
    (tmp_path / "routes.yml").write_text(json.dumps({"http": routes}))
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    arguments = [
        "--global.checknewversion=false",
        "--global.sendanonymoususage=false",
        f"--entrypoints.web.address={address}",
        f"--providers.file.filename={tmp_path / 'routes.yml'}",
    ]
    with subprocess.Popen([program, *arguments], cwd=tmp_path) as process:
        yield f"http://{address}"
        process.kill()


@pytest.mark.parametrize("version", ["v0.5", "v1"])
async def test_our_client_works_through_traefik(cluster, traefik, transport):
    replies = []

    class Noting:
        async def send(self, request, timeout):
            replies.append(await transport.send(request, timeout))
            return replies[-1]

    client = SubstrateClient(Proxy(Cluster(traefik, ATESPACE, TEMPLATE), Noting()))
    backend = ActorBackend(client, client)
    async with asyncio.timeout(60):
        while not cluster.calls:
            with suppress(ControlError):
                await backend.find("a")
            await asyncio.sleep(0.05)

    with pytest.raises(ActorNotFound, match="“a” not found"):
        await client.get_actor("a")
    assert replies[-1].headers["grpc-status"] == "5"
    assert replies[-1].body == b"\x80\0\0\0\0"

    actor = await backend.place("a", TEMPLATE, "https://llm.test")
    with cluster.actors["a"].lease, pytest.raises(ActorBusy):
        await client.suspend_actor("a")
    point = await backend.checkpoint("a", actor.uid)
    clone = await backend.fork("a", point, "b", TEMPLATE, "https://llm.test")
    assert clone.state is ActorState.RUNNING
    for name in ("a", "b"):
        await backend.stop(name)
    assert not cluster.actors and not cluster.tags
