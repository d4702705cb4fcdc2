"""An actor's life cycle: place, checkpoint, fork and stop. Each can be retried.

Resume and Suspend take a name but no UID, so the UID is compared before and after each. A worker
keeps all that matters on its volume, so a snapshot of any fidelity will do.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

from tabloc.providers.urls import is_loopback
from tabloc.remote.control import (
    Actor,
    ActorBusy,
    ActorExists,
    ActorLost,
    ActorNotFound,
    ActorState,
    ControlClient,
    ControlError,
    EgressClient,
    Snapshot,
    SnapshotNotReady,
    SnapshotSuperseded,
    TagExists,
    WrongState,
)
from tabloc.translator.throttle import RetryPolicy

_Result = TypeVar("_Result")
_CLEAN_UP_SECONDS = 30


class ForkLeftovers(ControlError):
    """A fork failed, and so did its clean-up. Stopping the clone finishes that."""


def fork_tag(clone: str) -> str:
    return f"fork-{clone}"


class ActorBackend:
    def __init__(
        self, control: ControlClient, egress: EgressClient, retry_policy: RetryPolicy | None = None
    ) -> None:
        self._control = control
        self._egress = egress
        self._retry_policy = retry_policy or RetryPolicy()

    async def find(self, name: str, uid: str = "") -> Actor | None:
        """None also if another actor has taken the name from the one with this UID."""
        try:
            actor = await self._control.get_actor(name)
        except ActorNotFound:
            return None
        return None if uid and actor.uid != uid else actor

    async def place(self, name: str, template: str, provider_url: str) -> Actor:
        """Create the actor or attach to it, and have it running with a way to its provider."""

        async def attempt() -> Actor:
            actor = await self.find(name) or await self._create(name, template)
            try:
                await self._allow(name, provider_url)
                return await self._run(actor)
            except (ActorLost, ActorNotFound):
                raise ActorBusy(f"{name} was deleted or replaced while it was starting.") from None

        return await self._with_retries(attempt)

    async def wake(self, name: str, uid: str) -> Actor:
        """An actor that is gone is never made anew: its results went with it."""

        async def attempt() -> Actor:
            return await self._run(await self._require(name, uid))

        return await self._with_retries(attempt)

    async def recover(self, name: str, uid: str) -> None:
        """Take a crashed actor back to its last snapshot. Any other is left as it is."""

        async def attempt() -> None:
            actor = await self._require(name, uid)
            if actor.state not in (ActorState.CRASHED, ActorState.REVERTING):
                return
            if actor.snapshot:
                actor = await self._explained(actor, self._control.revert_actor(name))
            if actor.uid != uid:
                raise _lost(name)
            if not actor.snapshot:
                raise WrongState(f"{name} crashed with no snapshot to go back to. Delete it.")

        await self._with_retries(attempt)

    async def checkpoint(self, name: str, uid: str) -> Snapshot:
        """Suspend the actor, which frees its worker."""
        snapshot = await self._with_retries(lambda: self._suspend(name, uid))
        if not snapshot.borrowed:
            # If this fails, stopping the actor tries again.
            with suppress(ControlError):
                await self._control.delete_tag(fork_tag(name))
        return snapshot

    async def fork(
        self, parent: str, point: Snapshot, clone: str, template: str, provider_url: str
    ) -> Actor:
        """Start a clone of `parent`, which must still be suspended at `point`."""
        await self._with_retries(lambda: self._tag(parent, point, clone))
        uid = ""
        try:
            await self._confirm(parent, point)
            uid = await self._control.create_actor_from_tag(clone, template, fork_tag(clone))
            try:
                await self._allow(clone, provider_url)
                return await self.wake(clone, uid)
            except (ActorLost, ActorNotFound):
                raise ActorBusy(f"{clone} was deleted or replaced while it was starting.") from None
        except BaseException as error:
            await _clean_up(self._undo_fork(clone, uid), error)
            raise

    async def stop(self, name: str, uid: str = "") -> None:
        """Delete the actor, in any state, and then the tag that it was forked from."""

        async def attempt() -> None:
            if actor := await self.find(name, uid):
                with suppress(ActorNotFound):
                    await self._control.delete_actor(name, actor.uid)
            await self._control.delete_tag(fork_tag(name))

        await self._with_retries(attempt)

    async def _allow(self, name: str, provider_url: str) -> None:
        if not is_loopback(provider_url):  # That is a model inside the actor.
            await self._egress.allow_egress(name, provider_url)

    async def _with_retries(self, attempt: Callable[[], Awaitable[_Result]]) -> _Result:
        for number in range(1, self._retry_policy.attempts):
            try:
                return await attempt()
            except (ActorBusy, SnapshotNotReady):
                await asyncio.sleep(self._retry_policy.delay(number, None))
        return await attempt()

    async def _require(self, name: str, uid: str) -> Actor:
        if actor := await self.find(name, uid):
            return actor
        raise _lost(name)

    async def _create(self, name: str, template: str) -> Actor:
        with suppress(ActorExists):
            return await self._control.create_actor(name, template)
        if actor := await self.find(name):
            return actor
        raise ActorBusy(f"Something else is creating and deleting {name}.")

    async def _run(self, actor: Actor) -> Actor:
        if actor.state is ActorState.RUNNING:
            return actor
        if actor.state is ActorState.SUSPENDING:
            # Repeating a suspend finishes one that was interrupted, and is refused otherwise.
            await self._explained(actor, self._control.suspend_actor(actor.name))
        if actor.state not in (ActorState.SUSPENDED, ActorState.RESUMING):
            raise _unusable(actor)
        if actor.snapshot and not actor.snapshot.completed:
            raise SnapshotNotReady(f"The newest snapshot of {actor.name} is not complete yet.")
        resumed = await self._explained(actor, self._control.resume_actor(actor.name))
        if resumed.uid != actor.uid:
            raise _lost(actor.name)
        if resumed.state is not ActorState.RUNNING:
            raise _unusable(resumed)
        return resumed

    async def _suspend(self, name: str, uid: str) -> Snapshot:
        actor = await self._require(name, uid)
        if actor.state is ActorState.RESUMING:
            actor = await self._run(actor)
        if actor.state not in (ActorState.RUNNING, ActorState.SUSPENDING, ActorState.SUSPENDED):
            raise _unusable(actor)
        snapshot = await self._explained(actor, self._control.suspend_actor(name))
        if snapshot.actor_uid != uid:
            raise _lost(name)
        if snapshot.generation != actor.last_generation + (actor.state is ActorState.RUNNING):
            raise SnapshotSuperseded(f"Something else resumed {name} while it was being suspended.")
        return snapshot

    async def _explained(self, actor: Actor, call: Awaitable[_Result]) -> _Result:
        """A refusal's code does not say what became of the actor, so look."""
        try:
            return await call
        except (ActorNotFound, WrongState) as error:
            now = await self._require(actor.name, actor.uid)
            if now.state is not actor.state:
                raise _unusable(now) from error
            raise WrongState(str(error)) from error

    async def _confirm(self, parent: str, point: Snapshot) -> None:
        actor = await self._require(parent, point.actor_uid)
        if actor.state is not ActorState.SUSPENDED or not actor.snapshot:
            raise SnapshotSuperseded(f"{parent} is {actor.state}, so it cannot be forked now.")
        if actor.snapshot.uri != point.uri:
            raise SnapshotSuperseded(f"{parent} has run again since it was suspended.")
        if not actor.snapshot.completed:
            raise SnapshotNotReady(f"The newest snapshot of {parent} is not complete yet.")

    async def _tag(self, parent: str, point: Snapshot, clone: str) -> None:
        await self._confirm(parent, point)
        try:
            await self._control.tag_actor(parent, fork_tag(clone))
        except TagExists:
            raise
        except BaseException as error:
            # Even a failed attempt may have taken the name.
            await _clean_up(self._control.delete_tag(fork_tag(clone)), error)
            if isinstance(error, ControlError):
                await self._confirm(parent, point)
            raise

    async def _undo_fork(self, clone: str, uid: str) -> None:
        """If the clone cannot be read, the tag stays: without it, a live clone is ruined."""
        actor = await self.find(clone, uid)
        # With no UID, the actor may have been created all the same, and only the reply lost.
        if actor and actor.source_tag == fork_tag(clone):
            await self.stop(clone, actor.uid)
        else:
            await self._control.delete_tag(fork_tag(clone))


async def _clean_up(undo: Awaitable[None], cause: BaseException) -> None:
    try:
        await asyncio.shield(asyncio.wait_for(undo, _CLEAN_UP_SECONDS))
    except (ControlError, TimeoutError):
        if isinstance(cause, Exception):
            raise ForkLeftovers(f"{cause} The clone could not be removed: delete it.") from cause


def _lost(name: str) -> ActorLost:
    return ActorLost(f"{name} is no longer in the cluster.")


def _unusable(actor: Actor) -> ControlError:
    if actor.state is ActorState.CRASHED:
        return WrongState(f"{actor.name} has crashed: {actor.crash or 'no cause was given'}.")
    is_passing = actor.state in (
        ActorState.RESUMING,
        ActorState.RUNNING,
        ActorState.SUSPENDING,
        ActorState.SUSPENDED,
    )
    return (ActorBusy if is_passing else WrongState)(f"{actor.name} is {actor.state}.")
