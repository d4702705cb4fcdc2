"""The plan's dialog and the Journal, against a real local server."""

import csv
import io
import json
from contextlib import aclosing

import lxml.html
import pytest

from tabloc.errors import TablocError
from tabloc.hosts.native.transport import HttpxTransport
from tabloc.project.configuring import configure
from tabloc.store.journal import Ask, CallEnding, Channel, Outcome, SavedResult
from tabloc.ui.core.amounts import typed_amount
from testkit.providers import translated
from tests.support import QUICK, until

ENGLISH = {"door": "Open the door", "window": "Close the window", "plants": "Water the plants"}
KEY = "sk-secret-0123456789"
PRICED = {"budget": "", "input": "1000", "output": "2000"}


@pytest.fixture
async def tab(browser, server):
    async with aclosing(HttpxTransport()) as transport:
        tab = await browser.open(transport=transport)
        await tab.add({"en.json": ENGLISH})
        await tab.do("languages.add", locales="de")
        await use(tab, server)
        tab.app.workspace.project.retry_policy = QUICK
        yield tab


async def use(tab, server, provider="openai", model="m", **more):
    url = server.base_url(provider)
    await tab.do("provider.save", provider=provider, model=model, base_url=url, key=KEY, **more)


async def run(tab, **fields):
    await tab.do("plan.show")
    await tab.do("plan.approve", **fields)
    await tab.finish()


def table(html):
    """A dictionary for each row."""
    head, *rows = lxml.html.fromstring(html).iter("tr")
    names = [cell.text_content() for cell in head]
    return [dict(zip(names, (c.text_content() for c in row), strict=True)) for row in rows]


async def journal(tab, **choices):
    await tab.do("frame.navigate", hash=tab.app.route._replace(screen="journal").hash)
    await tab.do("journal.choose", **choices)
    return table(tab.regions["journal.screen"])


@pytest.mark.parametrize(
    ("typed", "amount"), [("", None), ("2", 2), ("$ 2.50", 2.5), ("0,125", 0.125), (".5", 0.5)]
)
def test_typed_amounts(typed, amount):
    assert typed_amount(typed, "It") == amount


@pytest.mark.parametrize("typed", ["-1", "nan", "1e9", "two", "1,000", "1.000,5", "5 €"])
def test_an_amount_that_is_wrong_or_ambiguous_is_refused(typed):
    with pytest.raises(TablocError, match="The budget"):
        typed_amount(typed, "The budget")


async def test_the_plan_tells_the_causes_apart_and_sends_nothing(tab, server):
    await run(tab)
    await use(tab, server, model="other")
    await tab.add({"en.json": ENGLISH | {"door": "Open the garden door", "cat": "Feed the cat"}})
    await tab.edit("plants", "Blumen gießen")
    server.reset()

    await tab.do("plan.translate")
    (german,) = table(tab.pushed["dialog"])
    assert int(german.pop("Tokens")) > 300
    assert german == {
        "Language": "German",
        "Done": "1",
        "Saved results": "0",
        "Missing": "1",
        "Changed source": "1",
        "Changed settings": "1",
        "Cost": "unknown",
    }
    assert server.calls == []
    await tab.do("plan.approve", keep_machine=True)
    await tab.finish()
    assert sorted(server.texts) == ["Feed the cat", "Open the garden door"]
    assert "cost unknown" in tab.text("frame.notices")


async def test_the_host_is_named_as_new_until_a_run_is_started(tab, server):
    warning = f"has not sent any text to 127.0.0.1:{server.port}"
    for _ in range(2):
        await tab.do("plan.translate")
        assert warning in tab.pushed["dialog"]
    await tab.do("plan.approve")
    await tab.finish()
    await tab.do("languages.add", locales="fr")
    await tab.do("plan.translate")
    assert "will go to" in tab.pushed["dialog"]
    assert warning not in tab.pushed["dialog"]


async def test_a_list_price_shows_its_date_and_needs_no_key(tab):
    await tab.do("provider.save", provider="openai", model="gpt-4o-mini")
    await tab.do("plan.show")
    assert "At the list price of 20" in tab.pushed["dialog"]
    assert "needs an API key" in tab.pushed["dialog"]
    assert table(tab.pushed["dialog"])[0]["Cost"].startswith("$0.000")


async def test_what_is_shown_is_what_is_sent(tab, server):
    await tab.do("plan.translate")
    await tab.do("plan.revise", tone="formal", instructions="A <b>garden</b> app")
    shown = lxml.html.fromstring(tab.pushed["patch"]).find(".//pre").text
    await tab.do("plan.save_calls")
    assert tab.pushed["download"].decode() == shown
    assert tab.app.workspace.settings.provider.instructions == ""

    await tab.do("plan.approve")
    await tab.finish()
    address, body = shown.split("\n", 1)
    assert address == f"POST {server.base_url()}/chat/completions"
    assert [call.body for call in server.calls] == [json.loads(body)]
    assert "A <b>garden</b> app" in body
    assert tab.app.workspace.settings.provider.tone == "formal"


async def test_a_key_that_goes_in_the_body_is_not_shown(tab, server):
    await use(tab, server, "libretranslate")
    await tab.do("plan.show")
    assert "YOUR-KEY" in tab.pushed["dialog"]
    assert KEY not in tab.pushed["dialog"]


async def test_an_edit_that_adds_to_the_plan_must_be_seen_before_it_is_paid_for(tab, server):
    await run(tab)
    await tab.do("plan.show")
    with pytest.raises(TablocError, match="adds texts"):
        await tab.do("plan.approve", tone="informal", shown="0")
    assert (len(server.calls), tab.app.workspace.busy) == (1, False)


async def test_a_budget_needs_a_whole_price_and_a_price_stays_with_its_model(tab, server):
    await tab.do("plan.translate")
    for fields, complaint in (({}, "needs a price"), ({"input": "1"}, "both input and output")):
        with pytest.raises(TablocError, match=complaint):
            await tab.do("plan.approve", budget="1", **fields)
    await run(tab, **PRICED | {"budget": "0.01"})
    assert server.calls == []
    assert "before the budget of $0.01" in tab.text("frame.notices")

    await use(tab, server, tone="formal")
    assert tab.app.workspace.settings.price[:2] == (1000, 2000)
    await use(tab, server, model="dearer")
    assert tab.app.workspace.settings.price is None


async def test_a_free_run_asks_only_before_it_replaces_another_models_work(tab, server):
    await run(tab)
    await use(tab, server, "ollama")
    await tab.do("plan.translate")
    assert "Keep machine translations" in tab.pushed["dialog"]
    await tab.do("plan.approve")
    await tab.finish()
    await tab.do("languages.add", locales="fr")
    await tab.do("plan.translate")
    assert (tab.pushed["dialog"], tab.app.workspace.busy) == ("", True)
    await tab.finish()


async def test_a_language_that_is_not_served_is_named_and_not_priced(tab, server):
    await use(tab, server, "google")
    await tab.do("languages.add", locales="sr-Latn")
    await tab.do("plan.translate")
    german, serbian, _ = table(tab.pushed["dialog"])
    assert (german["Missing"], serbian["Missing"], serbian["Not served"]) == ("3", "0", "3")
    assert "does not translate between" in tab.pushed["dialog"]


async def test_calls_in_flight_are_not_repeated_under_settings_of_the_same_recipe(tab, server):
    server.hold()
    await tab.do("plan.translate")
    await tab.do("plan.approve")
    await until(lambda: server.held)
    await tab.do("run.stop")
    await until(lambda: not tab.app.workspace.busy)
    assert [call["Outcome"] for call in await journal(tab)] == ["In flight"]
    await use(tab, server, option_thinking_tokens="99")
    await tab.do("plan.show")
    await tab.do("plan.approve")
    server.release()
    await tab.finish()
    assert len(server.calls) == 1
    assert set((await tab.states()).values()) == {"Machine"}


async def test_the_journal_lists_results_failures_and_totals(tab, server):
    server.translate = lambda text, *rest: "" if "door" in text else translated(text, *rest)
    server.fail("rate-limit")
    await run(tab, **PRICED)
    calls = await journal(tab)
    assert [call["Outcome"][:6] for call in calls] == ["Failed", "Partly", "Failed"]
    assert (calls[2]["Usage"], calls[2]["Cost"]) == ("none reported", "$0.00")
    await tab.do("journal.export", kind="csv")
    rows = list(csv.DictReader(io.StringIO(tab.pushed["download"].decode("utf-8-sig"))))
    spent = sum(float(row["cost_usd"] or 0) for row in rows)
    read, written = (
        sum(int(row[n] or 0) for row in rows) for n in ("input_tokens", "output_tokens")
    )
    assert spent == pytest.approx(read * 0.001 + written * 0.002)
    assert f"{read + written:,} tokens" in tab.text("journal.screen")
    assert "2of 7 requests" in tab.text("journal.screen")

    requests = await journal(tab, view="requests")
    assert translated("Water the plants", "de", "m") in [row["Result"] for row in requests]
    assert len(await journal(tab, view="requests", failures=True)) == 7 - 2


@pytest.mark.parametrize(("fields", "saved"), [({}, "Savedunknown"), (PRICED, "Saved$0.")])
async def test_savings_of_unknown_worth_are_not_shown_as_zero(tab, server, fields, saved):
    await run(tab)
    await run(tab, tone="formal")
    await run(tab, tone="", **fields)
    await journal(tab)
    assert "Spentunknownin 2 calls; 2 of unknown cost" in tab.text("journal.screen")
    assert saved in tab.text("journal.screen")
    assert "by reusing 3 texts" in tab.text("journal.screen")


async def test_exports_hold_every_record_and_no_formula(tab, server):
    hostile = ['=HYPERLINK("x","Click here")', "@SUM of parts", "Total;=1+1 is\nit"]
    await tab.add({"en.json": dict(zip("abc", hostile, strict=True))})
    server.translate = lambda text, *_: f"-{text}"
    await run(tab)
    await tab.do("journal.export", kind="csv")
    text = tab.pushed["download"].decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(text)))
    assert [row["text"] for row in rows] == [f"'{hostile[0]}", f"'{hostile[1]}", hostile[2]]
    assert [row["result"] for row in rows] == [f"'-{source}" for source in hostile]
    assert [row["cost_usd"] for row in rows] == ["unknown", "", ""]

    await tab.do("journal.export", kind="jsonl")
    records = [json.loads(line) for line in tab.pushed["download"].splitlines()]
    kinds = [record["type"].removeprefix("plugin:translator/") for record in records]
    assert kinds == ["request"] * 3 + ["result"] * 3 + ["outcome"]
    assert [record["text"] for record in records[:3]] == hostile


def fill(project, calls, size):
    channel = Channel("openai", "en", "de", "{}")
    with project.database.transaction():
        for call in range(calls):
            asks = [Ask(f"Text {call}.{n}") for n in range(size)]
            numbers = project.journal.add_requests(channel, asks)
            results = {number: SavedResult(f"Satz {number}") for number in numbers}
            project.journal.add_outcome(numbers, Outcome(CallEnding.DONE, cost=0.5), results)


async def test_pages_and_exports_cover_each_request_once(tab):
    fill(tab.app.workspace.project, 210, 3)
    seen = [row["Sent"] for row in await journal(tab, view="requests")]
    while True:
        (older,) = lxml.html.fromstring(tab.regions["journal.screen"]).xpath("//button[.='Older']")
        if "disabled" in older.attrib:
            break
        await tab.do("journal.turn", **json.loads(older.get("data-args")))
        seen += [row["Sent"] for row in table(tab.regions["journal.screen"])]
    assert seen == [f"Text {call}.{n}" for call in reversed(range(210)) for n in range(3)]
    await tab.do("journal.export", kind="csv")
    assert len(tab.pushed["download"].splitlines()) == 1 + 630
    await tab.do("journal.export", kind="jsonl")
    numbers = [json.loads(line)["number"] for line in tab.pushed["download"].splitlines()]
    assert numbers == list(range(1, 210 * 7 + 1))


async def test_a_repaint_does_no_more_work_for_a_longer_journal(tab):
    project = tab.app.workspace.project

    async def steps_after_adding(calls):
        fill(project, calls, 10)
        await journal(tab, view="requests")
        steps = []
        project.database.connection.set_progress_handler(lambda: steps.append(1), 10)
        await tab.do("frame.refresh")
        project.database.connection.set_progress_handler(None, 0)
        return len(steps)

    short = await steps_after_adding(60)
    assert await steps_after_adding(1000) < 1.2 * short
    assert "Spent$530.00" in tab.text("journal.screen")


async def test_a_confidential_project_refuses_before_it_asks(tab, server):
    await configure(tab.app.workspace.project, local_only=True)
    await use(tab, server, "ollama", model="big:cloud")
    with pytest.raises(TablocError, match=r"is at ollama\.com"):
        await tab.do("plan.translate")
    await run(tab)
    assert server.calls == []
    assert "Nothing leaves this device" in tab.text("frame.notices")
