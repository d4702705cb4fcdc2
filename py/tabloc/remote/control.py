"""The protocol of a cluster's control plane, with its actors, snapshots and errors.

A client is bound to one atespace. Its caller owns dialling and authentication.
"""

import re
from enum import StrEnum
from typing import NamedTuple, Protocol

from tabloc.errors import TablocError
from tabloc.providers.urls import host_of, is_loopback

_LABEL = re.compile(r"[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?")


class ControlError(TablocError):
    """The control plane refused a call, or could not be reached."""


class WrongState(ControlError):
    """The call is not possible as things stand: a crashed actor, say, or a missing template."""


class ActorExists(ControlError):
    pass


class ActorNotFound(ControlError):
    pass


class ActorBusy(ControlError):
    """Another operation holds the actor. Trying again may work."""


class ActorLost(ControlError):
    """The actor is gone, or another has taken its name. That is permanent."""


class TagExists(ControlError):
    """The tag is somebody else's, and must never be deleted."""


class SnapshotNotReady(ControlError):
    """The newest snapshot is not complete. An older one is never used in its place."""


class SnapshotSuperseded(ControlError):
    """The actor has run since the snapshot that was to be forked."""


class ActorState(StrEnum):
    UNKNOWN = "unknown"
    RESUMING = "resuming"
    RUNNING = "running"
    SUSPENDING = "suspending"
    SUSPENDED = "suspended"
    CRASHED = "crashed"
    DELETING = "deleting"
    REVERTING = "reverting"


class Fidelity(StrEnum):
    UNKNOWN = "unknown"
    VOLUMES = "volumes"
    ROOTFS = "rootfs"
    MEMORY = "memory"


class Snapshot(NamedTuple):
    actor_uid: str
    uri: str
    fidelity: Fidelity
    generation: int
    completed: bool
    borrowed: bool
    """It belongs to a tag, which must outlive it."""


class Actor(NamedTuple):
    name: str
    uid: str
    state: ActorState
    snapshot: Snapshot | None
    """The newest generation, whether or not it is complete."""
    last_generation: int
    source_tag: str
    crash: str


class ControlClient(Protocol):
    async def create_actor(self, name: str, template: str) -> Actor:
        """It starts suspended. Raises `ActorExists`."""

    async def get_actor(self, name: str) -> Actor:
        """Raises `ActorNotFound`. Unlike a request to the actor, it does not wake it."""

    async def resume_actor(self, name: str) -> Actor:
        """Raises `ActorBusy`, or `ActorNotFound`, which it may do for an actor that exists."""

    async def suspend_actor(self, name: str) -> Snapshot:
        """Waits for the snapshot. Raises `ActorBusy`, `ActorNotFound` or `SnapshotNotReady`."""

    async def revert_actor(self, name: str) -> Actor:
        """Leaves it suspended at its last complete snapshot. Raises as `resume_actor` does."""

    async def delete_actor(self, name: str, uid: str) -> None:
        """In any state, if its UID is this. Raises `ActorBusy` if not, or `ActorNotFound`."""

    async def tag_actor(self, name: str, tag: str) -> None:
        """Raises `TagExists`, `ActorBusy`, `ActorNotFound` or either error about a snapshot."""

    async def create_actor_from_tag(self, name: str, template: str, tag: str) -> str:
        """Returns the new actor's UID. It starts suspended. Raises `ActorExists`."""

    async def delete_tag(self, tag: str) -> None:
        """A tag that does not exist counts as deleted."""


class EgressClient(Protocol):
    async def allow_egress(self, name: str, url: str) -> None:
        """Let the actor reach this URL's host and port. A policy that it has already is kept."""


def is_name(text: str) -> bool:
    return bool(_LABEL.fullmatch(text))


def check_egress(url: str) -> None:
    """An egress policy takes only DNS names. Loopback is the actor itself, and needs none."""
    host = host_of(url)
    labels = host.split(".")
    if not is_loopback(url) and (labels[-1].isdigit() or not all(map(is_name, labels))):
        raise TablocError(
            f"A worker cannot reach {host}: the cluster's egress policy takes a DNS name, and no IP"
            " address. Put a name in the provider's base URL, such as that of its Service."
        )


def checked_name(text: str, what: str) -> str:
    if not is_name(text):
        raise TablocError(
            f"The {what} must be 1 to 63 lower-case letters, digits and hyphens,"
            " with no hyphen at either end."
        )
    return text
