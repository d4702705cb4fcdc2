"""The Remote screen: a project's jobs on agent-substrate, and what can be done with them."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import partial

import htpy as h

from tabloc.errors import TablocError
from tabloc.project.runs.selection import Selection, providers_of
from tabloc.remote.assigning import JobProposal, check_may_leave, check_may_run, propose_job
from tabloc.remote.jobs import RemoteJobs
from tabloc.remote.merging import PullResult
from tabloc.remote.messages import Assignment, WorkerPhase
from tabloc.remote.proxy import Cluster
from tabloc.remote.records import RemoteJob, job_named, jobs_of
from tabloc.remote.status import JobStatus
from tabloc.ui.components import button, empty_state, notice, screen_head
from tabloc.ui.core.app import App
from tabloc.ui.core.handlers import FormData, action, explain, region
from tabloc.ui.core.words import counted
from tabloc.ui.core.workspace import Workspace
from tabloc.ui.features.frame.shell import report
from tabloc.ui.features.remote import views
from tabloc.ui.features.remote.cluster import chosen_cluster, link_to
from tabloc.ui.features.runs import plain_http

_POLL_SECONDS = 2


@dataclass(slots=True)
class RemoteJobsState:
    """What this tab knows of a project's jobs."""

    jobs: RemoteJobs | None = None
    statuses: dict[str, JobStatus] = field(default_factory=dict)
    errors: dict[str, str] = field(default_factory=dict)
    doing: str = ""
    proposal: tuple[Cluster, JobProposal] | None = None
    watcher: asyncio.Task[None] | None = None


def _remote(app: App, workspace: Workspace) -> RemoteJobs:
    state = workspace.state(RemoteJobsState)
    state.jobs = state.jobs or RemoteJobs(workspace.project, partial(link_to, app))
    return state.jobs


async def _jobs(workspace: Workspace) -> list[RemoteJob]:
    async with workspace.project.reading():
        return jobs_of(workspace.project)


async def _job(app: App, form: FormData) -> RemoteJob:
    async with app.workspace.project.reading():
        return job_named(app.workspace.project, form.text("job"))


@region
async def screen(app: App) -> h.Node:
    workspace = app.workspace
    state, jobs, cluster = (
        workspace.state(RemoteJobsState),
        await _jobs(workspace),
        await chosen_cluster(app),
    )
    if jobs and (state.watcher is None or state.watcher.done()):
        state.watcher = app.spawn(_watch(app, workspace))
    cards = []
    families = [job.family for job in jobs]
    roots = {job.name for job in jobs if not job.parent}
    for job in sorted(jobs, key=lambda job: families.index(job.family)):
        status, error = state.statuses.get(job.name), state.errors.get(job.name, "")
        is_nested = bool(job.parent) and job.family in roots
        shown = job.reporting(status.job.report) if status else job
        cards.append(views.card(shown, status, error, is_nested=is_nested, busy=workspace.busy))
    where = f"{cluster.atespace} · {cluster.template} · {cluster.proxy}" if cluster else ""
    return h.div(".screen.remote")[
        screen_head(
            "Remote jobs",
            where or "No cluster is set.",
            button("Cluster…", "cluster.show", symbol="sliders"),
            len(jobs) > 1
            and button("Pull all", "remote.pull_all", symbol="download", disabled=workspace.busy),
            cluster
            and button("Run remotely", "remote.offer", symbol="upload", disabled=workspace.busy),
        ),
        workspace.settings.local_only
        and notice(
            "This project is set to “Nothing leaves this device”, so no job can start or resume.",
            tone="warning",
        ),
        h.p(".job-doing", role="status")[state.doing and [h.span(".spinner"), state.doing]],
        h.ul(".jobs")[cards]
        if cards
        else empty_state(
            "No remote jobs",
            "A job runs on the cluster while this tab is closed. Come back to pull its results.",
        ),
    ]


async def stop_sending(app: App, workspace: Workspace, name: str) -> None:
    jobs = _remote(app, workspace)
    if (await jobs.suspend(name)).report.phase is WorkerPhase.RUNNING:
        await jobs.pull(name)  # The cluster had suspended it, and its worker must be told too.


async def _watch(app: App, workspace: Workspace) -> None:
    while app.route == (workspace.id, "remote"):
        if not workspace.state(RemoteJobsState).doing:
            await _poll(app, workspace)
        await asyncio.sleep(_POLL_SECONDS)


async def _poll(app: App, workspace: Workspace) -> None:
    state = workspace.state(RemoteJobsState)
    for job in await _jobs(workspace):
        if app.route.project != workspace.id:
            return
        try:
            state.statuses[job.name] = await _remote(app, workspace).status_of(job.name)
            state.errors.pop(job.name, None)
        except TablocError as error:
            state.statuses.pop(job.name, None)
            state.errors[job.name] = str(error)
        app.painter.soon()


def _begin(app: App, doing: str, work: Callable[[RemoteJobs], Awaitable[object]]) -> None:
    """A cluster can take minutes, so the work outlives its action."""
    workspace = app.workspace
    state = workspace.state(RemoteJobsState)
    workspace.require_idle()

    async def carry_out() -> None:
        try:
            if isinstance(result := await work(_remote(app, workspace)), PullResult):
                report(workspace, "remote", _pulled(result), tone="success")
        except Exception as error:
            report(workspace, "remote", explain(error), tone="danger")
        try:
            await _poll(app, workspace)
        finally:
            state.doing = ""
            workspace.relist()

    state.doing = doing
    workspace.reports.pop("remote", None)
    app.start_job(workspace, carry_out())
    app.close_dialog()


def _pulled(filled: PullResult) -> h.Node:
    stale = f" {filled.stale:,} more, for a source that has changed since, went in as outdated."
    news = counted(filled.current, "new translation") if filled.current else "no new translations"
    return [f"Pulled {news}.", filled.stale > 0 and stale, [h.p[text] for text in filled.remarks]]


async def _key(app: App, assignment: Assignment, form: FormData) -> str:
    base_url = assignment.provider.base_url
    if typed := form.text("key"):
        await app.keys.set(base_url, typed, remember=False)
    key = await app.keys.get(base_url)
    await plain_http.check(app, base_url, key)
    return key


def _why_stopped(app: App, job: RemoteJob) -> str:
    """Another key may be the cure, whether the last was refused, forbidden or out of credit."""
    status = app.workspace.state(RemoteJobsState).statuses.get(job.name)
    last = (status.job if status else job).report
    return last.problem if last.phase is WorkerPhase.STOPPED else ""


@action
async def offer(app: App, form: FormData) -> None:
    workspace = app.workspace
    if not (cluster := await chosen_cluster(app)):
        raise TablocError("Set a cluster first.")
    # A job has one provider and one voice: those of the language on view.
    async with workspace.project.reading():
        groups = [locales for _, locales in providers_of(workspace.project, Selection())]
    alike = next((locales for locales in groups if workspace.filter.locale in locales), groups[0])
    made = await propose_job(workspace.project, Selection(alike))
    workspace.state(RemoteJobsState).proposal = cluster, made
    key = await _key(app, made.assignment, form)
    app.show(views.offer_dialog(made, cluster, key, workspace.settings.budget))


@action
async def submit(app: App, form: FormData) -> None:
    state = app.workspace.state(RemoteJobsState)
    if not state.proposal:
        raise TablocError("Press Run remotely again.")
    cluster, made = state.proposal
    key, start = await _key(app, made.assignment, form), not form.flag("prepare")
    if start:
        check_may_run(app.workspace.project, made.assignment, key)
    _begin(app, "Sending the job…", lambda jobs: jobs.submit(cluster, made, key, start=start))
    state.proposal = None


@action
async def pull(app: App, form: FormData) -> None:
    _begin(app, "Pulling…", lambda jobs: jobs.pull(form.text("job")))


@action
async def pull_all(app: App, form: FormData) -> None:
    _begin(app, "Pulling…", RemoteJobs.pull_all)


@action
async def suspend(app: App, form: FormData) -> None:
    doing = "Suspending, once the calls in flight have ended…"
    _begin(app, doing, lambda jobs: jobs.suspend(form.text("job")))


@action
async def resume(app: App, form: FormData) -> None:
    check_may_leave(app.workspace.project)
    job = await _job(app, form)
    key = await _key(app, job.assignment, form)
    lacks_key, problem = job.needs_key and not key, _why_stopped(app, job)
    if lacks_key or (problem and not form.flag("asked")):
        return app.show(views.resume_dialog(job, lacks_key=lacks_key, problem=problem))
    return _begin(app, "Resuming…", lambda jobs: jobs.resume(job.name, key))


@action
async def ask_to_fork(app: App, form: FormData) -> None:
    check_may_leave(app.workspace.project)
    job = await _job(app, form)
    lacks_key = job.needs_key and not await _key(app, job.assignment, form)
    app.show(views.fork_dialog(job, lacks_key=lacks_key, problem=_why_stopped(app, job)))


@action
async def fork(app: App, form: FormData) -> None:
    job = await _job(app, form)
    locales = [code for code in job.texts if form.flag(f"locale {code}")]
    if not locales:
        raise TablocError("Choose at least one language.")
    key = await _key(app, job.assignment, form)
    _begin(app, "Forking…", lambda jobs: jobs.fork(job.name, locales, key, form.text("model")))


@action
async def ask_to_delete(app: App, form: FormData) -> None:
    job, state = await _job(app, form), app.workspace.state(RemoteJobsState)
    is_broken = job.name in state.statuses and not state.statuses[job.name].is_usable
    app.show(views.delete_dialog(job, is_broken=is_broken, is_unreachable=job.name in state.errors))


@action
async def delete(app: App, form: FormData) -> None:
    _begin(app, "Deleting…", lambda j: j.delete(form.text("job"), discard=form.flag("discard")))


@action
async def forget(app: App, form: FormData) -> None:
    _begin(app, "Removing…", lambda jobs: jobs.forget(form.text("job")))
