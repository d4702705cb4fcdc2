"""The banner, the Journal and the server's own log agree, however a run ends."""

import re

from tabloc.project.runs.progress import UNDER_WAY
from tabloc.project.runs.savings import savings_of
from tabloc.store.calls import open_calls, totals
from tabloc.ui.core.words import small_money
from tabloc.ui.features.runs.plan import PlanDialogState
from tests.support import until
from tests.ui.features import test_money
from tests.ui.features.test_money import PRICED, run

tab = test_money.tab
MANY = {f"k{n}": f"Open door number {n}" for n in range(600)}
CHEAP = {"input": "2", "output": "8"}


def database(tab):
    return tab.app.workspace.project.database


def banner(tab):
    return re.sub("<[^>]+>", "", str(tab.app.workspace.reports["run"]))


async def start_held(tab, server, held, **fields):
    server.hold()
    await tab.do("plan.show")
    await tab.do("plan.approve", **(fields or PRICED))
    await until(lambda: server.held == held)


async def stop(tab):
    await tab.do("run.stop")
    await until(lambda: not tab.app.workspace.busy)


async def test_late_answers_are_shown_and_counted(tab, server):
    await tab.add({"en.json": MANY})
    await start_held(tab, server, 6)
    assert len(open_calls(database(tab))) == 6  # What a reload would find.
    await stop(tab)
    assert "Waiting for 6 calls" in banner(tab)
    server.release()
    await until(lambda: "240 translated" in banner(tab) and "Waiting" not in banner(tab))
    await tab.app.workspace.idle()
    sums = totals(database(tab))
    assert (sums.calls, sums.failures, sums.requests) == (len(server.calls), 0, len(server.texts))
    assert f"{small_money(sums.cost)} spent" in banner(tab)
    await run(tab, **PRICED)
    assert len(server.texts) == 600
    assert "360 translated" in banner(tab)
    assert savings_of(tab.app.workspace.project).texts == 0


async def test_a_late_answer_that_no_run_waited_for_is_no_saving(tab, server):
    await start_held(tab, server, 1)
    await stop(tab)
    tab.app.workspace.stopped_run.cancel()
    server.release()
    await tab.app.workspace.idle()
    await run(tab, **PRICED)
    assert len(server.calls) == 1
    assert savings_of(tab.app.workspace.project).texts == 0


async def test_hung_calls_hold_up_only_their_own_texts(tab, server):
    await tab.add({"en.json": MANY})
    server.fail("hang", times=6)
    await tab.do("plan.show")
    await tab.do("plan.approve", **PRICED)
    await until(lambda: [call.outcome for call in server.calls] == ["hang"] * 6)
    await stop(tab)
    await tab.do("plan.show")
    await tab.do("plan.approve", **PRICED)
    await until(lambda: totals(database(tab)).results >= 360)
    await tab.do("run.give_up")
    await tab.finish()
    assert "600 translated" in banner(tab)
    assert totals(database(tab)).calls == len(server.calls)


async def test_a_hung_call_does_not_block_deleting(tab, server):
    await start_held(tab, server, 1)
    await stop(tab)
    await tab.do("home.delete", project=tab.app.workspace.id)
    assert (tab.app.workspaces, server.held) == ({}, 1)


async def test_a_bad_key_counts_only_what_was_sent(tab, server):
    await tab.add({"en.json": MANY})
    server.key = "another"
    await run(tab, **PRICED)
    await tab.app.workspace.idle()
    sums = totals(database(tab))
    assert sums.calls == sums.failures == len(server.calls)


async def test_a_refused_connection_is_named_and_free(tab, server):
    server.stop()
    await run(tab, budget="0.05", **CHEAP)
    assert "Could not connect" in banner(tab)
    assert "cost" not in banner(tab)
    assert not any(totals(database(tab)))


async def test_one_sentence_is_translated_once(tab, server):
    await tab.add({"en.json": dict.fromkeys(MANY, "The very same sentence each time")})
    await run(tab, **PRICED)
    assert "1 translated · 599 reused" in banner(tab)
    assert (len(server.texts), savings_of(tab.app.workspace.project).texts) == (1, 599)


async def test_the_budgets_that_the_plan_names_work(tab, server):
    await tab.do("plan.show")
    await tab.do("plan.revise", budget="0.0001", **CHEAP)
    warning = tab.app.workspace.state(PlanDialogState).proposal.plan.budget_warning(0.0001)
    smallest, whole = re.findall(r"\$([0-9.]+[0-9])", warning)[1:]
    await run(tab, budget=smallest, **CHEAP)
    assert server.calls
    assert totals(database(tab)).cost <= float(smallest)
    await run(tab, budget=whole, **CHEAP)
    assert set((await tab.states()).values()) == {"Machine"}


async def test_a_budget_set_during_a_run_applies_to_it(tab, server):
    await tab.add({"en.json": MANY})
    await start_held(tab, server, 6)
    await tab.do("plan.show")
    await tab.do("plan.approve", **PRICED | {"budget": "0.01"})
    server.release()
    await tab.finish()
    assert len(server.calls) == 6
    assert "budget of $0.01" in banner(tab)


async def test_a_text_too_large_for_a_call_is_not_sent(tab, server):
    await tab.add({"en.json": {"big": "A long story. " * 3000, "small": "A short story"}})
    await run(tab, **PRICED)
    assert server.texts == ["A short story"]
    assert "30,000 bytes" in banner(tab)


async def test_the_tab_is_guarded_and_a_cut_run_is_told(tab, server):
    await start_held(tab, server, 1)
    assert tab.pushed["running"]
    assert database(tab).setting(UNDER_WAY)
    server.release()
    await tab.finish()
    assert not tab.pushed["running"]
    assert "cut short" not in tab.regions["run.progress"]
    database(tab).set_setting(UNDER_WAY, True)
    await tab.do("frame.refresh")
    assert "cut short" in tab.regions["run.progress"]
