"""The Control service's states, leases and status codes. Messages are dictionaries."""

import copy
import ipaddress
import re
import shutil
import threading
import uuid
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from grpc import StatusCode as Code

from testkit.substrate.sandbox import Sandbox

_LABEL = re.compile(r"[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?")


class Refusal(Exception):
    def __init__(self, code, message):
        super().__init__(message)
        self.code = code


def _require(condition, code, message):
    if not condition:
        raise Refusal(code, message)


def _is_host_pattern(pattern):
    with suppress(ValueError):
        return not ipaddress.ip_address(pattern)
    return pattern == "*" or all(map(_LABEL.fullmatch, pattern.removeprefix("*.").split(".")))


@dataclass
class Snapshot:
    folder: Path
    generation: int
    owner: str
    fidelity: str
    status: str = "PENDING"

    def message(self):
        durable = {"status": self.status, "object": {"snapshot_uri": self.folder.as_uri()}}
        return {**vars(self), "uuid": self.folder.name, "durable_snapshot": durable}


@dataclass
class Actor:
    spec: dict
    uid: str
    sandbox: Sandbox
    state: str = "SUSPENDED"
    snapshots: list = field(default_factory=list)
    last_generation: int = 0
    crash: str = ""
    egress: list | None = None
    lease: threading.Lock = field(default_factory=threading.Lock)

    def message(self):
        status = {
            "state": self.state,
            "snapshots": [snapshot.message() for snapshot in self.snapshots],
            "last_assigned_generation": self.last_generation,
            **({"crash": {"message": self.crash}} if self.crash else {}),
            **({"worker_assignment": {"worker_pod": "pod"}} if self.state == "RUNNING" else {}),
        }
        stamps = {"uid": self.uid, "version": 1, "create_time": {"seconds": 1_790_000_000}}
        return {**self.spec, "metadata": self.spec["metadata"] | stamps, "status": status}


class Control:
    def __init__(self, version, atespace, template, storage, new_sandbox):
        self.actors = {}
        self.tags = {}
        self.templates = {template}
        self.fidelity = "VOLUMES"
        self.workers = 100
        """How many actors can run at once."""
        self._version = version
        self._atespace = atespace
        self._storage = storage
        self._new_sandbox = new_sandbox

    def crash(self, name, message="worker lost"):
        actor = self.actors[name]
        actor.sandbox.kill()
        actor.state, actor.crash = "CRASHED", message

    def finish_uploads(self):
        """An asynchronous suspend stays pending until this is called."""
        for actor in self.actors.values():
            if actor.snapshots:
                actor.snapshots = actor.snapshots[-1:]
                actor.snapshots[0].status = "COMPLETED"

    def CreateActorTemplate(self, template):
        """Takes what `kubectl ate` reads from YAML. No preview gate is on."""
        is_v1, invalid = self._version == "v1", Code.INVALID_ARGUMENT
        has_location = "storageLocation" in template.get("snapshotConfig", {})
        rule = "forbidden" if is_v1 else "required"
        _require(has_location != is_v1, invalid, f"storage_location: {rule}")
        _require(("sandboxConfig" in template) != is_v1, invalid, f"sandbox_config: {rule}")
        limits = template["resources"]["limits"]
        named = set(limits) if is_v1 else {limit["name"] for limit in limits}
        wanted = {"cpuMillicores", "memoryBytes"} if is_v1 else {"cpu", "memory"}
        _require(named == wanted, invalid, "cpu and memory limits are required")
        for container in template["containers"]:
            _require("@sha256:" in container["image"], invalid, "image: needs a digest")
        self.templates.add(self._name(template["metadata"], Code.FAILED_PRECONDITION))

    def CreateActor(self, actor):
        name = self._name(actor.get("metadata"), Code.FAILED_PRECONDITION)
        template = self._name(actor.get("actor_template"), Code.FAILED_PRECONDITION)
        _require(template in self.templates, Code.FAILED_PRECONDITION, "template not found")
        borrowed = []
        if "source_tag" in actor:
            tag = self.tags.get(self._name(actor["source_tag"], Code.FAILED_PRECONDITION))
            _require(tag and tag.status == "COMPLETED", Code.FAILED_PRECONDITION, "tag not ready")
            borrowed = [copy.copy(tag)]
        uid = str(uuid.uuid4())
        new = Actor(actor, uid, self._new_sandbox(name, uid), "SUSPENDED", borrowed, len(borrowed))
        _require(self.actors.setdefault(name, new) is new, Code.ALREADY_EXISTS, "actor exists")
        return new.message()

    def GetActor(self, actor):
        return self._actor(actor).message()

    def ListActors(self, atespace=""):
        return {"actors": [actor.message() for actor in self.actors.values()]}

    def ResumeActor(self, actor):
        found = self._actor(actor)
        if found.state == "RUNNING":
            return {"actor": found.message()}
        with self._leased(found, "SUSPENDED", "RESUMING", "RUNNING"):
            if found.state != "RUNNING":
                running = sum(other.state == "RUNNING" for other in list(self.actors.values()))
                _require(running < self.workers, Code.RESOURCE_EXHAUSTED, "no worker has room")
                found.state = "RESUMING"
                try:
                    found.sandbox.start(found.snapshots[-1].folder if found.snapshots else None)
                except (OSError, IndexError, AssertionError):
                    self.crash(actor["name"], "restore failed")
                    raise Refusal(Code.INTERNAL, "restore failed") from None
                found.state = "RUNNING"
            return {"actor": found.message(), "resumed": True}

    def SuspendActor(self, actor, options=None):
        found = self._actor(actor)
        with self._leased(found, "RUNNING", "SUSPENDING", "SUSPENDED"):
            if found.state == "RUNNING":
                found.state = "SUSPENDING"
                found.last_generation += 1
                snapshot = Snapshot(self._place(), found.last_generation, "ACTOR", self.fidelity)
                found.snapshots.append(snapshot)
                found.sandbox.checkpoint(snapshot.folder, keep_memory=self.fidelity == "MEMORY")
            if found.state == "SUSPENDING":
                if self._version == "v0.5" or (options or {}).get("mode") == "SYNCHRONOUS":
                    found.snapshots = found.snapshots[-1:]
                    found.snapshots[0].status = "COMPLETED"
                found.state = "SUSPENDED"
            return {"actor": found.message()}

    def RevertActor(self, actor):
        found = self._actor(actor)
        with self._leased(found, "CRASHED", "RUNNING", "REVERTING"):
            found.sandbox.kill()
            found.snapshots = [one for one in found.snapshots if one.status == "COMPLETED"][-1:]
            found.state, found.crash = "SUSPENDED", ""
            return {"actor": found.message()}

    def DeleteActor(self, actor, any_state=False, options=None):
        found = self._actor(actor)
        _require((options or {}).get("uid", found.uid) == found.uid, Code.ABORTED, "uid differs")
        is_forced = any_state or self._version == "v1"
        with self._leased(found, "SUSPENDED", "CRASHED", "DELETING", is_forced and found.state):
            found.state = "DELETING"
            found.sandbox.kill()
            return self.actors.pop(actor["name"]).message()

    def CreateTag(self, tag):
        name = self._name(tag.get("metadata"), Code.INVALID_ARGUMENT)
        _require(tag.get("scope"), Code.INVALID_ARGUMENT, "a tag needs a scope")
        source = self.actors.get(self._name(tag.get("source_actor"), Code.INVALID_ARGUMENT))
        _require(source, Code.FAILED_PRECONDITION, "source actor not found")
        with self._leased(source, "SUSPENDED"):
            held = source.snapshots[-1] if source.snapshots else None
            _require(held and held.status == "COMPLETED", Code.FAILED_PRECONDITION, "no snapshot")
            own = Snapshot(self._place(), 1, "TAG", held.fidelity)
            _require(self.tags.setdefault(name, own) is own, Code.ALREADY_EXISTS, "tag exists")
            shutil.copytree(held.folder, own.folder)
            own.status = "COMPLETED"
        return {**tag, "status": {"snapshot": own.message()}}

    def DeleteTag(self, tag, options=None):
        """Ruins the clones that still borrow its snapshot, as the real one does."""
        snapshot = self.tags.pop(self._name(tag, Code.NOT_FOUND), None)
        _require(snapshot, Code.NOT_FOUND, "tag not found")
        shutil.rmtree(snapshot.folder, ignore_errors=True)
        return {"metadata": tag}

    def CreateActorEgressPolicy(self, actor, egress_policy):
        found, rules = self._actor(actor), egress_policy.get("rules", [])
        name = self._name(egress_policy.get("metadata"), Code.INVALID_ARGUMENT)
        _require(name == "default", Code.INVALID_ARGUMENT, "the policy must be named default")
        _require(all(len(rule) == 1 for rule in rules), Code.INVALID_ARGUMENT, "one kind a rule")
        hosts = [host for rule in rules for to in rule.values() for host in to["hostnames"]]
        _require(all(map(_is_host_pattern, hosts)), Code.INVALID_ARGUMENT, "not a DNS name")
        _require(found.egress is None, Code.ALREADY_EXISTS, "policy exists")
        found.egress = rules
        return egress_policy

    def _name(self, ref, code_elsewhere):
        parts = [(ref or {}).get(part, "") for part in ("atespace", "name")]
        _require(all(map(_LABEL.fullmatch, parts)), Code.INVALID_ARGUMENT, "not a DNS label")
        _require(parts[0] == self._atespace, code_elsewhere, "atespace not found")
        return parts[1]

    def _actor(self, ref):
        actor = self.actors.get(self._name(ref, Code.NOT_FOUND))
        _require(actor, Code.NOT_FOUND, f"actor “{ref['name']}” not found")
        return actor

    @contextmanager
    def _leased(self, actor, *states):
        _require(actor.lease.acquire(blocking=False), Code.ABORTED, "the lease is held")
        try:
            _require(actor.state in states, Code.FAILED_PRECONDITION, f"actor is {actor.state}")
            yield
        finally:
            actor.lease.release()

    def _place(self):
        return self._storage / str(uuid.uuid4())
