import asyncio
import json

import pytest

from tabloc.model.states import Need
from tabloc.project.configuring import configure
from tabloc.project.editing.edits import set_excluded
from tabloc.project.runs.planning import make_plan
from tabloc.project.runs.progress import Progress
from tabloc.project.runs.running import Access, run
from tabloc.project.runs.selection import Selection
from tabloc.providers import prompt
from tabloc.providers.base import ProviderSettings
from testkit.providers import translated
from tests.support import add, downloads, edit, rows, states, until

SOURCE = {"open": "Open", "bye": "Goodbye for now, dear {name}", "home": "https://example.com/"}
SENT = ["Goodbye for now, dear <1/>", "Open"]


def german(text):
    return translated(text, "de", "m")


async def test_only_what_changed_is_sent_again(project, translate, llm):
    await add(project, {"en.json": SOURCE})
    assert await translate() == SENT
    assert await translate() == []
    await add(project, {"en.json": SOURCE | {"open": "Open it"}})
    assert (await states(project))["open"] == "stale"
    assert await translate() == ["Open it"]
    await add(project, {"en.json": SOURCE})
    assert await translate() == []
    await configure(project, provider=llm("other"))
    assert await translate(keep_machine=True) == []
    assert await translate() == SENT
    await configure(project, provider=llm())
    assert await translate() == []
    assert json.loads((await downloads(project))["de.json"]) == {
        "open": german("Open"),
        "bye": german(SENT[0]).replace("<1/>", "{name}"),
        "home": SOURCE["home"],
    }


async def test_a_renamed_key_or_a_new_prompt_version_costs_nothing(project, translate, monkeypatch):
    await add(project, {"en.json": {"open": "Open"}})
    await translate()
    await add(project, {"en.json": {"menu": {"open": "Open"}}})
    monkeypatch.setattr(prompt, "VERSION", "later")
    assert await translate() == []
    assert await states(project) == {"menu.open": "machine"}


async def test_a_hand_edit_survives_every_run_and_is_in_the_history(project, translate, llm):
    await add(project, {"en.json": SOURCE})
    await translate()
    await edit(project, "open", "Mach auf")
    await configure(project, provider=llm("other"))
    await add(project, {"en.json": SOURCE | {"open": "Open it"}})
    assert await translate(again=True) == SENT[:1]
    row = (await rows(project))["open"]
    assert (row.target.runs, row.state) == (("Mach auf",), "review")
    history = project.store.history(row.id, "de")
    assert [(entry.producer, entry.origin.maker) for entry in history] == [
        ("editor", "person"),
        ("translate", "machine"),
    ]
    assert project.blocks.past_source(row.id, row.target.source) == ("Open",)


async def test_an_edit_made_while_its_text_is_in_flight_wins(project, server, access):
    await add(project, {"en.json": SOURCE})
    server.hold()
    running = asyncio.create_task(run(project, access))
    await until(lambda: server.held)
    await edit(project, "open", "Mach auf")
    server.release()
    await running
    assert await states(project) == {"open": "human", "bye": "machine", "home": "skipped"}


async def test_a_run_after_stop_waits_for_the_calls_in_flight(project, server, access):
    await add(project, {"en.json": {f"k{n}": f"Text {n}" for n in range(900)}})
    server.hold(after=2)
    progress = Progress()
    first = asyncio.create_task(run(project, access, progress=progress))
    await until(lambda: server.held == 6 and progress.tally.translated)
    first.cancel()
    await asyncio.wait([first])
    assert list((await states(project)).values()).count("machine") == progress.tally.handled
    second = asyncio.create_task(run(project, access))
    await asyncio.sleep(0.05)
    server.release()
    await second
    assert len(server.texts) == len(set(server.texts)) == 900
    assert set((await states(project)).values()) == {"machine"}


async def test_offline_a_new_file_is_filled_from_saved_results(project, translate):
    await add(project, {"en.json": SOURCE})
    await translate()
    await add(project, {"more.json": {"farewell": "Goodbye for now, dear %s", "new": "Unseen"}})
    progress = await run(project, Access())
    assert "offline" in str(progress.halted)
    assert (await states(project)).items() >= {"farewell": "machine", "new": "missing"}.items()


async def test_a_failed_text_is_shown_with_its_cause_and_never_written(project, server, translate):
    await add(project, {"en.json": SOURCE})
    server.translate = lambda *_: "Ohne Namen"
    await translate()
    row = (await rows(project))["bye"]
    assert (row.state, bool(row.failure)) == ("failed", True)
    assert "bye" not in json.loads((await downloads(project))["de.json"])
    server.translate = translated
    assert await translate() == SENT[:1]
    assert (await states(project))["bye"] == "machine"


async def test_pseudo_is_never_a_real_translation(project, translate, llm):
    await add(project, {"en.json": SOURCE})
    await configure(project, provider=ProviderSettings("pseudo"))
    await translate()
    pseudo_file = (await downloads(project))["de.json"]
    assert project.journal.records() == []
    await configure(project, provider=llm())
    assert "open" not in json.loads((await downloads(project))["de.json"])
    await add(project, {"de.json": pseudo_file})
    assert await translate() == SENT
    await configure(project, provider=ProviderSettings("pseudo"))
    await translate()
    assert (await states(project))["open"] == "machine"


async def test_plurals_are_asked_for_in_the_target_languages_forms(project, server, translate):
    message = "You have {n, plural, =0 {no files} one {# file} other {# files}}."
    await add(project, {"en.json": {"files": message}})
    await configure(project, locales=("pl",))
    assert not any("plural" in text or "other" in text for text in await translate())
    told = [str(value) for call in server.calls for item in call.items for value in item.values()]
    assert any(form.startswith("few: 2") for form in told)
    polish = json.loads((await downloads(project))["pl.json"])["files"]
    assert all(f"{key} {{" in polish for key in ("=0", "one", "few", "many", "other"))


async def test_ignored_and_excluded_texts_are_not_sent(project, translate):
    await add(project, {"en.json": {"debug": {"a": "One"}, "b_id": "Two", "c": "Three", "d": "Go"}})
    await configure(project, ignore=("debug", "*_id"))
    await set_excluded(project, [(await rows(project))["c"].id], excluded=True)
    assert await translate() == ["Go"]
    await configure(project, ignore=())
    assert await translate() == ["One", "Two"]


async def test_the_plan_tells_the_causes_apart_and_matches_the_run(project, translate, llm):
    source = {"same": "Stays", "edited": "Before", "mine": "Mine"}
    await add(project, {"en.json": source})
    await translate()
    await edit(project, "mine", "Meins")
    await add(project, {"en.json": source | {"edited": "After", "new": "New"}})
    await add(project, {"b.json": {"same": "Stays"}})
    (line,) = (await make_plan(project)).locales
    assert (line.done, line.saved, line.cost) == (2, 1, None)
    assert line.needs == {Need.MISSING: 1, Need.SOURCE_CHANGED: 1}

    await configure(project, provider=llm(tone="formal"))
    assert (await make_plan(project, Selection(keep_machine=True))).to_send == 3
    (line,) = (await make_plan(project)).locales
    assert line.needs[Need.RECIPE_CHANGED] == 1
    planned = sorted(item.text for batch in line.batches for item in batch.items)
    assert await translate() == planned == ["After", "New", "Stays"]


@pytest.mark.parametrize("provider", ["openai", "anthropic", "libretranslate"])
async def test_an_unreliable_provider_never_lands_a_text_on_the_wrong_block(
    project, server, access, provider
):
    source = {f"k{n}": f"Hello {{name}}, this is <b>text {n}</b>" for n in range(2000)}
    await add(project, {"en.json": source})
    await configure(project, provider=ProviderSettings(provider, "m", server.base_url(provider)))
    server.misbehave(seed=7, rate=0.3)
    progress = await run(project, access)
    failed = {failure.id for failure in progress.tally.failed}
    result = json.loads((await downloads(project))["de.json"])
    model = project.settings.provider.model

    def expected(key):
        wire = translated(f"Hello <1/>, this is <2>text {key[1:]}</2>", "de", model)
        return wire.replace("<1/>", "{name}").replace("<2>", "<b>").replace("</2>", "</b>")

    assert not progress.halted
    assert len({call.outcome for call in server.calls}) > 5
    assert len(failed) < 200
    assert result == {key: expected(key) for key in source if key not in failed}
