"""Place, checkpoint, fork and stop, with races and a fault at each step."""

import asyncio

import pytest

from tabloc.remote.backend import ActorBackend, ForkLeftovers
from tabloc.remote.control import (
    ActorBusy,
    ActorExists,
    ActorLost,
    ActorState,
    ControlError,
    SnapshotNotReady,
    SnapshotSuperseded,
    TagExists,
    WrongState,
)
from testkit.substrate import TEMPLATE
from testkit.substrate.control import Snapshot
from tests.support import QUICK

URL = "https://llm.test/v1"


@pytest.fixture
def backend(client):
    return ActorBackend(client, client, QUICK)


def create(cluster, name):
    cluster.control.CreateActor(
        {"metadata": cluster.ref(name), "actor_template": cluster.ref(TEMPLATE)}
    )


def replace(cluster, name):
    del cluster.actors[name]
    create(cluster, name)


def run_again(cluster, name):
    cluster.control.ResumeActor(cluster.ref(name))
    cluster.control.SuspendActor(cluster.ref(name))


@pytest.fixture
async def actor(backend):
    return await backend.place("a", TEMPLATE, URL)


@pytest.fixture
async def point(backend, actor, cluster):
    snapshot = await backend.checkpoint("a", actor.uid)
    cluster.calls.clear()
    return snapshot


@pytest.fixture
def fork(backend, point):
    return lambda: backend.fork("a", point, "b", TEMPLATE, URL)


async def test_placing_again_attaches(backend, actor, cluster):
    assert actor.state is ActorState.RUNNING and cluster.actors["a"].egress
    assert await backend.place("a", TEMPLATE, URL) == actor
    await backend.checkpoint("a", actor.uid)
    assert (await backend.place("a", TEMPLATE, URL)).uid == actor.uid
    assert cluster.methods().count("CreateActor") == 1


async def test_callers_that_race_get_one_actor(backend, cluster):
    placed = await asyncio.gather(*(backend.place("a", TEMPLATE, URL) for _ in range(4)))
    assert {(actor.uid, actor.state) for actor in placed} == {(cluster.actors["a"].uid, "running")}


async def test_losing_the_create_race_attaches_to_the_winner(backend, cluster):
    cluster.on("CreateActor", lambda: create(cluster, "a"))
    assert (await backend.place("a", TEMPLATE, URL)).uid == cluster.actors["a"].uid
    assert cluster.methods().count("CreateActor") == 1


async def test_a_winner_that_has_vanished_again_is_retried(backend, cluster):
    cluster.fail("CreateActor", "ALREADY_EXISTS")
    assert (await backend.place("a", TEMPLATE, URL)).state is ActorState.RUNNING


async def test_a_model_inside_the_actor_needs_no_egress(backend, cluster):
    await backend.place("a", TEMPLATE, "http://localhost:8080/v1")
    assert cluster.actors["a"].egress is None


async def test_retries_when_busy_are_bounded(backend, point, cluster):
    with cluster.actors["a"].lease, pytest.raises(ActorBusy):
        await backend.wake("a", point.actor_uid)
    assert cluster.methods().count("ResumeActor") == QUICK.attempts
    cluster.fail("ResumeActor", "ABORTED", times=2)
    assert (await backend.wake("a", point.actor_uid)).state is ActorState.RUNNING


@pytest.mark.parametrize("state", ["RESUMING", "SUSPENDING"])
async def test_an_interrupted_change_of_state_is_finished(backend, point, cluster, state):
    cluster.actors["a"].state = state
    assert (await backend.wake("a", point.actor_uid)).state is ActorState.RUNNING


async def test_not_found_from_resume_is_checked(backend, point, cluster):
    cluster.fail("ResumeActor", "NOT_FOUND")
    with pytest.raises(WrongState, match="NOT_FOUND"):
        await backend.wake("a", point.actor_uid)
    cluster.on("ResumeActor", cluster.actors.clear)
    with pytest.raises(ActorLost):
        await backend.wake("a", point.actor_uid)
    assert "CreateActor" not in cluster.methods()


@pytest.mark.parametrize("method", ["GetActor", "ResumeActor"])
async def test_an_actor_with_another_uid_is_not_woken_as_ours(backend, point, cluster, method):
    cluster.on(method, lambda: replace(cluster, "a"))
    with pytest.raises(ActorLost):
        await backend.wake("a", point.actor_uid)


async def test_a_checkpoint_must_be_of_the_same_actor_and_run(backend, actor, cluster):
    def interfere():
        cluster.control.SuspendActor(cluster.ref("a"))
        cluster.control.ResumeActor(cluster.ref("a"))

    cluster.on("SuspendActor", interfere)
    with pytest.raises(SnapshotSuperseded):
        await backend.checkpoint("a", actor.uid)
    cluster.on("SuspendActor", lambda: (replace(cluster, "a"), run_again(cluster, "a")))
    with pytest.raises(ActorLost):
        await backend.checkpoint("a", actor.uid)


async def test_a_second_checkpoint_is_the_first(backend, point):
    assert await backend.checkpoint("a", point.actor_uid) == point


@pytest.mark.parametrize("version", ["v0.6"])
async def test_a_pending_snapshot_is_neither_restored_nor_forked(backend, point, cluster):
    run_again(cluster, "a")
    pending = (await backend.find("a")).snapshot
    with pytest.raises(SnapshotNotReady):
        await backend.wake("a", point.actor_uid)
    with pytest.raises(SnapshotNotReady):
        await backend.fork("a", pending, "b", TEMPLATE, URL)
    assert set(cluster.methods()) == {"GetActor"}
    cluster.on("GetActor", cluster.control.finish_uploads, skip=2)
    assert (await backend.wake("a", point.actor_uid)).state is ActorState.RUNNING


async def test_a_crashed_actor_is_named_and_can_be_deleted(backend, actor, cluster):
    cluster.control.crash("a", "out of memory")
    for call in (backend.wake, backend.checkpoint):
        with pytest.raises(WrongState, match="crashed: out of memory"):
            await call("a", actor.uid)
    await backend.stop("a", actor.uid)
    await backend.stop("a", actor.uid)
    assert not cluster.actors


async def test_stop_leaves_another_actor_of_the_same_name(backend, actor, cluster):
    cluster.on("DeleteActor", lambda: replace(cluster, "a"))
    await backend.stop("a", actor.uid)
    assert cluster.actors["a"].uid != actor.uid


@pytest.mark.parametrize("ending", ["checkpoint", "stop"])
async def test_a_tag_stays_until_its_clone_does_without_it(backend, fork, cluster, ending):
    clone = await fork()
    assert clone.state is ActorState.RUNNING and cluster.actors["b"].egress
    assert cluster.actors["a"].state == "SUSPENDED"
    assert list(cluster.tags) == ["fork-b"]
    await getattr(backend, ending)("b", clone.uid)
    assert not cluster.tags


async def test_a_borrowed_snapshot_keeps_its_tag(backend, client, point, cluster):
    await client.tag_actor("a", "fork-b")
    uid = await client.create_actor_from_tag("b", TEMPLATE, "fork-b")
    assert (await backend.checkpoint("b", uid)).borrowed
    assert (await backend.wake("b", uid)).state is ActorState.RUNNING


FORK_STEPS = [
    ("GetActor", 0),
    ("CreateTag", 0),
    ("GetActor", 1),
    ("CreateActor", 0),
    ("CreateActorEgressPolicy", 0),
    ("GetActor", 2),
    ("ResumeActor", 0),
]


@pytest.mark.parametrize("after", [False, True], ids=["refused", "reply lost"])
async def test_a_fault_at_each_step_of_a_fork_leaves_nothing(fork, cluster, point, after):
    for method, skip in FORK_STEPS:
        cluster.fail(method, "UNAVAILABLE", skip=skip, after=after)
        with pytest.raises(ControlError, match="a fault"):
            await fork()
        assert (list(cluster.actors), cluster.tags) == (["a"], {}), (method, skip)
        assert cluster.actors["a"].snapshots[0].folder.as_uri() == point.uri
    cluster.calls.clear()
    await fork()
    assert cluster.methods() == [method for method, _ in FORK_STEPS]


async def test_a_tag_that_exists_is_never_deleted(fork, cluster):
    theirs = cluster.tags["fork-b"] = Snapshot(cluster.folder / "theirs", 1, "TAG", "VOLUMES")
    with pytest.raises(TagExists):
        await fork()
    assert cluster.tags == {"fork-b": theirs} and "DeleteTag" not in cluster.methods()


async def test_a_busy_parent_is_tagged_once_it_is_free(fork, cluster):
    cluster.fail("CreateTag", "ABORTED", times=2)
    assert (await fork()).state is ActorState.RUNNING


@pytest.mark.parametrize("after", [False, True], ids=["before the tag", "after the tag"])
@pytest.mark.parametrize(
    ("change", "error"),
    [
        (run_again, SnapshotSuperseded),
        (lambda cluster, name: cluster.control.ResumeActor(cluster.ref(name)), SnapshotSuperseded),
        (lambda cluster, name: cluster.actors.pop(name), ActorLost),
        (replace, ActorLost),
    ],
    ids=["ran again", "running", "deleted", "replaced"],
)
async def test_a_parent_that_changes_is_not_forked(fork, cluster, after, change, error):
    cluster.on("CreateTag", lambda: change(cluster, "a"), after=after)
    with pytest.raises(error):
        await fork()
    assert "b" not in cluster.actors and not cluster.tags


@pytest.mark.parametrize(
    ("method", "change", "error"),
    [("CreateActor", create, ActorExists), ("ResumeActor", replace, ActorBusy)],
)
async def test_a_stranger_with_the_clones_name_is_left_alone(fork, cluster, method, change, error):
    cluster.on(method, lambda: change(cluster, "b"))
    with pytest.raises(error):
        await fork()
    assert "source_tag" not in cluster.actors["b"].spec and not cluster.tags


async def test_a_clone_that_crashes_as_it_starts_is_deleted(fork, cluster):
    cluster.on("ResumeActor", lambda: cluster.control.crash("b"))
    with pytest.raises(WrongState, match="crashed"):
        await fork()
    assert (list(cluster.actors), cluster.tags) == (["a"], {})


async def test_a_clone_that_cannot_be_read_keeps_its_tag(backend, fork, cluster):
    cluster.fail("ResumeActor", "UNAVAILABLE", after=True)
    cluster.fail("GetActor", "UNAVAILABLE", skip=3)
    with pytest.raises(ForkLeftovers):
        await fork()
    assert "b" in cluster.actors and "fork-b" in cluster.tags
    await backend.stop("b")
    assert (list(cluster.actors), cluster.tags) == (["a"], {})


async def test_a_cancelled_fork_cleans_up(fork, cluster):
    loop = asyncio.get_running_loop()
    cluster.on("CreateActorEgressPolicy", lambda: loop.call_soon_threadsafe(forking.cancel))
    forking = asyncio.create_task(fork())
    with pytest.raises(asyncio.CancelledError):
        await forking
    assert (list(cluster.actors), cluster.tags) == (["a"], {})


async def test_only_a_crash_with_a_snapshot_is_reverted(backend, actor, cluster):
    await backend.recover("a", actor.uid)
    cluster.control.crash("a")
    with pytest.raises(WrongState, match="no snapshot"):
        await backend.recover("a", actor.uid)
    assert "RevertActor" not in cluster.methods()
