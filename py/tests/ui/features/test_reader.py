"""The Reader, by the requests that reach a real local server."""

import asyncio
import json
from dataclasses import replace

import lxml.html
import pytest

from tabloc.errors import StorageFullError, TablocError
from tabloc.project.configuring import configure
from tabloc.store.calls import totals
from tabloc.ui.features.models.downloads import ModelDownloads
from tabloc.ui.features.reader.state import reader_state
from testkit.providers import translated
from tests.support import QUICK, until
from tests.ui.features.test_models import GERMAN, Device, Hub

ASK, ANSWER = "When does the train arrive?", "It arrives at noon."
STEPS = ["First I read the question.", "Then I check the timetable.", "Let me check that again."]
THOUGHT = "\n\n".join([*STEPS, STEPS[2], "```\nprint('the time')\n```"])
MANY = [f"This is step number {n} of my plan." for n in range(30)]
KEY = "sk-secret-0123456789"


def chat(thought=THOUGHT, *more):
    first = {"role": "user", "content": ASK}
    return [first, {"role": "assistant", "reasoning_content": thought, "content": ANSWER}, *more]


def german(texts, model="m", locale="de"):
    return [translated(text, locale, model) for text in texts]


@pytest.fixture
async def tab(browser, transport):
    tab = await browser.open(transport=transport)
    tab.app.host = replace(tab.app.host, language="de-DE")
    return tab


async def paste(tab, messages):
    await tab.do("reader_opening.paste", text=json.dumps(messages))
    tab.app.workspace.project.retry_policy = QUICK


async def use(tab, server, model="m", **more):
    url = server.base_url()
    await tab.do("provider.save", provider="openai", model=model, base_url=url, key=KEY, **more)


async def begin(tab, server, messages=None, **settings):
    await paste(tab, messages or chat())
    await use(tab, server, remember=True)
    await configure(tab.app.workspace.project, approved_hosts=(host(server),), **settings)


def host(server):
    return server.origin.removeprefix("http://")


async def settle(tab):
    jobs = reader_state(tab.app).translations.jobs
    await until(lambda: not any(job.is_working for job in jobs.values()))
    await tab.finish()


async def ask(tab, action="unfold", key="1-0"):
    await tab.do(f"reader.{action}", key=key)
    await settle(tab)


def shown(tab, part="fold-1-0", kind="translation"):
    element = lxml.html.fromstring(tab.regions["reader.screen"]).get_element_by_id(part)
    cells = element.xpath(f"./div[@class='prose']//div[@class='{kind}'][not(pre)]")
    return [cell.text_content() for cell in cells]


async def held(server, count):
    await asyncio.to_thread(server.wait_for, held=count)


async def test_nothing_is_sent_before_it_is_asked_for_and_its_host_named(tab, server):
    await paste(tab, chat())
    await use(tab, server)
    settings = tab.app.workspace.settings
    assert (settings.name, settings.source_locale, settings.locales) == (ASK, "en", ("de",))
    assert tab.pushed["route"].endswith("/reader")
    assert STEPS[0] not in tab.text("reader.screen")

    await ask(tab)
    assert f"3 paragraphs will go to <strong>{host(server)}" in tab.pushed["dialog"]
    assert (server.calls, shown(tab, kind="original")) == ([], [*STEPS, STEPS[2]])

    server.hold()
    await tab.do("reader_sending.approve", host=host(server))
    await held(server, 3)
    server.release()
    await settle(tab)
    assert sorted(call.texts for call in server.calls) == [[text] for text in sorted(STEPS)]
    assert shown(tab) == german([*STEPS, STEPS[2]])
    assert shown(tab, "message-1") == []

    await ask(tab, "translate", "1")
    assert (server.texts[3:], shown(tab, "message-1")) == ([ANSWER], german([ANSWER]))


async def test_the_original_is_one_click_away_or_side_by_side(tab, server):
    await begin(tab, server)
    await tab.do("reader.set_mode", mode="Original")
    await ask(tab)
    assert server.calls == []
    await ask(tab, "translate")
    assert shown(tab, kind="original") == []
    await tab.do("reader.flip", key="1-0")
    assert (shown(tab), shown(tab, kind="original")[:3]) == ([], STEPS)
    await tab.do("reader.set_mode", mode="Side by side")
    assert (shown(tab)[:3], shown(tab, kind="original")[:3]) == (german(STEPS), STEPS)


async def test_saved_text_needs_no_request_key_or_network(tab, server, browser):
    await begin(tab, server)
    await ask(tab)
    await ask(tab, "fold")
    await tab.do("provider.forget_key")
    await ask(tab)
    assert shown(tab)[:3] == german(STEPS)

    address = tab.app.route.hash
    await tab.app.workspace.project.close()
    offline = await browser.open()
    await offline.do("frame.navigate", hash=address, stored=tab.pushed["tab-storage"])
    assert (shown(offline)[:3], len(server.calls)) == (german(STEPS), 3)
    await ask(offline, "translate", "1")
    assert "You are offline" in offline.text("reader.screen")


async def test_a_missing_key_is_named_and_sends_nothing(tab, server):
    await begin(tab, server)
    url = server.base_url("anthropic")
    await tab.do("provider.save", provider="anthropic", model="m", base_url=url)
    await ask(tab)
    assert ("needs an API key" in tab.text("reader.screen"), server.calls) == (True, [])


async def test_identical_paragraphs_share_a_request_that_outlives_one_fold(tab, server):
    await begin(tab, server, chat(ANSWER))
    server.hold()
    await tab.do("reader.unfold", key="1-0")
    await held(server, 1)
    await tab.do("reader.translate", key="1")
    await until(lambda: reader_state(tab.app).translations.jobs["1"].waiting)
    await tab.do("reader.fold", key="1-0")
    server.release()
    await settle(tab)
    assert (server.texts, shown(tab, "message-1")) == ([ANSWER], german([ANSWER]))


async def test_another_provider_or_language_has_its_own_results(tab, server):
    await begin(tab, server)
    await ask(tab)
    await use(tab, server, "other")
    assert (shown(tab), len(server.calls)) == ([], 3)
    await ask(tab, "translate")
    assert shown(tab)[:3] == german(STEPS, "other")
    await use(tab, server)
    for change, back in (
        ({"locale": "fr"}, {"locale": "de"}),
        ({"source_locale": "nl"}, {"source_locale": "en"}),
    ):
        await tab.do("reader.set_language", **change)
        assert shown(tab) == []
        await tab.do("reader.set_language", **back)
        assert shown(tab)[:3] == german(STEPS)
    assert len(server.calls) == 6


@pytest.mark.parametrize(
    ("action", "args"),
    [
        ("reader.fold", {"key": "1-0"}),
        ("reader.stop", {"key": "1-0"}),
        ("reader.set_language", {"locale": "fr"}),
        ("frame.navigate", {"hash": "#/"}),
    ],
)
async def test_what_is_queued_is_dropped_and_late_replies_are_kept(tab, server, action, args):
    await begin(tab, server, chat("\n\n".join(MANY)))
    workspace, address = tab.app.workspace, tab.app.route.hash
    server.hold()
    await tab.do("reader.unfold", key="1-0")
    await held(server, 6)
    await tab.do(action, **args)
    server.release()
    await workspace.idle()
    await tab.do("frame.navigate", hash=address)
    assert sorted(server.texts) == MANY[:6]
    assert shown(tab) == (german(MANY[:6]) if action in ("reader.stop", "frame.navigate") else [])

    await tab.do("reader.set_language", locale="de")
    await ask(tab)
    assert (sorted(server.texts), shown(tab)) == (sorted(MANY), german(MANY))
    assert len(server.calls) == 6 + 12 + 1


async def test_a_failure_keeps_the_original_and_retry_sends_only_that(tab, server):
    await begin(tab, server)
    server.translate = lambda text, *rest: "" if text == STEPS[1] else translated(text, *rest)
    await ask(tab)
    assert shown(tab, kind="original") == [STEPS[1]]
    assert "Could not translate 1 paragraph." in tab.text("reader.screen")
    assert "Retry" in tab.text("reader.screen")
    server.translate = translated
    server.reset()
    await ask(tab, "translate")
    assert (server.texts, shown(tab)[:3]) == ([STEPS[1]], german(STEPS))
    assert "Retry" not in tab.text("reader.screen")


async def test_a_result_that_cannot_be_saved_is_not_shown(tab, server, browser):
    await begin(tab, server, chat(STEPS[0]))
    disk = browser.disks[tab.app.route.project]
    server.hold()
    await tab.do("reader.unfold", key="1-0")
    await held(server, 1)
    disk.failure = StorageFullError("No room.")
    server.release()
    await settle(tab)
    assert shown(tab) == []
    disk.failure = None
    await tab.do("frame.refresh")
    assert (shown(tab), len(server.calls)) == (german(STEPS[:1]), 1)
    assert "Retry" not in tab.text("reader.screen")


async def test_a_second_tab_takes_the_writer_only_at_a_miss(tab, server, browser, transport):
    await begin(tab, server)
    await ask(tab)
    other = await browser.open(tab.app.route.hash, transport)
    first, second = (one.app.workspace.project.database for one in (tab, other))
    await ask(other)
    assert (shown(other)[:3], first.active, second.active) == (german(STEPS), True, False)

    server.hold()
    await tab.do("reader.translate", key="0")
    await held(server, 1)
    await ask(other, "translate", "1")
    assert "Another tab is running a job" in other.text("reader.screen")
    server.release()
    await settle(tab)

    await ask(other, "translate", "1")
    assert (server.texts[3:], first.active, second.active) == ([ASK, ANSWER], False, True)
    await tab.do("frame.refresh")
    assert shown(tab, "message-1") == german([ANSWER])


async def test_a_longer_transcript_is_the_same_conversation(tab, server, browser):
    await begin(tab, server)
    await ask(tab)
    address = tab.app.route.hash
    await tab.do("frame.navigate", hash="#/")
    assert "English → German" in tab.text("home.screen")

    again = {
        "role": "assistant",
        "reasoning": f"{STEPS[0]}\n\nNow something new.",
        "content": "Yes.",
    }
    await paste(tab, chat(None, {"role": "user", "content": "Sure?"}, again))
    assert (tab.app.route.hash, len(browser.listed)) == (address, 1)
    assert shown(tab)[:3] == german(STEPS)
    await ask(tab, key="3-0")
    assert server.texts[3:] == ["Now something new."]

    await paste(tab, chat())
    assert (len(browser.listed), "Sure?" in tab.text("reader.screen")) == (1, True)
    await paste(tab, chat("Quite another thought."))
    settings = tab.app.workspace.settings
    assert (len(browser.listed), settings.provider.model, settings.approved_hosts) == (2, "m", ())


async def test_the_bilingual_export_sends_nothing(tab, server):
    await begin(tab, server, chat(f"{STEPS[0]}\n\n```\ncut off"))
    await ask(tab)
    await tab.do("reader.export")
    assert tab.pushed["download"].decode() == (
        f"# {ASK}\n\n## User\n\n{ASK}\n\n## Assistant\n\n"
        "<details>\n<summary>Reasoning</summary>\n\n"
        f"{STEPS[0]}\n\n> {german(STEPS)[0]}\n\n```\ncut off\n```\n\n</details>\n\n{ANSWER}\n"
    )
    assert ("2 paragraphs in the original" in tab.pushed["toast"]["text"], len(server.calls)) == (
        True,
        1,
    )


async def test_a_conversation_travels_as_a_project(tab, server, browser):
    await begin(tab, server)
    await ask(tab)
    await tab.do("frame.navigate", hash=tab.app.route._replace(screen="journal").hash)
    assert "Journal" in tab.text("journal.screen")
    await tab.do("backup.export")
    await tab.do("home.delete", project=tab.app.route.project)
    await tab.add({"chat.tabloc": tab.pushed["download"]})
    await ask(tab)
    assert (shown(tab)[:3], len(server.calls)) == (german(STEPS), 3)
    await paste(tab, chat())
    assert len(browser.listed) == 1


async def test_dropped_files_go_to_the_reader_only_if_they_are_chats(tab, browser):
    await tab.add({"en.json": {"menu": {"role": "user"}}})
    await tab.do("frame.navigate", hash=tab.app.route._replace(screen="reader").hash)
    assert tab.app.route.screen == "texts"
    await tab.do("frame.navigate", hash="#/")
    await tab.add({"chat.json": {"messages": chat()}})
    assert tab.app.route.screen == "reader"
    with pytest.raises(TablocError, match=r"de\.json, line 1"):
        await tab.add({"de.json": {"open": "Auf"}})
    assert (len(browser.listed), tab.app.workspace.files) == (2, [])


async def test_a_confidential_conversation_sends_nothing_out(tab):
    await tab.do("home.set_local", local_only=True)
    await paste(tab, chat())
    await tab.do("provider.save", provider="openai", model="m", key=KEY)
    tab.app.host = replace(tab.app.host, transport=(hub := Hub()))
    await ask(tab)
    assert ("Nothing leaves this device" in tab.text("reader.screen"), hub.urls) == (True, [])


async def test_the_budget_covers_the_whole_conversation(tab, server):
    messages = [{"role": "user", "content": text} for text in MANY]
    await begin(tab, server, messages)
    await tab.do("reader_sending.save_settings", budget="5", input="1000", output="0")
    for number in range(15):
        await ask(tab, "translate", str(number))
    assert 0 < len(server.calls) < 15
    assert totals(tab.app.workspace.project.database).cost <= 5
    assert "this conversation's budget" in tab.text("reader.screen")
    await tab.do("reader_sending.save_settings", budget="", input="1000", output="0")
    await ask(tab, "translate", "14")
    assert shown(tab, "message-14") == german(MANY[14:15])


async def test_a_missing_model_is_offered_and_then_reading_goes_on(tab):
    device = Device()
    tab.app.host = replace(tab.app.host, device=device, transport=Hub())
    await paste(tab, chat())
    await ask(tab)
    assert ("On-device models" in tab.pushed["dialog"], device.asked) == (True, [])
    await tab.do("models.download", keys=[GERMAN])
    await until(lambda: not tab.app.state(ModelDownloads).downloads)
    await tab.do("models.start")
    await settle(tab)
    assert shown(tab)[:3] == [f"de {step}" for step in STEPS]


async def test_a_long_conversation_comes_in_pages_and_a_long_section_in_steps(tab):
    thought = "\n\n".join(f"Step {n} follows." for n in range(150))
    await paste(tab, chat(thought, *({"role": "user", "content": f"Note {n}"} for n in range(98))))
    assert tab.regions["reader.screen"].count("<article") == 40
    await ask(tab)
    assert len(shown(tab, kind="original")) == 100
    await tab.do("reader.show_more", key="1-0")
    assert len(shown(tab, kind="original")) == 150
    await tab.do("reader.turn", page=2)
    assert "Messages 81–100 of 100" in tab.text("reader.screen")


async def test_a_long_section_is_quoted_and_translated_whole(tab, server):
    steps = [f"Step {n} follows from the last." for n in range(120)]
    await paste(tab, chat("\n\n".join(steps + steps)))
    await use(tab, server)
    await ask(tab)
    assert "120 paragraphs will go" in tab.pushed["dialog"]
    await tab.do("reader_sending.approve", host=host(server))
    await settle(tab)
    assert sorted(server.texts) == sorted(steps)
    assert len(server.calls) < 20
