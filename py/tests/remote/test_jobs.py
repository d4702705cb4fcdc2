"""Jobs from a project to real worker processes and back, through the proxy and the stand-in."""

import asyncio
import json
from collections import Counter

import pytest

from tabloc.errors import TablocError
from tabloc.hosts.substrate.link import link_through
from tabloc.project.configuring import configure
from tabloc.project.erasing import erase_removed
from tabloc.project.locale_settings import LocaleSettings
from tabloc.project.project import Project
from tabloc.project.runs.planning import make_plan
from tabloc.project.runs.selection import Selection
from tabloc.providers.base import ProviderSettings
from tabloc.providers.prices import Price
from tabloc.remote.assigning import propose_job
from tabloc.remote.control import ControlError
from tabloc.remote.jobs import RemoteJobs
from tabloc.remote.merging import PullResult
from tabloc.remote.proxy import Cluster, Proxy
from tabloc.remote.records import jobs_of
from tabloc.remote.status import JobStage
from tabloc.remote.worker import WorkerError
from tabloc.translator.client import ConfidentialError, MissingKeyError
from testkit.providers import translated
from testkit.substrate import ATESPACE, TEMPLATE
from testkit.substrate.in_process import InProcessTransport
from tests.support import add, downloads, edit, rows, states

KEY = "sk-secret-0123456789"
WHERE = Cluster("http://127.0.0.1", ATESPACE, TEMPLATE)


def sentences(count):
    return {f"k{n}": f"This is sentence number {n} of the file." for n in range(count)}


def times_sent(server):
    return Counter((call.target, call.model, text) for call in server.calls for text in call.texts)


class Desk:
    """A project, and its jobs."""

    def __init__(self, project, cluster):
        transport = InProcessTransport(cluster)

        async def connect(where):
            return link_through(Proxy(where, transport))

        self.project = project
        self.jobs = RemoteJobs(project, connect)

    async def submit(self, **options):
        offer = await propose_job(self.project, Selection())
        return (await self.jobs.submit(WHERE, offer, KEY, **options)).name

    async def until(self, name, stage=JobStage.FINISHED):
        async with asyncio.timeout(60):
            while (status := await self.jobs.status_of(name)).stage is JobStage.RUNNING:
                await asyncio.sleep(0.02)
        assert status.stage is stage, status.remark
        return status.job


@pytest.fixture
def version():
    return "v1"


@pytest.fixture
def cluster(new_cluster, version):
    return new_cluster(version)


@pytest.fixture
async def project(disk, cluster, server):
    server.key = KEY
    project = await Project.open(disk.tab())
    provider = ProviderSettings("openai", "m", cluster.provider_url(server))
    await configure(project, provider=provider, locales=("de",), concurrency=1)
    await add(project, {"en.json": sentences(5)})
    return project


@pytest.fixture
def desk(project, cluster):
    return Desk(project, cluster)


async def test_results_merge_once_and_local_changes_win(desk, project, cluster, server, disk):
    outdated = await propose_job(project, Selection())
    name = await desk.submit()
    with pytest.raises(TablocError, match="has some of these texts"):
        await desk.jobs.submit(WHERE, outdated, KEY)
    with pytest.raises(TablocError, match="all assigned to other remote jobs"):
        await desk.submit()
    await desk.until(name)
    await edit(project, "k0", "Von Hand.")
    await add(project, {"en.json": sentences(5) | {"k1": "It was rewritten in the meantime."}})

    assert await desk.jobs.pull(name) == PullResult(3, 1)
    assert list((await states(project)).values()) == ["human", "stale", *["machine"] * 3]
    target = (await rows(project))["k2"].target
    assert (target.provider, target.origin.name) == ("openai", "m")
    german = json.loads((await downloads(project))["de.json"])
    assert german["k0"] == "Von Hand."
    assert german["k2"] == translated(sentences(5)["k2"], "de", "m")
    assert "NUMBER" not in german.get("k1", "")

    records = project.journal.records()
    reopened = Desk(await Project.open(disk.crash().tab()), cluster)
    assert await reopened.jobs.pull(name) == PullResult(0, 0)
    assert reopened.project.journal.records() == records

    await add(project, {"en.json": sentences(5), "copy/en.json": sentences(5)})
    assert (await make_plan(project)).to_send == 0  # Every result serves the local translator.
    await desk.jobs.delete(name)
    assert not cluster.actors and not jobs_of(project)
    assert not project.database.setting(f"device remote texts {name}")
    assert set(times_sent(server).values()) == {1} and not cluster.gateway.denied
    assert KEY.encode() not in project.database.connection.serialize()


@pytest.mark.parametrize(("version", "fidelity"), [("v0.6", "VOLUMES"), ("v1", "MEMORY")])
async def test_a_suspend_costs_only_the_call_in_flight(desk, project, cluster, server, fidelity):
    cluster.control.fidelity = fidelity
    await add(project, {"en.json": sentences(200)})
    server.hold(after=1)
    name = await desk.submit()
    await asyncio.to_thread(server.wait_for, calls=2, held=1)
    done, in_flight = (call.texts for call in server.calls)
    desk.jobs.pause_seconds = 0
    assert (await desk.jobs.suspend(name)).done == len(done)
    server.release()

    requests = len(cluster.router.requests)
    assert (await desk.jobs.status_of(name)).stage is JobStage.SUSPENDED
    await desk.jobs.suspend(name)
    assert len(cluster.router.requests) == requests
    files = [path for path in cluster.folder.rglob("*") if path.is_file()]
    assert files and not any(KEY.encode() in path.read_bytes() for path in files)

    await desk.jobs.pull(name)  # It has to wake the job, and puts it back.
    assert cluster.actors[name].state == "SUSPENDED" and len(server.calls) == 2
    requests = len(cluster.router.requests)
    await desk.jobs.pull(name)
    assert len(cluster.router.requests) == requests

    with pytest.raises(MissingKeyError):
        await desk.jobs.resume(name, "")
    await desk.jobs.resume(name, KEY)
    assert (await desk.until(name)).done == 200
    await desk.jobs.pull(name)
    assert set((await states(project)).values()) == {"machine"}
    twice = {text for (*_, text), times in times_sent(server).items() if times > 1}
    assert twice == (set(in_flight) if fidelity == "VOLUMES" else set())
    assert cluster.actors[name].sandbox.boots == (4 if fidelity == "VOLUMES" else 1)


async def test_forks_take_a_language_over_or_try_another_model(desk, project, cluster, server):
    await configure(project, locales=("de", "fr"))
    name = await desk.submit(start=False)
    assert cluster.actors[name].state == "SUSPENDED" and not server.calls

    cluster.fail("CreateActor", "UNAVAILABLE", after=True)
    with pytest.raises(ControlError):
        await desk.jobs.fork(name, ["de"], KEY)
    assert [job.assignment.locales for job in jobs_of(project)] == [("de", "fr")]

    (german,) = await desk.jobs.fork(name, ["de"], KEY)
    (trial,) = await desk.jobs.fork(name, ["de"], KEY, "other")
    assert jobs_of(project)[0].assignment.locales == ("fr",)
    with pytest.raises(TablocError, match=f"{german.name} has de already"):
        await desk.jobs.fork(name, ["de"], KEY)
    with pytest.raises(TablocError, match="holds no texts for pl"):
        await desk.jobs.fork(name, ["pl"], KEY)
    for job in (german, trial):
        await desk.until(job.name)
    assert await desk.jobs.delete(german.name) == PullResult(5, 0)
    assert await desk.jobs.delete(trial.name) == PullResult(0, 0)
    assert (await rows(project))["k0"].target.origin.name == "m"

    # The parent's volume has no German, but the project has: it is not paid for again.
    (again,) = await desk.jobs.fork(name, ["de"], KEY)
    assert (await desk.until(again.name)).done == 5
    sent = times_sent(server)
    assert len(sent) == 10 and set(sent.values()) == {1}

    settings = ProviderSettings("openai", "other", cluster.provider_url(server))
    await configure(project, provider=settings, locales=("de",))
    plan = await make_plan(project)
    assert (plan.to_send, plan.to_fill) == (0, 5)
    cluster.control.crash(again.name)
    assert (await desk.jobs.status_of(again.name)).stage is JobStage.CRASHED
    for job in jobs_of(project):
        await desk.jobs.delete(job.name)
    assert not cluster.actors and not cluster.tags


async def test_forking_a_running_job_lets_it_go_on_with_the_rest(desk, project, cluster, server):
    cluster.control.fidelity = "MEMORY"
    await add(project, {"en.json": sentences(120)})
    await configure(project, locales=("de", "fr"), price=Price(1, 1))
    server.hold(after=1)
    name = await desk.submit()
    await asyncio.to_thread(server.wait_for, calls=2, held=1)
    desk.jobs.pause_seconds = 0
    with pytest.raises(TablocError, match="still waiting for its provider"):
        await desk.jobs.fork(name, ["fr"], KEY)

    def release_at_the_pause(path, body):
        if path == "/job/pause":
            server.release()
        return body

    cluster.router.tamper, desk.jobs.pause_seconds = release_at_the_pause, 60
    (clone,) = await desk.jobs.fork(name, ["fr"], KEY)
    jobs = [await desk.until(name), await desk.until(clone.name)]
    assert await desk.jobs.pull_all() == PullResult(240, 0)
    assert set(times_sent(server).values()) == {1}
    outcomes = [r.fields for r in project.journal.records() if r.type.endswith("outcome")]
    assert sum(outcome["ended"] == "done" for outcome in outcomes) == len(server.calls)
    assert sum(job.cost for job in jobs) == pytest.approx(sum(o["cost"] or 0 for o in outcomes))


async def test_a_job_keeps_to_its_budget_and_its_egress(desk, project, cluster, server):
    await configure(project, price=Price(1000, 1000), budget=0.0001)
    name = await desk.submit()
    await desk.until(name, JobStage.OVER_BUDGET)
    assert not server.calls

    await configure(project, budget=100.0)
    policy, cluster.actors[name].egress = cluster.actors[name].egress, None
    await desk.jobs.resume(name, KEY)
    await desk.until(name, JobStage.STOPPED)
    assert cluster.gateway.denied and not server.calls

    cluster.actors[name].egress = policy
    await desk.jobs.resume(name, KEY)
    job = await desk.until(name)
    await desk.jobs.pull(name)
    costs = [record.fields.get("cost") or 0 for record in project.journal.records()]
    assert job.cost == pytest.approx(sum(costs)) and job.cost > 0

    await configure(project, local_only=True)
    requests = len(cluster.router.requests)
    for refused in (desk.jobs.resume(name, KEY), desk.jobs.fork(name, [], KEY), desk.submit()):
        with pytest.raises(ConfidentialError):
            await refused
    assert len(cluster.router.requests) == requests


def changing(change):
    def tamper(path, body):
        page = json.loads(body)
        if path == "/job/results":
            change(page["calls"][0], page)
        return json.dumps(page).encode()

    return tamper


async def test_nothing_from_a_worker_is_saved_unchecked(desk, project, cluster):
    await add(project, {"en.json": {"a": "Hello there, {name}", "b": "A plain one", "c": "Good"}})
    name = await desk.submit()
    await desk.until(name)

    for spoil in (
        lambda call, _: call["asks"][0].update(text="Something else"),
        lambda call, _: call.update(target_locale="fr"),
        lambda call, _: call.update(recipe="{}"),
        lambda call, _: call.update(asks=[], results=[]),
        lambda call, _: call["results"].pop(),
        lambda call, _: call["results"][0].update(text="\ud800"),
        lambda call, _: call["results"][0].update(text=7),
        lambda call, _: call["outcome"].update(cost=-5.0),
        lambda call, _: call["outcome"].update(cost=float("nan")),
        lambda _, page: page.update(through=0),
    ):
        cluster.router.tamper = changing(spoil)
        with pytest.raises(WorkerError):
            await desk.jobs.pull(name)
        assert project.journal.records() == []
    with pytest.raises(TablocError, match="1 of 1 jobs could not be pulled"):
        await desk.jobs.pull_all()
    with pytest.raises(TablocError, match="was not deleted"):
        await desk.jobs.delete(name)

    def break_two(call, _):
        call["results"][0]["text"] = "Hallo, without the name"
        call["results"][1]["text"] = "Ein\x00fach"

    cluster.router.tamper = changing(break_two)
    assert await desk.jobs.pull(name) == PullResult(1, 0)
    assert await states(project) == {"a": "failed", "b": "failed", "c": "machine"}
    assert jobs_of(project)[0].refused == 2 and (await make_plan(project)).to_send == 2

    cluster.router.tamper = lambda *_: b"<html>"
    with pytest.raises(WorkerError):
        await desk.jobs.status_of(name)
    await desk.jobs.delete(name, discard=True)
    assert not cluster.actors


async def test_a_submit_that_fails_leaves_nothing_unlisted(desk, project, cluster):
    cluster.control.workers = 0
    with pytest.raises(ControlError, match="no free worker"):
        await desk.submit()
    assert not cluster.actors and not jobs_of(project)

    cluster.fail("DeleteActor", "UNAVAILABLE")
    with pytest.raises(ControlError):
        await desk.submit()
    (job,) = jobs_of(project)
    assert (await desk.jobs.status_of(job.name)).stage is JobStage.NOT_SET_UP
    await desk.jobs.delete(job.name)
    assert not cluster.actors and not jobs_of(project)

    await configure(project, provider=ProviderSettings("pseudo"))
    with pytest.raises(TablocError, match="runs on this device"):
        await desk.submit()


async def test_a_crashed_job_goes_on_and_pays_for_nothing_pulled(desk, project, cluster, server):
    await add(project, {"en.json": sentences(200)})
    await configure(project, price=Price(1, 1))
    server.hold(after=2)
    name = await desk.submit()
    await asyncio.to_thread(server.wait_for, calls=3, held=1)
    in_flight = server.calls[2].texts
    assert (await desk.jobs.pull(name)).current > 0
    cluster.control.crash(name)
    server.release()
    assert "Resume it" in (await desk.jobs.status_of(name)).remark

    await desk.jobs.resume(name, KEY)
    job = await desk.until(name)
    await desk.jobs.pull(name)
    assert job.done == 200 and (await make_plan(project)).to_send == 0
    twice = {text for (*_, text), times in times_sent(server).items() if times > 1}
    assert twice == set(in_flight)
    costs = [record.fields.get("cost") or 0 for record in project.journal.records()]
    assert job.cost == pytest.approx(sum(costs))


@pytest.mark.parametrize("host", ["192.0.2.7:8000", "[2001:db8::7]", "my_model.test"])
async def test_a_host_that_no_policy_takes_is_refused_first(desk, project, cluster, client, host):
    url = f"https://{host}/v1"
    await configure(project, provider=ProviderSettings("openai", "m", url))
    with pytest.raises(TablocError, match="takes a DNS name"):
        await desk.submit(start=False)
    assert not cluster.calls and not jobs_of(project)
    await client.create_actor("a", TEMPLATE)
    with pytest.raises(ControlError, match="INVALID_ARGUMENT"):
        await client.allow_egress("a", url)


@pytest.mark.parametrize("role", ["viewer", None])
async def test_a_proxy_that_is_no_editor_is_told_so(desk, project, cluster, role):
    cluster.role = role
    with pytest.raises(ControlError, match=r"needs the role editor .* atespace team"):
        await desk.submit()
    assert not cluster.actors and not jobs_of(project)


async def test_languages_of_different_providers_are_not_one_job(desk, project, cluster):
    french = LocaleSettings(provider="deepl")
    await configure(project, locales=("de", "fr", "pl"), locale_settings={"fr": french})
    with pytest.raises(TablocError, match=r"has one provider .* --to de,pl and then fr"):
        await desk.submit()
    assert not cluster.calls and not jobs_of(project)
    assert (await propose_job(project, Selection(["de", "pl"]))).assignment.locales == ("de", "pl")


async def test_junk_from_a_job_is_shown_in_its_row_and_never_saved(desk, project, server):
    junk = "I'm sorry, but I can't assist with that."
    server.answer_item = lambda item: (
        junk if "number 1" in item["text"] else translated(item["text"], "de", "m")
    )
    name = await desk.submit()
    await desk.until(name)

    assert await desk.jobs.pull(name) == PullResult(4, 0)
    assert (await states(project))["k1"] == "failed"
    assert (await rows(project))["k1"].refused.text == junk
    assert "k1" not in json.loads((await downloads(project))["de.json"])
    assert not any(r.fields.get("text") == junk for r in project.journal.records())


async def test_a_project_is_not_called_confidential_while_a_job_sends(desk, project):
    name = await desk.submit()
    with pytest.raises(TablocError, match=f"may be sending: {name}"):
        await configure(project, local_only=True)
    with pytest.raises(TablocError, match="Delete them first"):
        await erase_removed(project)
    await desk.jobs.suspend(name)
    assert (await configure(project, local_only=True)).local_only
