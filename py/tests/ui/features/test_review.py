import random
import re
from contextlib import aclosing
from itertools import chain

import pytest

from tabloc.hosts.native.transport import HttpxTransport
from tabloc.model.runs import Code, joined
from tabloc.ui.components.diff import diff_view, word_diff
from testkit.providers import ProviderServer

ENGLISH = {"a": "Open the door", "b": "Hello, {{name}}", "c": "Close the door", "d": "Green tea"}
GERMAN = {"a": "Tür  öffnen", "b": "Hallo", "c": "Tür schließen"}


@pytest.fixture
async def job(tab):
    await tab.add({"en.json": ENGLISH, "de.json": GERMAN})
    return tab


async def test_findings_mark_rows_filter_them_and_lead_from_one_to_the_next(job):
    markers = {
        key: row.xpath(".//*[@role='img']/@class") for key, row in (await job.rows()).items()
    }
    assert markers == {"a": ["marker warning"], "b": ["marker danger"], "c": [], "d": []}

    visited = []
    for back in (False, False, False, True):
        await job.do("grid.next_problem", back=back)
        visited.append(job.pushed["reveal"])
    assert visited == [0, 1, 0, 1]

    assert "Any finding (2)" in job.text("texts.filters")
    for finding, keys in (("any", "ab"), ("error", "b"), ("placeholders", "b"), ("", "abcd")):
        await job.do("texts.set_filter", finding=finding)
        assert list(await job.rows()) == list(keys)


async def test_confirming_all_keeps_to_the_filter_and_leaves_what_is_broken_or_stale(job):
    await job.add({"en.json": ENGLISH | {"c": "Lock the door"}})
    await job.do("texts.set_filter", query="door")
    await job.do("bulk.confirm")
    assert await job.states() == {"a": "Confirmed", "c": "To review"}

    await job.do("texts.set_filter", query="")
    await job.do("bulk.confirm", in_doubt=True)
    assert "Left 1 broken" in job.pushed["toast"]["text"]
    assert list((await job.states()).values()) == ["Confirmed", "Human", "Confirmed", "Missing"]


async def test_retranslating_asks_again_for_the_machines_texts_alone(browser):
    with ProviderServer() as server:
        async with aclosing(HttpxTransport()) as transport:
            tab = await browser.open(transport=transport)
            await tab.add({"en.json": ENGLISH, "de.json": GERMAN})
            await tab.do(
                "provider.save", provider="openai", base_url=server.base_url(), model="m", key="k"
            )
            for action in ("bulk.translate_missing", "bulk.retranslate"):
                server.reset()
                server.translate = lambda *_, answer=action[5:7]: f"Grüner Tee {answer}"
                await tab.do(action)
                await tab.do("plan.approve")
                await tab.finish()
                assert server.texts == ["Green tea"]

    assert "Grüner Tee re" in (await tab.rows())["d"].find(".//tl-editor").get("forms")
    assert list((await tab.states()).values()) == ["Human"] * 3 + ["Machine"]


async def test_replace_writes_only_what_was_previewed_and_left_ticked(job):
    typed = {"find": "Tür", "put": "Tor"}
    await job.do("replace.show")
    await job.do("replace.apply", **typed)
    assert "2 texts will change" in job.pushed["patch"]
    assert "Tor" not in (await job.rows())["c"].find(".//tl-editor").get("forms")

    unticked = {f"row-{(await job.address('a'))['row']}": False}
    await job.do("replace.apply", **typed, **unticked)
    await job.do("texts.set_filter", query="Tor")
    assert list(await job.rows()) == ["c"]


async def test_the_panel_shows_a_changed_source_a_note_and_versions_to_restore(job):
    address = await job.address("c")
    await job.edit("c", "Tür zu")
    await job.add({"en.json": ENGLISH | {"c": "Lock the door"}})
    await job.do("grid.select", **address)
    assert "<del>Close</del><ins>Lock</ins> the door" in job.regions["history.changes"]

    await job.do("history.save_note", note="Ask <i>Legal</i>", **address)
    assert "Ask <i>Legal</i>" in job.text("history.notes")

    (number,) = re.findall(r"number&#34;: (\d+)", job.regions["history.edits"])
    await job.do("history.restore", number=int(number), **address)
    assert job.text("history.edits").startswith("HistoryTür schließen")
    assert (await job.states())["c"] == "To review"


def test_a_diff_goes_by_character_where_words_have_no_spaces():
    assert "茶を<del>飲</del><ins>頼</ins>む" in str(diff_view(("茶を飲む",), ("茶を頼む",), "ja"))
    assert "<del>किताब</del><ins>किताबें</ins>" in str(diff_view(("एक किताब",), ("एक किताबें",), "hi"))


def test_a_diff_adds_up_to_both_texts():
    chance = random.Random(5)
    parts = ["a", "bb", " ", "\n", ",", "茶", "น้ำ", Code("placeholder", "printf", "%s")]
    for _ in range(300):
        old, new = (joined(chance.choices(parts, k=chance.randrange(9))) for _ in range(2))
        pairs = word_diff(old, new)
        assert joined(chain(*(before for before, _ in pairs))) == old
        assert joined(chain(*(after for _, after in pairs))) == new
