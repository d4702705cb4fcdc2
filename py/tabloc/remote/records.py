"""The records of a project's remote jobs. They never hold a provider's key.

A setting whose name starts with "device" stays out of an exported project. So a job's secret does
not travel, and an imported project cannot name a proxy for a key to be sent to.
"""

from collections.abc import Mapping
from typing import NamedTuple

from tabloc.errors import TablocError
from tabloc.project.project import Project
from tabloc.project.remote_jobs import JOBS
from tabloc.remote.messages import Assignment, WorkerReport
from tabloc.remote.proxy import Cluster
from tabloc.remote.typed_json import from_json, to_json


class RemoteJob(NamedTuple):
    """A job's record. It is saved before its actor is created, so no actor is ever forgotten."""

    name: str
    """Also its actor's name."""
    cluster: Cluster
    assignment: Assignment
    texts: Mapping[str, int]
    """How many it holds for each language, assigned to it or not."""
    family: str
    """The job that it descends from, or itself. A clone has its parent's volume and secret."""
    secret: str
    parent: str = ""
    keep_machine: bool = False
    needs_key: bool = False
    """Its provider needs one, or has been given one."""
    uid: str = ""
    """Empty until it is set up."""
    report: WorkerReport = WorkerReport()
    """As of the last thing that was done to it."""
    inherited: float = 0.0
    """The part of the report's spending that was its parent's, less what a crash forgot."""
    pulled: int = 0
    """The worker's last sequence number that is in the project's journal."""
    refused: int = 0
    """How many of its results were broken, and so not saved."""
    settled_at: str = ""
    """The snapshot, if any, that has no call in flight and no result left to pull."""

    def __repr__(self) -> str:
        return f"RemoteJob({self.name!r})"

    @property
    def total(self) -> int:
        return sum(self.texts[locale] for locale in self.assignment.locales)

    def left(self, locale: str) -> int:
        return self.texts[locale] - min(self.report.done.get(locale, 0), self.texts[locale])

    @property
    def done(self) -> int:
        return self.total - sum(map(self.left, self.assignment.locales))

    @property
    def cost(self) -> float | None:
        return max(self.report.spent - self.inherited, 0.0) if self.assignment.price else None

    def reporting(self, report: WorkerReport) -> "RemoteJob":
        """A worker that went back to a snapshot numbers its records again, and forgets spending."""
        forgotten = max(self.report.spent - report.spent, 0.0)
        return self._replace(
            report=report,
            pulled=min(self.pulled, report.last),
            inherited=self.inherited - forgotten,
        )

    def covers(self, other: Assignment, locale: str) -> bool:
        """Whether it is to send the very calls that `other` would for this language."""
        own = self.assignment
        is_alike = (own.provider.provider, own.recipe) == (other.provider.provider, other.recipe)
        return bool(self.uid) and is_alike and locale in own.locales


def jobs_of(project: Project) -> list[RemoteJob]:
    """Oldest first."""
    return [from_json(RemoteJob, stored) for stored in project.database.setting(JOBS) or []]


def job_named(project: Project, name: str) -> RemoteJob:
    for job in jobs_of(project):
        if job.name == name:
            return job
    raise TablocError(f"This project has no remote job called {name}.")


def save_jobs(project: Project, *changed: RemoteJob) -> None:
    jobs = {job.name: job for job in (*jobs_of(project), *changed)}
    project.database.set_setting(JOBS, to_json(list(jobs.values())))


def forget_job(project: Project, job: RemoteJob) -> None:
    kept = [other for other in jobs_of(project) if other.name != job.name]
    with project.database.transaction():
        project.database.set_setting(JOBS, to_json(kept))
        if all(other.family != job.family for other in kept):
            project.database.connection.execute(
                "DELETE FROM settings WHERE name = ?", (_held_setting(job),)
            )


def save_held(project: Project, job: RemoteJob, held: Mapping[str, set[str]]) -> None:
    listed = {locale: " ".join(digests) for locale, digests in held.items()}
    project.database.set_setting(_held_setting(job), listed)


def held_by(project: Project, job: RemoteJob) -> dict[str, set[str]]:
    """The digests of the texts that its worker was given, by language."""
    listed = project.database.setting(_held_setting(job))
    return {locale: set(digests.split()) for locale, digests in listed.items()}


def _held_setting(job: RemoteJob) -> str:
    return f"device remote texts {job.family}"
