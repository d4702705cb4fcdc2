"""A remote job's status, from its actor's state and its worker's report."""

from enum import StrEnum
from typing import NamedTuple

from tabloc.remote.control import Actor, ActorState
from tabloc.remote.messages import LONGEST_CAUSE, WorkerPhase
from tabloc.remote.records import RemoteJob


class JobStage(StrEnum):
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
    JobStage.NOT_SET_UP: "Setting it up was interrupted. Delete it.",
    JobStage.WAITING: "It was paused or restarted, and has no key. Resume it.",
    JobStage.OVER_BUDGET: "It stopped before the budget could be exceeded. Resume it to go on.",
    JobStage.GONE: "Its actor is no longer in the cluster. Delete it.",
}
_BY_STATE = {
    None: JobStage.GONE,
    ActorState.DELETING: JobStage.GONE,
    ActorState.SUSPENDED: JobStage.SUSPENDED,
    ActorState.CRASHED: JobStage.CRASHED,
    ActorState.REVERTING: JobStage.CRASHED,
}


class JobStatus(NamedTuple):
    job: RemoteJob
    actor: Actor | None

    @property
    def state(self) -> ActorState | None:
        return self.actor.state if self.actor else None

    @property
    def stage(self) -> JobStage:
        if not self.job.uid:
            return JobStage.NOT_SET_UP
        if self.state is ActorState.RUNNING:
            return JobStage(self.job.report.phase)
        return _BY_STATE.get(self.state, JobStage.BUSY)

    @property
    def is_usable(self) -> bool:
        return self.stage not in (JobStage.NOT_SET_UP, JobStage.CRASHED, JobStage.GONE)

    @property
    def is_recoverable(self) -> bool:
        return self.stage is JobStage.CRASHED and bool(self.actor and self.actor.snapshot)

    @property
    def is_settled(self) -> bool:
        """Suspended, with all that it has done known here."""
        snapshot = self.actor.snapshot if self.actor else None
        is_known = snapshot and snapshot.completed and snapshot.uri == self.job.settled_at
        return self.state is ActorState.SUSPENDED and bool(self.job.settled_at and is_known)

    @property
    def is_sending(self) -> bool:
        return self.state is ActorState.RUNNING and self.job.report.phase is WorkerPhase.RUNNING

    @property
    def remark(self) -> str:
        """May quote the cluster or the worker, so it is to be shown as text."""
        if self.actor and self.stage is JobStage.CRASHED:
            cause = self.actor.crash[:LONGEST_CAUSE] or "The cluster gave no cause"
            way_on = "Resume it to translate the rest" if self.is_recoverable else "Delete it"
            return f"{cause.rstrip('.')}. Results that were not pulled are lost. {way_on}."
        return _ADVICE.get(self.stage) or self.job.report.problem
