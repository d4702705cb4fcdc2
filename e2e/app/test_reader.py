"""The Reader, by the requests that reach the provider."""

import json

import pytest
from playwright.sync_api import expect

from e2e.app.tab import Tab
from e2e.harness.chromium import wait_until_cached, wait_until_ready
from testkit.providers import translated

ASK, ANSWER = "How much is the ticket?", "It costs $5 or $10 in total."
STEPS = ["First I read the question.", "Then I check the price list.", "Let me check that again."]
MIXED = r"So \(a_1 * b_1\) and `x = 1` follow from [the list](https://example.org/list)."
MIXED_AS_SENT = "So <1/> and <2/> follow from <3>the list</3>."
THOUGHT = "\n\n".join([*STEPS, STEPS[2], MIXED, "```\nprint('the price')\n```", "$$\na + b\n$$"])
MANY = [f"This is step number {n} of my plan." for n in range(30)]


class Reader(Tab):
    def paste(self, text):
        self.button("Paste text").click()
        self.field("Text or transcript").fill(text)
        self.submit("Read")

    def open_file(self, name, data):
        file = {"name": name, "mimeType": "text/plain", "buffer": data}
        self.field("Open a conversation").set_input_files(file)

    def message(self, number):
        return self.page.locator(f"#message-{number}")

    def press(self, number, name):
        """A button of the message itself."""
        own = self.message(number).locator("> header, > .notice")
        own.get_by_role("button", name=name, exact=True).click()

    def reasoning(self, number=1):
        return self.message(number).locator(".fold")

    def toggle(self, number=1):
        toggle = self.reasoning(number).locator(".fold-toggle")
        was = toggle.get_attribute("aria-expanded")
        toggle.click()
        expect(toggle).not_to_have_attribute("aria-expanded", was)

    def expect_thought(self, texts, locale="de", model="model-a", number=1):
        wanted = [translated(text, locale, model) for text in texts]
        shown = self.reasoning(number).locator(".translation")
        expect(shown).to_contain_text(wanted) if texts else expect(shown).to_have_count(0)

    def set_model(self, model):
        self.button("Model and key").click()
        self.field("Model").fill(model)
        self.submit()

    def home(self):
        self.page.get_by_role("link", name="Tabloc: all projects").click()


@pytest.fixture
def chromium(new_chromium):
    return new_chromium(locale="de-DE")


@pytest.fixture
def tab(page):
    return Reader(page)


def anthropic_chat(*more):
    blocks = [{"type": "thinking", "thinking": THOUGHT}, {"type": "text", "text": ANSWER}]
    return [{"role": "user", "content": ASK}, {"role": "assistant", "content": blocks}, *more]


def test_reading_pays_once(tab, server, site, chromium):
    tab.assert_accessible()
    tab.open_file("chat.jsonl", b'{"role": "user", "content": "Hi"}\n{"role": ')
    expect(tab.toasts).to_contain_text("chat.jsonl, line 2")
    tab.open_file("chat.json", json.dumps({"messages": anthropic_chat()}).encode("utf-16"))
    expect(tab.field("Your language")).to_have_value("de")
    expect(tab.field("Language of the conversation")).to_have_value("en")
    expect(tab.message(1)).not_to_contain_text(STEPS[0])
    tab.use(server, "anthropic", key="sk-forgotten-with-the-tab")

    # Nothing goes before the host is named. Then paragraphs go side by side, and a repeat once.
    tab.toggle()
    expect(tab.dialog).to_contain_text(f"4 paragraphs will go to 127.0.0.1:{server.port}")
    tab.assert_accessible()
    assert server.calls == []
    server.hold()
    tab.submit("Send")
    server.wait_for(held=4)
    server.release()
    tab.expect_thought([*STEPS, STEPS[2]])
    mixed = tab.reasoning().locator(".translation", has=tab.page.get_by_role("link"))
    expect(mixed.locator(".formula, code")).to_have_text([r"\(a_1 * b_1\)", "x = 1"])
    expect(mixed.get_by_role("link")).to_have_attribute("href", "https://example.org/list")
    expect(tab.reasoning().locator("pre")).to_have_text(["print('the price')", "$$ a + b $$"])
    assert sorted(server.texts) == sorted([*STEPS, MIXED_AS_SENT])
    tab.press(1, "Translate")
    expect(tab.message(1)).to_contain_text(translated(ANSWER, "de", "model-a"))
    assert server.texts[4:] == [ANSWER]

    tab.press(1, "Show original")
    expect(tab.message(1).locator("> .prose")).to_have_text(ANSWER)
    tab.button("Side by side").click()
    expect(tab.reasoning().locator(".paired > .original")).to_contain_text(STEPS)
    tab.expect_thought(STEPS)
    tab.assert_accessible()
    tab.toggle()
    tab.toggle()
    tab.expect_thought(STEPS)
    tab.page.reload()
    wait_until_ready(tab.page)
    tab.expect_thought(STEPS)
    assert len(server.calls) == 5

    # Each model and language has its own results, and going back is free.
    tab.set_model("model-b")
    tab.expect_thought([])
    tab.reasoning().get_by_role("button", name="Translate").click()
    tab.expect_thought(STEPS, model="model-b")
    expect(tab.button("Stop")).to_have_count(0)
    tab.set_model("model-a")
    tab.expect_thought(STEPS)
    tab.field("Your language").select_option("ar")
    tab.expect_thought([])
    tab.press(0, "Translate")
    expect(tab.message(0).locator(".translation")).to_have_attribute("dir", "rtl")
    tab.field("Your language").select_option("de")
    tab.expect_thought(STEPS)
    assert len(server.calls) == 10

    # A longer transcript is the same conversation.
    address, thought = tab.page.url, f"{STEPS[0]}\n\nNow something new."
    more = {"role": "assistant", "reasoning_content": thought, "content": "Yes."}
    tab.home()
    tab.paste(json.dumps(anthropic_chat({"role": "user", "content": "Sure?"}, more)))
    expect(tab.page).to_have_url(address)
    tab.toggle(3)
    tab.expect_thought([STEPS[0], "Now something new."], number=3)
    assert server.texts[10:] == ["Now something new."]

    (markdown,) = tab.download(lambda: tab.menu("Export bilingual Markdown")).values()
    assert f"{STEPS[1]}\n\n> {translated(STEPS[1], 'de', 'model-a')}\n" in markdown.decode()
    tab.screen("Journal")
    expect(tab.page.locator(".journal tbody tr")).to_have_count(11)

    # A restart forgets the key, and the network is gone.
    wait_until_cached(tab.page)
    chromium.close()
    site.stop()
    tab = Reader(chromium.open(site.url))
    chromium.context.set_offline(True)
    tab.page.get_by_role("region", name="Conversations").get_by_role("link", name=ASK).click()
    tab.toggle()
    tab.expect_thought(STEPS)
    tab.press(2, "Translate")
    expect(tab.message(2)).to_contain_text("needs an API key")
    assert len(server.calls) == 11


def test_folding_failing_and_a_second_tab(tab, server, site, chromium):
    hostile = (
        f'<img src="{server.origin}/a.png" onerror="document.title = 1"> <script>x()</script>'
        f" [Press](javascript:alert(1)) ![Chart]({server.origin}/b.png)"
    )
    thought = "\n\n".join(MANY)
    tab.button("Paste text").click()
    tab.assert_accessible()
    tab.dialog.get_by_role("button", name="Cancel").click()
    tab.paste(
        f"## User\n{ASK}\n## Assistant\n<think>{thought}</think>\n{ANSWER}\n## User\n{hostile}"
    )
    expect(tab.message(2)).to_contain_text("<script>x()</script> Press Image: Chart")
    expect(tab.message(2).locator("img, script, a[href^=javascript]")).to_have_count(0)
    assert chromium.hosts == {site.url.split("/")[2]}
    tab.use(server)

    # Folding drops what is queued. The late replies are German, and French is on view.
    server.hold()
    tab.toggle()
    tab.submit("Send")
    server.wait_for(held=6)
    tab.toggle()
    tab.field("Your language").select_option("fr")
    tab.button("Original").click()
    tab.toggle()
    tab.button("Translation").click()
    server.release()
    tab.screen("Journal")
    expect(tab.page.locator(".journal tbody tr", has_text="Done")).to_have_count(6)
    expect(tab.page.locator(".journal tbody tr")).to_have_count(6)
    tab.screen("Conversation")
    expect(tab.reasoning().locator(".original")).to_have_text(MANY)
    assert sorted(server.texts) == MANY[:6]
    tab.field("Your language").select_option("de")
    tab.expect_thought(MANY[:6])
    tab.reasoning().get_by_role("button", name="Translate").click()
    tab.expect_thought(MANY)
    assert sorted(server.texts) == sorted(MANY)

    server.reset()
    server.fail("bad-key")
    tab.press(1, "Translate")
    expect(tab.message(1)).to_contain_text("Could not translate 1 paragraph.")
    expect(tab.message(1).locator("> .prose")).to_have_text(ANSWER)
    tab.assert_accessible()
    tab.press(1, "Retry")
    expect(tab.message(1)).to_contain_text(translated(ANSWER, "de", "model-a"))
    assert server.texts == [ANSWER, ANSWER]

    # The second tab reads without the lock, and takes it at its first miss.
    writer = (
        "async () => (await navigator.locks.query()).held.find(l => /writer/.test(l.name)).clientId"
    )
    first = tab.page.evaluate(writer)
    other = Reader(chromium.open(tab.page.url))
    other.toggle()
    other.expect_thought(MANY)
    assert (other.page.evaluate(writer), len(server.calls)) == (first, 2)
    other.press(0, "Translate")
    for one in (other, tab):
        expect(one.message(0)).to_contain_text(translated(ASK, "de", "model-a"))
    assert other.page.evaluate(writer) != first
    assert server.texts[2:] == [ASK]

    tab.menu("Conversation settings…")
    tab.assert_accessible()
