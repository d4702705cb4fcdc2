"""Markup in every field stays text, on every screen, in every panel and in every dialog.

The Content-Security-Policy is switched off here, so that it cannot hide a lapse in escaping.
"""

import json
import re
from pathlib import Path

from playwright.sync_api import expect

from e2e.app import marked
from e2e.app.inventory import DIALOGS, REGIONS
from e2e.app.marked import MARKUP, NAME
from e2e.app.tab import Tab
from tabloc.hosts.server.app import create_app
from tabloc.ui.core import registry
from testkit.providers import FAILURES
from testkit.providers.wire import Answer

# The dialogs that a helper shows, by the action that reaches each or else by title.
HELPERS = {
    "Provider not available": "provider._show_missing",
    "provider.show": "provider._show_settings",
    "plan.show": "plan.propose",
    "models.show": "models._open",
    "folder.correct": "folder._show_layout",
    "reader.translate": "reader_sending._send",
    "folder.again": "folder.ask_for_folder",
}
OFFERED = """() => [...document.querySelectorAll("button[data-action]")]
    .map(({dataset}) => [dataset.action, dataset.args ?? "{}"])"""
# These hold one of a few words. Anything else leaves little to look at, so each is marked alone.
CLOSED = (
    r"blocks\.details",
    r"blocks\.skip",
    r"files\.role",
    r"history\.(maker|status)",
    r"outcomes\.ended",
    r"settings\.name",
    r"settings\.value",  # A counter.
    r"settings\.value\.conversation",
    r"settings\.value\.\d+\.1\.\d+\.0",  # The kind of a section of a message.
    r"targets\.maker",
    r"targets\.review",
    r"targets\.status",
    r"terms\.rule",
    r"texts\.text\.\d+\..*",  # The structure of a plural.
)
# With markup in these, what they name is no longer found, which would hide other fields.
LINKS = (
    r"labels\.label(\.[12])?",
    r".*\.(locales?|\w+_locales?|format|provider|flow|shape|base_url|block_ids)(\.\d+)?",
)


def among(*patterns):
    return re.compile("|".join(patterns)).fullmatch


class Tour(Tab):
    def __init__(self, page):
        super().__init__(page)
        self.dialogs = set()

    def press(self, action, args="{}"):
        self.page.evaluate("([action, args]) => press(action, args)", [action, args])
        for title in self.page.locator("#dialog[open] #dialog-title").all_inner_texts():
            self.dialogs.add(HELPERS.get(title) or HELPERS.get(action, action))

    def close(self):
        self.page.evaluate("dialog.close()")
        expect(self.page.locator("#dialog *")).to_have_count(0)

    def open_dialogs(self, opened):
        """Each that the page now offers, and that is not among those `opened`."""
        for action, args in self.page.evaluate(OFFERED):
            if (action in DIALOGS or action in HELPERS) and action not in opened:
                opened.add(action)
                self.press(action, args)
                self.close()

    def pass_by(self, dialog):
        """One that an upload has opened."""
        expect(self.dialog).to_contain_text(NAME[3:])
        self.dialogs.add(dialog)
        self.close()

    def go(self, screen):
        here = self.page.url.partition("#")[2].rpartition("/")[0]
        self.press("frame.navigate", json.dumps({"hash": f"{here}/{screen}"}))

    def everywhere(self, screens):
        opened = set()
        for screen in screens:
            self.go(screen)
            self.open_dialogs(opened)
            if screen == "texts":
                self._through_the_rows(opened)
            elif screen == "journal":
                self.press("journal.choose", '{"view": "requests"}')
            elif screen == "dashboard":
                self.press("prices.show")
                self.close()
            elif screen == "memory":
                self.press("memory.search", '{"phrase": "Good"}')
            elif screen == "reader":
                unfold_all(self)

    def _through_the_rows(self, opened):
        expect(self.rows.first).to_be_visible()
        for row in self.rows.all():
            row.locator(".cell-key").click()
            self.press("frame.refresh")
            if self.button("Show preview").count():
                self.press("preview.toggle")
            self.open_dialogs(opened)
        for editor in self.page.locator("tl-editor[prose]").all():
            if " " in editor.evaluate("e => JSON.parse(e.getAttribute('forms'))[0].source[0]"):
                caret = editor.evaluate("e => ({...e.address, sentence: 0, before: []})")
                self.press("cutting.show", json.dumps(caret))
                self.close()

    def upload(self, label, name, data):
        buffer = data.encode() if isinstance(data, str) else data
        self.field(label).set_input_files(
            {"name": name, "mimeType": "text/plain", "buffer": buffer}
        )

    def export(self):
        (data,) = self.download(lambda: self.press("backup.export")).values()
        return data

    def restore(self, data):
        self.home()
        self.add({f"{NAME}.tabloc": data})

    def home(self):
        self.press("frame.navigate", '{"hash": "#/"}')

    def assert_clean(self):
        assert self.page.evaluate("look(), [...seen.injected]") == []
        assert not self.page.evaluate("'marked' in window")
        assert self.page.evaluate("[...seen.failed]") == [], "a region that fails shows no field"


def install_plugins(tab, folder):
    tab.press("plugins.show")
    for wheel in marked.plugins(folder):
        tab.field("Package index").fill(tab.page.url)
        tab.field("Wheel file").set_input_files(wheel)
        tab.button("Install").click()
        expect(tab.dialog).to_contain_text(wheel.name.split("-")[0], timeout=60_000)
    expect(tab.dialog).to_contain_text(f"checker 1.0{MARKUP}")
    expect(tab.dialog).to_contain_text('"<img data-marked>" must be')
    tab.close()


def add_files(tab):
    tab.add(marked.FILES)
    expect(tab.notices).to_contain_text(f"broken {NAME}")
    for screen, label, text in (
        ("terms", "Import terms", marked.TERMS),
        ("memory", "Import TMX", marked.MEMORY),
    ):
        tab.go(screen)
        tab.upload(label, f"{NAME}.{label[-3:].lower()}", text)
        expect(tab.page.locator(".screen")).to_contain_text(NAME[3:])
    tab.upload("Import TMX", f"{NAME}.tmx", marked.MEMORY.replace("Guten Abend", "Nabend"))
    tab.pass_by("memory.import_file")
    tab.go("texts")
    tab.add({f"{NAME}.tmx": marked.MEMORY})
    expect(tab.page.get_by_text("is a translation memory")).to_be_visible()
    tab.press("references.dismiss", json.dumps({"path": f"{NAME}.tmx"}))


def translate(tab, server):
    server.models = [MARKUP]
    server.translate = lambda text, *_: MARKUP if "Plain" in text else f"Nun {text}"
    tab.use(server, model=MARKUP, key="sk-marked-0123456789")
    tab.button("Model and key").click()
    tab.button("Fetch list").click()
    expect(tab.dialog.locator("#models option")).to_have_attribute("value", MARKUP)
    server.fail("bad-request", None)
    tab.button("Test connection").click()
    expect(tab.dialog).to_contain_text(NAME[3:])
    server.behave()
    tab.field("Instructions").fill(MARKUP)
    tab.submit()
    tab.translate()
    tab.download()


def review(tab, server):
    error = dict.fromkeys(("category", "span", "reason", "severity", "fix"), MARKUP)
    server.review = lambda item: [error, error | {"span": item["translation"]}]
    tab.press("review.show")
    tab.dialog.get_by_role("combobox", name="Reviewer").select_option("openai")
    expect(tab.field("Model")).to_have_value(MARKUP)
    server.hold()
    tab.submit("Start")
    expect(tab.notices).to_contain_text("Reviewing")
    server.release()
    expect(tab.notices).to_contain_text("Reviewed")
    tab.row("Same words").first.locator(".cell-key").click()
    tab.button("Ask for alternatives").click()
    tab.field("Wish").fill(MARKUP)
    tab.submit("Ask")
    expect(tab.page.locator("[data-region='alternatives.panel']")).to_contain_text(MARKUP)


def edit_and_hand_off(tab):
    tab.edit(f"f {NAME[:3]}", f"Wieder {MARKUP}")
    expect(tab.page.locator("[data-region='editing.offer'] *").first).to_be_attached()
    comment = {"locale": "de", "row": 1, "text": MARKUP, "author": MARKUP}
    tab.press("comments.add", json.dumps(comment))
    (sent,) = tab.download(lambda: tab.press("handoff.send", '{"locale": "de"}')).values()
    target = b"<target>&lt;img data-marked&gt; %s</target>"
    tab.add({f"back {NAME}.xlf": re.sub(rb"<target[^>]*/>|<target.*?</target>", target, sent)})
    tab.add({f"{NAME}.en.json": marked.strings("Good evening")})
    tab.press("provider.show")
    tab.close()


def run_remotely(tab, cluster, server):
    cluster.router.tamper = lambda path, body: json.dumps(
        json.loads(body) | {"problem": MARKUP} if path == "/job/progress" else json.loads(body)
    ).encode()
    tab.button("Model and key").click()
    tab.field("Base URL").fill(cluster.provider_url(server))
    tab.field("API key").fill("sk-marked-0123456789")
    tab.dialog.get_by_label("Send the key unencrypted").check()
    tab.submit()
    tab.press("cluster.show")
    tab.submit("Connect")
    tab.press("remote.offer")
    tab.submit("Start")
    job = tab.page.locator(".job")
    expect(job).to_contain_text("Finished", timeout=90_000)
    expect(job).to_contain_text(MARKUP)
    job.get_by_role("button", name="Pull results").click()
    expect(tab.notices).to_contain_text("Pulled")
    name = json.dumps({"job": next(iter(cluster.actors))})
    tab.button("Model and key").click()
    tab.button("Forget the key").click()
    expect(tab.button("Forget the key")).to_be_hidden()
    for action in ("remote.resume", "remote.ask_to_fork"):
        tab.close()
        tab.press(action, name)
    tab.close()
    cluster.control.crash(*cluster.actors, MARKUP)
    expect(job).to_contain_text("Crashed")
    tab.button("Model and key").click()
    tab.field("Base URL").fill(server.base_url())
    tab.submit()


def nearly_displace(tab):
    """Asks to make the German page the translation of a source that has a German one."""
    tab.go("files")
    page = tab.page.locator(".screen tr", has_text=".de.md").last
    tab.press("files.show", page.locator("[data-action='files.show']").get_attribute("data-args"))
    source = tab.dialog.locator("option", has_text=".en.json").get_attribute("value")
    chosen = json.loads(tab.dialog.locator("form").get_attribute("data-args"))
    chosen |= {"role": "translation", "locale": "de", "source": source}
    tab.press("files.correct", json.dumps(chosen))
    tab.close()


def change_a_link(tab):
    tab.go("texts")
    tab.row("Follow").locator(".cell-key").click()
    tab.press("formatting.show_links")
    tab.close()


def align(tab):
    offered = dict(tab.page.evaluate(OFFERED))
    tab.press("aligning.start", offered["aligning.start"])
    tab.open_dialogs(set())


def open_a_repository(tab):
    tab.home()
    tab.press("folder.choose")
    tab.upload("Upload a zip", f"{NAME}.zip", marked.repository())
    expect(tab.dialog.locator("input[name=source0]")).to_have_value(f"{NAME}/en.json")
    tab.dialog.locator("[type=submit]").click()
    expect(tab.dialog).to_be_hidden()
    # A built-in translator, whose dialog asks no hub for models.
    tab.field("Provider").select_option("browser")
    tab.wait_until_saved()
    for action in ("models.show", "folder.correct", "folder_writing.show", "folder.again"):
        tab.press(action)
        tab.close()
    tab.press("folder_encoding.ask", json.dumps({"path": NAME, "readings": {MARKUP: MARKUP}}))
    tab.close()
    tab.add({f"{NAME}.json": marked.strings()})
    tab.pass_by("adding._add")
    tab.home()
    tab.press("folder.choose")
    tab.upload("Upload a zip", f"{NAME}.zip", marked.repository())
    tab.pass_by("folder._open")


def read_a_conversation(tab, server):
    tab.home()
    chat = {"name": MARKUP, "updated_at": MARKUP, "chat_messages": [{"sender": "human"}]}
    tab.upload("Open a conversation", "conversations.json", json.dumps([chat, chat]))
    tab.pass_by("reader_opening.open_exports")
    tab.upload("Open a conversation", f"{NAME}.json", marked.CONVERSATION)
    expect(tab.page.locator(".conversation")).to_contain_text("What is this?")
    tab.press("reader.set_language", '{"locale": "de"}')
    settings = {"provider": "openai", "model": MARKUP, "base_url": server.base_url()}
    tab.press("provider.save", json.dumps(settings))
    tab.press("reader.translate", '{"key": "1"}')
    tab.submit("Send")
    expect(tab.page.locator(".conversation")).to_contain_text("Nun I think")


def unfold_all(tab):
    for action, args in tab.page.evaluate(OFFERED):
        if action == "reader.unfold":
            tab.press(action, args)
            tab.close()


def test_markup_stays_text(new_chromium, cluster, server, site_folder, tmp_path, monkeypatch):
    refusal = Answer(400, {"error": {"message": MARKUP}})
    monkeypatch.setitem(FAILURES["openai"], "bad-request", refusal)
    origin = cluster.serve_proxy(create_app(site_folder, {}))
    chromium = new_chromium(bypass_csp=True, viewport={"width": 1280, "height": 2400})
    tab = Tour(chromium.open(origin))
    tab.page.evaluate(f"() => {{ {Path(__file__).with_name('watch.js').read_text()} }}")
    screens = [*(entry.name for entry in registry.SCREENS), *registry.SCREENS_WITHOUT_TAB]
    reader_screens = [entry.name for entry in registry.READER_SCREENS]

    install_plugins(tab, tmp_path)
    add_files(tab)
    translate(tab, server)
    review(tab, server)
    edit_and_hand_off(tab)
    run_remotely(tab, cluster, server)
    change_a_link(tab)
    nearly_displace(tab)
    tab.everywhere(screens)
    align(tab)
    project = tab.export()
    open_a_repository(tab)
    read_a_conversation(tab, server)
    tab.everywhere(reader_screens)
    conversation = tab.export()
    tab.assert_clean()

    for spared in (among(*CLOSED, *LINKS), among(*CLOSED)):
        for data, its_screens in ((project, screens), (conversation, reader_screens)):
            tab.restore(marked.marked_project(data, lambda field, no=spared: not no(field)))
            expect(tab.page.locator(".project-name")).to_contain_text(MARKUP)
            tab.everywhere(its_screens)
            tab.assert_clean()
    for field in CLOSED:
        tab.restore(
            marked.marked_project(conversation if "value" in field else project, among(field))
        )
    tab.home()
    tab.assert_clean()

    assert DIALOGS - tab.dialogs == set(), "these need a step that opens them"
    assert REGIONS - set(tab.page.evaluate("[...seen.regions]")) == set()
    assert chromium.hosts == {origin.removeprefix("http://"), f"127.0.0.1:{server.port}"}
    assert [url for url in chromium.requests if "marked" in url] == []
    assert chromium.errors == []

    # Unescaped, the markup does all that was looked for.
    tab.page.evaluate("html => document.body.insertAdjacentHTML('beforeend', html)", MARKUP)
    tab.page.wait_for_function("() => window.marked && seen.injected.size")
    assert f"{origin}/marked" in chromium.requests
