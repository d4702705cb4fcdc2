"""Remote jobs: submit, get the status, suspend, resume, fork, pull and delete."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from typing import NamedTuple

from tabloc.errors import TablocError
from tabloc.project.project import Project
from tabloc.providers.registry import PROVIDERS, make_provider
from tabloc.remote import assigning, records
from tabloc.remote.assigning import JobProposal
from tabloc.remote.backend import ActorBackend, ForkLeftovers
from tabloc.remote.control import ActorState, ControlError, Snapshot
from tabloc.remote.merging import PullResult, fill_targets, record_page
from tabloc.remote.messages import Assignment, RunRequest, WorkerPhase, WorkerReport
from tabloc.remote.proxy import Cluster, Proxy
from tabloc.remote.records import RemoteJob
from tabloc.remote.status import JobStatus
from tabloc.remote.worker import Worker, WorkerError


class ClusterConnection(NamedTuple):
    """A cluster's proxy, and the backend that controls its actors."""

    proxy: Proxy
    backend: ActorBackend

    def worker(self, job: RemoteJob) -> Worker:
        return Worker(self.proxy, job.name, job.secret)

    async def check(self) -> None:
        """Raise unless the proxy may edit this atespace. Stopping no actor changes nothing."""
        await self.backend.stop(_new_name("tabloc-check"))


Connect = Callable[[Cluster], Awaitable[ClusterConnection]]


class RemoteJobs:
    """Does one thing at a time, so that asking a job's status never undoes its suspension."""

    def __init__(self, project: Project, connect: Connect) -> None:
        self.pause_seconds = 20.0
        """How long calls in flight are waited for, before a suspend cuts them off."""
        self._project = project
        self._connect = connect
        self._turn = asyncio.Lock()

    async def submit(
        self, cluster: Cluster, offer: JobProposal, key: str, *, start: bool = True
    ) -> RemoteJob:
        """Without `start`, the job is left suspended, ready to be forked."""
        project, name = self._project, _new_name("tabloc")
        texts = {locale: offer.count(locale) for locale in offer.assignment.locales}
        job = RemoteJob(
            name,
            cluster,
            offer.assignment,
            texts,
            family=name,
            secret=secrets.token_urlsafe(32),
            keep_machine=offer.keep_machine,
            needs_key=bool(key) or make_provider(offer.assignment.provider).needs_key,
        )
        async with self._working():
            assigning.check_may_leave(project)
            if start:
                assigning.check_may_run(project, job.assignment, key)
            link = await self._connect(cluster)
            await link.check()  # If this fails, there is nothing to clean up.
            held = await assigning.digests_of(offer)
            assigning.check_unclaimed(project, offer.assignment, held)
            with project.database.transaction():
                records.save_held(project, job, held)
                records.save_jobs(project, job)
            await project.database.flush()
            try:
                actor = await link.backend.place(name, cluster.template, _endpoint(job, key))
                for parcel in assigning.joined_batches(offer.batches):
                    assigning.check_may_leave(project)
                    await link.worker(job).submit(parcel)
            except TablocError:
                with suppress(ControlError):  # Otherwise it stays listed, to be deleted.
                    await link.backend.stop(name)
                    records.forget_job(project, job)
                raise
            job = await self._save(job._replace(uid=actor.uid))
            # Even a job that starts at once needs a snapshot of its texts, to outlive a crash.
            job, _ = await self._suspend(link, job)
            if not start:
                return job
            await link.backend.wake(name, job.uid)
            return await self._start(link, job, key)

    async def status_of(self, name: str) -> JobStatus:
        """A job's current status. It never wakes the job, and saves nothing."""
        async with self._turn:
            async with self._project.reading():
                job = records.job_named(self._project, name)
            link = await self._connect(job.cluster)
            actor = await link.backend.find(name, job.uid)
            is_awake = job.uid and actor and actor.state is ActorState.RUNNING
            if is_awake and await self._may_ask(name):
                job = job.reporting(await link.worker(job).progress())
            return JobStatus(job, actor)

    async def _may_ask(self, name: str) -> bool:
        """Another tab may be about to suspend it, but saves that it has paused it first."""
        async with self._project.reading():
            saved = records.job_named(self._project, name).report
        is_under_way = saved.phase is WorkerPhase.RUNNING and not saved.is_pausing
        return self._project.database.active or is_under_way

    async def suspend(self, name: str) -> RemoteJob:
        """Its results so far are saved here first, so that they can be had without waking it."""
        async with self._on(name) as (link, job):
            actor = await link.backend.find(name, job.uid)
            if actor and actor.state is ActorState.SUSPENDED:
                return job
            await link.backend.wake(name, job.uid)
            return (await self._suspend(link, job))[0]

    async def resume(self, name: str, key: str) -> RemoteJob:
        """A new run, with the project's budget. It tries failed texts again, and mends a crash."""
        async with self._on(name) as (link, job):
            if not job.assignment.locales:
                raise TablocError(f"{name} has given all its languages to its forks.")
            assigning.check_may_run(self._project, job.assignment, key, needs_key=job.needs_key)
            await link.backend.recover(name, job.uid)
            await link.backend.wake(name, job.uid)
            return await self._start(link, job, key)

    async def pull(self, name: str) -> PullResult:
        """A suspended job is woken only if it has results that are not here, and then put back."""
        async with self._on(name) as (link, job):
            return await fill_targets(self._project, await self._gather(link, job))

    async def pull_all(self) -> PullResult:
        """One job's failure does not hold up the others."""
        async with self._project.reading():
            names = [job.name for job in records.jobs_of(self._project) if job.uid]
        current = stale = 0
        remarks: list[str] = []
        errors = []
        for name in names:
            try:
                filled = await self.pull(name)
            except (ControlError, WorkerError) as error:
                errors.append(str(error))
            else:
                current, stale = current + filled.current, stale + filled.stale
                remarks += filled.remarks
        if errors:
            causes = " ".join(dict.fromkeys(errors))
            raise TablocError(f"{len(errors)} of {len(names)} jobs could not be pulled. {causes}")
        return PullResult(current, stale, tuple(remarks))

    async def fork(
        self, name: str, locales: Sequence[str], key: str, model: str = ""
    ) -> list[RemoteJob]:
        """A running clone for each language. With the same model, it takes that language over."""
        project = self._project
        async with self._on(name) as (link, parent):
            wanted = self._fork_assignment(parent, locales, model)
            assigning.check_may_run(project, wanted, key, needs_key=parent.needs_key)
            status = JobStatus(parent, await link.backend.find(name, parent.uid))
            if not (status.is_settled and status.actor and (point := status.actor.snapshot)):
                await link.backend.wake(name, parent.uid)
                was_running = (await link.worker(parent).progress()).phase is WorkerPhase.RUNNING
                parent, point = await self._settle(link, parent)
            else:
                was_running = False
            shares = len(wanted.locales)
            clones = []
            for locale in wanted.locales:
                assignment = wanted._replace(locales=(locale,))
                parent, clone = await self._clone(link, parent, point, assignment, key)
                clones.append(await self._start(link, clone, key, shares))
            if was_running and parent.done < parent.total:
                await link.backend.wake(name, parent.uid)
                await self._start(link, parent, key)
            return clones

    async def delete(self, name: str, *, discard: bool = False) -> PullResult:
        """Pulls first, since results are paid for. With `discard`, a failure to is no obstacle."""
        async with self._working():
            job = records.job_named(self._project, name)
            link = await self._connect(job.cluster)
            status = JobStatus(job, await link.backend.find(name, job.uid))
            try:
                if status.is_usable and not status.is_settled:
                    await link.backend.wake(name, job.uid)
                    job = await self._collect(link, job, pause=True)
            except (ControlError, WorkerError) as error:
                if not discard:
                    raise TablocError(f"{error} It was not deleted: it may hold results.") from None
            filled = await fill_targets(self._project, job)
            await link.backend.stop(name, job.uid)
            records.forget_job(self._project, job)
            return filled

    async def forget(self, name: str) -> None:
        """For a cluster that can no longer be reached. Its actor, if any, is left there."""
        async with self._working():
            records.forget_job(self._project, records.job_named(self._project, name))

    @asynccontextmanager
    async def _working(self) -> AsyncIterator[None]:
        async with self._turn, self._project.writing():
            with self._project.database.job():
                yield

    @asynccontextmanager
    async def _on(self, name: str) -> AsyncIterator[tuple[ClusterConnection, RemoteJob]]:
        async with self._working():
            job = records.job_named(self._project, name)
            if not job.uid:
                raise TablocError(f"Setting up {name} was interrupted. Delete it.")
            yield await self._connect(job.cluster), job

    async def _save(self, job: RemoteJob) -> RemoteJob:
        records.save_jobs(self._project, job)
        await self._project.database.flush()
        return job

    async def _start(
        self, link: ClusterConnection, job: RemoteJob, key: str, shares: int = 1
    ) -> RemoteJob:
        project, worker = self._project, link.worker(job)
        report = await worker.progress()
        job = job.reporting(report)
        if report.phase is not WorkerPhase.RUNNING or report.is_pausing:
            budget = project.settings.budget
            ceiling = None if budget is None else report.spent + budget / shares
            job = job._replace(assignment=job.assignment._replace(ceiling=ceiling))
            assigning.check_may_leave(project)
            # Saved first, because the run may start and only its reply be lost.
            await self._save(job._replace(report=report._replace(phase=WorkerPhase.RUNNING)))
            report = await worker.run(
                RunRequest(job.assignment, key, assigning.known_here(project, job))
            )
        return await self._save(job._replace(report=report, needs_key=job.needs_key or bool(key)))

    async def _collect(
        self, link: ClusterConnection, job: RemoteJob, *, pause: bool = False
    ) -> RemoteJob:
        """Bring an awake worker's ended calls into the journal."""
        worker, held = link.worker(job), records.held_by(self._project, job)
        report = await (worker.pause(self.pause_seconds) if pause else worker.progress())
        job = job.reporting(report)
        while job.pulled < report.last:
            page = await worker.results(job.pulled)
            if page.through <= job.pulled:
                raise WorkerError(f"{job.name} did not send the results that it says it has.")
            job = record_page(self._project, job, page, held)
            await self._project.database.flush()
        return await self._save(job)

    async def _gather(self, link: ClusterConnection, job: RemoteJob) -> RemoteJob:
        status = JobStatus(job, await link.backend.find(job.name, job.uid))
        if status.is_settled or not status.is_usable:
            return job
        await link.backend.wake(job.name, job.uid)
        if status.state in (ActorState.SUSPENDED, ActorState.SUSPENDING):
            return (await self._suspend(link, job))[0]
        return await self._collect(link, job)

    async def _suspend(self, link: ClusterConnection, job: RemoteJob) -> tuple[RemoteJob, Snapshot]:
        try:
            job = await self._collect(link, job, pause=True)
        except WorkerError:
            await link.backend.checkpoint(job.name, job.uid)  # A faulty one is to stop, too.
            raise
        return await self._checkpoint(link, job)

    async def _settle(self, link: ClusterConnection, job: RemoteJob) -> tuple[RemoteJob, Snapshot]:
        """Clones must not inherit a call in flight, which each would count as its own."""
        job = await self._collect(link, job, pause=True)
        if job.report.phase is WorkerPhase.RUNNING:
            raise TablocError(f"{job.name} is still waiting for its provider. Try again shortly.")
        return await self._checkpoint(link, job)

    async def _checkpoint(
        self, link: ClusterConnection, job: RemoteJob
    ) -> tuple[RemoteJob, Snapshot]:
        point = await link.backend.checkpoint(job.name, job.uid)
        is_settled = job.report.phase is not WorkerPhase.RUNNING
        return await self._save(job._replace(settled_at=point.uri if is_settled else "")), point

    def _fork_assignment(self, parent: RemoteJob, locales: Sequence[str], model: str) -> Assignment:
        wanted = parent.assignment
        if model and model != wanted.provider.model:
            if not PROVIDERS[wanted.provider.provider].takes_model:
                raise TablocError("This job's provider has no choice of models.")
            provider = make_provider(replace(wanted.provider, model=model))
            wanted = assigning.assignment_for(self._project, provider, ())
        others = [job for job in records.jobs_of(self._project) if job.name != parent.name]
        chosen = tuple(dict.fromkeys(locales or parent.assignment.locales))
        if not chosen:
            raise TablocError("Choose at least one language.")
        for locale in chosen:
            if locale not in parent.texts:
                raise TablocError(f"{parent.name} holds no texts for {locale}.")
            for job in others:
                if job.family == parent.family and job.covers(wanted, locale):
                    raise TablocError(f"{job.name} has {locale} already, with the same model.")
        return wanted._replace(locales=chosen)

    async def _clone(
        self,
        link: ClusterConnection,
        parent: RemoteJob,
        point: Snapshot,
        assignment: Assignment,
        key: str,
    ) -> tuple[RemoteJob, RemoteJob]:
        """Returns the parent too, less the language if the clone has taken that over."""
        (locale,) = assignment.locales
        clone = parent._replace(
            name=_new_name(f"tabloc-{locale.lower()[:20].strip('-')}"),
            assignment=assignment,
            parent=parent.name,
            uid="",
            report=WorkerReport(spent=parent.report.spent),
            inherited=parent.report.spent,
            refused=0,
            settled_at="",
        )
        await self._save(clone)
        template = parent.cluster.template
        try:
            actor = await link.backend.fork(
                parent.name, point, clone.name, template, _endpoint(clone, key)
            )
        except ControlError as error:
            if not isinstance(error, ForkLeftovers):
                records.forget_job(self._project, clone)
            raise
        if parent.covers(assignment, locale):
            kept = tuple(other for other in parent.assignment.locales if other != locale)
            parent = parent._replace(assignment=parent.assignment._replace(locales=kept))
        clone = clone._replace(uid=actor.uid)
        records.save_jobs(self._project, parent, clone)
        await self._project.database.flush()
        return parent, clone


def _new_name(prefix: str) -> str:
    return f"{prefix}-{secrets.token_hex(4)}"


def _endpoint(job: RemoteJob, key: str) -> str:
    return make_provider(job.assignment.provider).endpoint(key)
