"""How a job stands: what its actor's state and its worker's report come to."""

from enum import StrEnum
from typing import NamedTuple

from tabloc.remote.control import Actor, State
from tabloc.remote.messages import LONGEST_CAUSE, Phase
from tabloc.remote.records import Job


class Standing(StrEnum):
    NOT_SET_UP = "not set up"
    RUNNING = "running"
    WAITING = "waiting"
    FINISHED = "finished"
    STOPPED = "stopped"
    OVER_BUDGET = "over budget"
    SUSPENDED = "suspended"
    BUSY = "busy"
    CRASHED = "crashed"
    GONE = "gone"


_ADVICE = {
    Standing.NOT_SET_UP: "Setting it up was interrupted. Delete it.",
    Standing.WAITING: "It was paused or restarted, and has no key. Resume it.",
    Standing.OVER_BUDGET: "It stopped before the budget could be exceeded. Resume it to go on.",
    Standing.GONE: "Its actor is no longer in the cluster. Delete it.",
}
_BY_STATE = {
    None: Standing.GONE,
    State.DELETING: Standing.GONE,
    State.SUSPENDED: Standing.SUSPENDED,
    State.CRASHED: Standing.CRASHED,
}


class Status(NamedTuple):
    job: Job
    actor: Actor | None

    @property
    def state(self) -> State | None:
        return self.actor.state if self.actor else None

    @property
    def standing(self) -> Standing:
        if not self.job.uid:
            return Standing.NOT_SET_UP
        if self.state is State.RUNNING:
            return Standing(self.job.report.phase)
        return _BY_STATE.get(self.state, Standing.BUSY)

    @property
    def is_usable(self) -> bool:
        return self.standing not in (Standing.NOT_SET_UP, Standing.CRASHED, Standing.GONE)

    @property
    def is_settled(self) -> bool:
        """Suspended, with all that it has done known here."""
        snapshot = self.actor.snapshot if self.actor else None
        is_known = snapshot and snapshot.completed and snapshot.uri == self.job.settled_at
        return self.state is State.SUSPENDED and bool(self.job.settled_at and is_known)

    @property
    def is_sending(self) -> bool:
        return self.state is State.RUNNING and self.job.report.phase is Phase.RUNNING

    @property
    def remark(self) -> str:
        """May quote the cluster or the worker, so it is to be shown as text."""
        if self.actor and self.standing is Standing.CRASHED:
            cause = self.actor.crash[:LONGEST_CAUSE] or "The cluster gave no cause"
            return f"{cause.rstrip('.')}. Results that were not pulled cannot be had. Delete it."
        return _ADVICE.get(self.standing) or self.job.report.problem
