"""`ControlClient` and `EgressClient` on the Control service of v0.5, v0.6 and v1.

The version is found by trying. An unknown service or field is refused before anything is done,
so sending the call again in another version's form is safe.
"""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from google.protobuf.message import DecodeError

from tabloc.hosts.substrate.grpc_web import (
    CONTENT_TYPE,
    GrpcCode,
    StatusError,
    message_frame,
    read_reply,
)
from tabloc.hosts.substrate.messages import V0, V1, methods
from tabloc.remote.control import (
    Actor,
    ActorBusy,
    ActorExists,
    ActorNotFound,
    ActorState,
    ControlError,
    Fidelity,
    Snapshot,
    SnapshotNotReady,
    SnapshotSuperseded,
    TagExists,
    WrongState,
)
from tabloc.remote.proxy import Proxy

_TIMEOUT_SECONDS = 30
# A resume may pull an image, and a suspend or a tag copies the volume.
_SLOW_TIMEOUT_SECONDS = 600
_SLOW = ("ResumeActor", "SuspendActor", "RevertActor", "CreateTag", "DeleteActor")

_Errors = Mapping[GrpcCode, type[ControlError]]
_USUAL: _Errors = {GrpcCode.ABORTED: ActorBusy, GrpcCode.FAILED_PRECONDITION: WrongState}
_ON_ACTOR: _Errors = {GrpcCode.NOT_FOUND: ActorNotFound}
_ON_CREATE: _Errors = {GrpcCode.ALREADY_EXISTS: ActorExists}
_ADVICE = {
    GrpcCode.UNAUTHENTICATED: "The access token, or the proxy's own token, was not accepted",
    GrpcCode.UNIMPLEMENTED: "There is no substrate proxy at this address",
    GrpcCode.UNAVAILABLE: "The cluster cannot be reached",
    GrpcCode.RESOURCE_EXHAUSTED: "The cluster has no free worker",
}


class SubstrateClient:
    def __init__(self, proxy: Proxy) -> None:
        self._proxy = proxy
        self._service = V1
        self._is_v05 = False

    async def create_actor(self, name: str, template: str, **more: object) -> Actor:
        actor = {"metadata": self._ref(name), "actor_template": self._ref(template), **more}
        return _actor(await self._call("CreateActor", _ON_CREATE, actor=actor))

    async def create_actor_from_tag(self, name: str, template: str, tag: str) -> str:
        return (await self.create_actor(name, template, source_tag=self._ref(tag))).uid

    async def get_actor(self, name: str) -> Actor:
        return _actor(await self._call("GetActor", _ON_ACTOR, actor=self._ref(name)))

    async def resume_actor(self, name: str) -> Actor:
        return _actor((await self._call("ResumeActor", _ON_ACTOR, actor=self._ref(name))).actor)

    async def suspend_actor(self, name: str) -> Snapshot:
        reply = await self._call(
            "SuspendActor", _ON_ACTOR, actor=self._ref(name), options={"mode": "SYNCHRONOUS"}
        )
        snapshot = _actor(reply.actor).snapshot
        if not (snapshot and snapshot.completed):
            raise _not_ready(name)
        return snapshot

    async def revert_actor(self, name: str) -> Actor:
        return _actor((await self._call("RevertActor", _ON_ACTOR, actor=self._ref(name))).actor)

    async def delete_actor(self, name: str, uid: str) -> None:
        await self._call(
            "DeleteActor", _ON_ACTOR, actor=self._ref(name), any_state=True, options={"uid": uid}
        )

    async def tag_actor(self, name: str, tag: str) -> None:
        fields = {"metadata": self._ref(tag), "scope": "ATESPACE", "source_actor": self._ref(name)}
        try:
            await self._call("CreateTag", {GrpcCode.ALREADY_EXISTS: TagExists}, tag=fields)
        except WrongState as error:
            actor = await self.get_actor(name)
            if actor.state is ActorState.RUNNING:
                raise SnapshotSuperseded(f"{name} is running again.") from error
            if actor.state in (ActorState.RESUMING, ActorState.SUSPENDING):
                raise ActorBusy(f"{name} is {actor.state}.") from error
            if actor.state is ActorState.SUSPENDED and not (
                actor.snapshot and actor.snapshot.completed
            ):
                raise _not_ready(name) from error
            raise

    async def delete_tag(self, tag: str) -> None:
        with suppress(_AlreadySo):
            await self._call("DeleteTag", {GrpcCode.NOT_FOUND: _AlreadySo}, tag=self._ref(tag))

    async def allow_egress(self, name: str, url: str) -> None:
        parts = urlsplit(url)
        # Not `https`, under which the gateway decrypts the traffic and would see the key.
        kind, usual_port = ("tls_passthrough", 443) if parts.scheme == "https" else ("http", 80)
        destination = {
            "hostnames": [parts.hostname],
            "ports": {"numbers": [parts.port or usual_port]},
        }
        policy = {"metadata": self._ref("default"), "rules": [{kind: destination}]}
        errors = {**_ON_ACTOR, GrpcCode.ALREADY_EXISTS: _AlreadySo}
        with suppress(_AlreadySo):
            await self._call(
                "CreateActorEgressPolicy", errors, actor=self._ref(name), egress_policy=policy
            )

    def _ref(self, name: str) -> dict[str, str]:
        return {"atespace": self._proxy.cluster.atespace, "name": name}

    async def _call(self, method: str, errors: _Errors, **fields: object) -> Any:
        service = self._service
        try:
            try:
                return await self._call_service(service, method, fields)
            except StatusError as error:
                if error.code is not GrpcCode.UNIMPLEMENTED:
                    raise
                self._service = service = V1 if service == V0 else V0
                return await self._call_service(service, method, fields)
        except StatusError as error:
            kind = errors.get(error.code) or _USUAL.get(error.code, ControlError)
            advice = _ADVICE.get(error.code, f"The cluster refused {method}")
            raise kind(f"{advice} ({error.code.name}): {str(error).rstrip('.')}.") from None

    async def _call_service(self, service: str, method: str, fields: Mapping[str, object]) -> Any:
        if service == V1:
            return await self._send(service, method, _without(fields, "any_state"))
        if method != "SuspendActor":
            return await self._send(service, method, fields)
        if not self._is_v05:
            try:
                return await self._send(service, method, fields)
            except StatusError as error:
                if error.code is not GrpcCode.INVALID_ARGUMENT or "unknown field" not in str(error):
                    raise
                self._is_v05 = True
        # v0.5 has no options, and always waits for the snapshot.
        return await self._send(service, method, _without(fields, "options"))

    async def _send(self, service: str, method: str, fields: Mapping[str, object]) -> Any:
        path = f"/{service}/{method}"
        types = methods()[path]
        timeout = _SLOW_TIMEOUT_SECONDS if method in _SLOW else _TIMEOUT_SECONDS
        headers = {"content-type": CONTENT_TYPE, "x-grpc-web": "1", "grpc-timeout": f"{timeout}S"}
        body = message_frame(types.request(**fields).SerializeToString())
        reply = read_reply(await self._proxy.post(path, headers, body, timeout + 5))
        try:
            return types.reply.FromString(reply)
        except (DecodeError, UnicodeDecodeError):
            raise StatusError(GrpcCode.INTERNAL, "The reply could not be read.") from None


class _AlreadySo(ControlError):
    """What the call was to bring about is the case."""


def _without(fields: Mapping[str, object], unknown: str) -> dict[str, object]:
    return {name: value for name, value in fields.items() if name != unknown}


def _not_ready(name: str) -> SnapshotNotReady:
    return SnapshotNotReady(f"{name} has no complete snapshot of its latest state.")


def _actor(message: Any) -> Actor:
    name, uid, status = message.metadata.name, message.metadata.uid, message.status
    if not uid:
        raise ControlError("The cluster described an actor without its UID.")
    newest = max(status.snapshots, key=lambda snapshot: snapshot.generation, default=None)
    return Actor(
        name,
        uid,
        ActorState.__members__.get(_enum_name(status, "state"), ActorState.UNKNOWN),
        None if newest is None else _snapshot(uid, newest),
        status.last_assigned_generation,
        message.source_tag.name,
        status.crash.message,
    )


def _snapshot(actor_uid: str, message: Any) -> Snapshot:
    return Snapshot(
        actor_uid,
        message.durable_snapshot.object.snapshot_uri,
        Fidelity.__members__.get(_enum_name(message, "fidelity"), Fidelity.UNKNOWN),
        message.generation,
        completed=_enum_name(message.durable_snapshot, "status") == "COMPLETED",
        borrowed=_enum_name(message, "owner") != "ACTOR",
    )


def _enum_name(message: Any, field: str) -> str:
    values = message.DESCRIPTOR.fields_by_name[field].enum_type.values_by_number
    value = values.get(getattr(message, field))
    return value.name if value else ""
