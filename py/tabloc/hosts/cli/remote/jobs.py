"""`tabloc remote`: submits, shows, pulls and deletes a repository's remote jobs."""

import asyncio
import os
from collections.abc import AsyncIterator, Sequence
from contextlib import aclosing, asynccontextmanager
from pathlib import Path

import typer

from tabloc.errors import TablocError
from tabloc.hosts.cli.opening import project_at
from tabloc.hosts.cli.terminal import Exit, complain, print_json, say, warn
from tabloc.hosts.cli.working_files import WorkingFiles, opened, required_root
from tabloc.hosts.native.disk import read_if_present, replace_file
from tabloc.hosts.native.transport import HttpxTransport
from tabloc.hosts.substrate.link import link_through
from tabloc.project.project import Project
from tabloc.project.runs.selection import Selection
from tabloc.providers.hosts import receiving_host
from tabloc.providers.registry import make_provider
from tabloc.remote.assigning import check_may_leave, propose_job
from tabloc.remote.jobs import ClusterConnection, RemoteJobs
from tabloc.remote.merging import PullResult
from tabloc.remote.proxy import Cluster, Proxy, checked_cluster
from tabloc.remote.records import RemoteJob, job_named, jobs_of
from tabloc.remote.status import JobStage, JobStatus
from tabloc.remote.typed_json import decode, encode
from tabloc.translator.transport import Transport
from tabloc.ui.core.words import small_money

_POLL_SECONDS = 2
_HEALTHY = (JobStage.RUNNING, JobStage.FINISHED, JobStage.SUSPENDED, JobStage.BUSY)


def _cluster_file() -> Path:
    """The user's own, because a repository must not choose where a key is sent."""
    return Path(typer.get_app_dir("tabloc"), "remote.json")


def _cluster() -> Cluster:
    if stored := read_if_present(_cluster_file()):
        return decode(Cluster, stored)
    raise TablocError("No cluster is set. Run `tabloc remote setup` first.")


def _link(cluster: Cluster, transport: Transport) -> ClusterConnection:
    token = os.environ.get("TABLOC_ACCESS_TOKEN", "").strip()
    return link_through(Proxy(cluster, transport, token))


@asynccontextmanager
async def _remote(project: Project) -> AsyncIterator[RemoteJobs]:
    async def connect(cluster: Cluster) -> ClusterConnection:
        # A repository can ship a store, with jobs in it.
        if cluster.proxy != _cluster().proxy:
            raise TablocError(
                f"This job's proxy is {cluster.proxy}. If you trust that address, choose it with"
                " `tabloc remote setup`."
            )
        return _link(cluster, transport)

    async with aclosing(HttpxTransport()) as transport:
        yield RemoteJobs(project, connect)


@asynccontextmanager
async def _store_alone() -> AsyncIterator[Project]:
    async with project_at(required_root()) as project:
        await project.database.activate()
        yield project


def _named(project: Project, names: Sequence[str]) -> list[RemoteJob]:
    return [job_named(project, name) for name in dict.fromkeys(names)] or jobs_of(project)


def _key(repository: WorkingFiles, name: str) -> str:
    check_may_leave(repository.project)
    assignment = job_named(repository.project, name).assignment
    return repository.key(make_provider(assignment.provider), assignment.locales)


async def set_up(proxy: str, atespace: str, template: str) -> None:
    cluster = checked_cluster(proxy, atespace, template)
    async with aclosing(HttpxTransport()) as transport:
        await _link(cluster, transport).check()
    replace_file(_cluster_file(), encode(cluster))
    say(f"Remote jobs go to the atespace {cluster.atespace}, through {cluster.proxy}.")


async def submit(locales: Sequence[str], *, prepare: bool, keep_machine: bool) -> Exit:
    cluster = _cluster()
    async with opened() as repository, _remote(repository.project) as jobs:
        selection = Selection(locales, pairs=repository.reading.pairs, keep_machine=keep_machine)
        offer = await propose_job(repository.project, selection)
        provider = make_provider(offer.assignment.provider)
        key = repository.key(provider, offer.assignment.locales)
        warn(
            f"Texts: {offer.count():,}. They go to the atespace {cluster.atespace}, and from there"
            f" to {receiving_host(provider, key)}. Estimated cost: {small_money(offer.cost)}."
        )
        say((await jobs.submit(cluster, offer, key, start=not prepare)).name)
        return Exit.BAD_INPUT if repository.reading.errors else Exit.OK


async def _statuses(names: Sequence[str]) -> tuple[list[JobStatus], list[str]]:
    """The jobs' statuses and errors. One job's error does not hide the rest."""
    statuses, errors = [], []
    async with _store_alone() as project, _remote(project) as jobs:
        for job in _named(project, names):
            try:
                statuses.append(await jobs.status_of(job.name))
            except TablocError as error:
                errors.append(f"{job.name}: {str(error).removeprefix(f'{job.name}: ')}")
    return statuses, errors


async def show(names: Sequence[str], *, as_json: bool) -> Exit:
    statuses, errors = await _statuses(names)
    for error in errors:
        complain(error)
    if as_json:
        print_json({"jobs": [_as_json(status) for status in statuses], "errors": errors})
    else:
        for status in statuses:
            say(_as_line(status))
        if not (statuses or errors):
            say("There are no remote jobs.")
    return Exit.FAILED if errors else Exit.OK


def _as_json(status: JobStatus) -> dict[str, object]:
    job = status.job
    return {
        "name": job.name,
        "state": status.stage,
        "parent": job.parent or None,
        "provider": job.assignment.provider.provider,
        "model": job.assignment.provider.model,
        "locales": job.assignment.locales,
        "done": job.done,
        "total": job.total,
        "failed": job.report.failed + job.refused,
        "cost": job.cost,
        "remark": status.remark,
    }


def _as_line(status: JobStatus) -> str:
    job, failed = status.job, status.job.report.failed + status.job.refused
    facts = [
        job.name,
        status.stage,
        ",".join(job.assignment.locales) or "parent",
        job.assignment.provider.model,
        f"{job.done:,}/{job.total:,}",
        f"{failed:,} failed" if failed else "",
        small_money(job.cost) if job.cost else "",
        " ".join(status.remark.split()),
    ]
    return "  ".join(filter(None, facts))


async def pull(names: Sequence[str], *, wait: bool) -> Exit:
    # The store is let go between looks, so that another command can suspend a job.
    while wait and any(status.is_sending for status in (await _statuses(names))[0]):
        await asyncio.sleep(_POLL_SECONDS)
    went_well = True
    async with opened() as repository, _remote(repository.project) as jobs:
        for job in _named(repository.project, names):
            try:
                _tell(job.name, await jobs.pull(job.name))
                status = await jobs.status_of(job.name)
            except TablocError as error:
                complain(str(error))
                went_well = False
                continue
            has_failures = status.job.report.failed or status.job.refused
            if status.stage not in _HEALTHY or has_failures or (wait and status.is_sending):
                warn(_as_line(status))
                went_well = False
        await _write(repository)
        if repository.reading.errors:
            return Exit.BAD_INPUT
    return Exit.OK if went_well else Exit.FAILED


async def suspend(name: str) -> None:
    async with _store_alone() as project, _remote(project) as jobs:
        await jobs.suspend(name)
        say(_as_line(await jobs.status_of(name)))


async def resume(name: str) -> None:
    async with opened() as repository, _remote(repository.project) as jobs:
        await jobs.resume(name, _key(repository, name))
        say(_as_line(await jobs.status_of(name)))


async def fork(name: str, locales: Sequence[str], model: str) -> None:
    async with opened() as repository, _remote(repository.project) as jobs:
        for clone in await jobs.fork(name, locales, _key(repository, name), model):
            say(clone.name)


async def delete(names: Sequence[str], *, discard: bool, forget: bool) -> None:
    async with opened() as repository, _remote(repository.project) as jobs:
        for job in _named(repository.project, names):
            if forget:
                await jobs.forget(job.name)
            else:
                _tell(job.name, await jobs.delete(job.name, discard=discard))
        if not forget:
            await _write(repository)


def _tell(name: str, filled: PullResult) -> None:
    stale = f", and {filled.stale:,} for a source that has changed" if filled.stale else ""
    say(f"{name}: {filled.current:,} new{stale}.")
    for remark in filled.remarks:
        say(remark)


async def _write(repository: WorkingFiles) -> None:
    for file in (await repository.write()).files:
        if file.export.problem:
            warn(f"{file.export.path}: {file.export.problem}")
        elif file.is_changed:
            say(f"Wrote {file.export.path}")
