"""A repository in the tab. A folder in the origin's own file system stands in for the picker's."""

import base64
import io
import shutil
import zipfile
from pathlib import Path

from playwright.sync_api import expect

from e2e.app.tab import Tab
from e2e.harness.chromium import wait_until_ready
from testkit.repository.checkout import Checkout
from testkit.repository.weeks import FILES, GUIDE, MODEL, WEB, Weeks, de

PICKER = """window.showDirectoryPicker = async () =>
    (await navigator.storage.getDirectory()).getDirectoryHandle(window.picked)"""
PUT = """async ([name, files]) => {
    const create = true;
    const root = await (await navigator.storage.getDirectory()).getDirectoryHandle(name, {create});
    for (const old of await Array.fromAsync(root.keys())) {
        await root.removeEntry(old, {recursive: true});
    }
    for (const [path, data] of Object.entries(files)) {
        const names = path.split("/");
        let at = root;
        for (const step of names.slice(0, -1)) at = await at.getDirectoryHandle(step, {create});
        const stream = await (await at.getFileHandle(names.at(-1), {create})).createWritable();
        await stream.write(Uint8Array.from(atob(data), c => c.charCodeAt(0)));
        await stream.close();
    }
    window.picked = name;
}"""
GET = """async name => {
    const files = {};
    async function walk(folder, prefix) {
        for await (const entry of folder.values()) {
            if (entry.kind === "directory") await walk(entry, `${prefix}${entry.name}/`);
            else files[prefix + entry.name] = await (await entry.getFile()).text();
        }
    }
    await walk(await (await navigator.storage.getDirectory()).getDirectoryHandle(name), "");
    return files;
}"""


def working_files(checkout):
    paths = (p.relative_to(checkout.root) for p in checkout.root.rglob("*") if p.is_file())
    return {p.as_posix(): (checkout.root / p).read_bytes() for p in paths if p.parts[0] != ".git"}


class InTheTab:
    """Copies the checkout into the browser before each step, and back after it."""

    def __init__(self, tab, server):
        self.tab = tab
        self.server = server
        self.current = None
        tab.page.context.add_init_script(PICKER)
        tab.page.evaluate(f"() => {{ {PICKER} }}")

    def put(self, checkout):
        files = {p: base64.b64encode(data).decode() for p, data in working_files(checkout).items()}
        self.tab.page.evaluate(PUT, [checkout.root.name, files])

    def get(self, checkout):
        checkout.write(self.tab.page.evaluate(GET, checkout.root.name))

    def press(self, name):
        self.tab.button(name).click()
        expect(self.tab.page.locator("[aria-busy=true], html[data-reading]")).to_have_count(0)

    def open(self, checkout):
        self.current = checkout
        self.tab.page.locator(".brand").click()
        self.press("Open a repository")
        self.tab.button("Choose the folder").click()

    def write(self, checkout, prune=False):
        tab = self.tab
        self.press("Write changes…")
        if prune:
            tab.dialog.get_by_label("Also remove").check()
            expect(tab.dialog).to_contain_text("with pruning")
        is_idle = "Nothing has changed." in tab.dialog.inner_text()
        tab.submit("Close" if is_idle else "Write")
        self.get(checkout)

    def set_up(self, checkout):
        tab = self.tab
        self.put(checkout)
        self.open(checkout)
        expect(tab.field("Source 4")).to_have_value("web/locales/en/*.json")
        expect(tab.field("Source 5")).to_have_value("")
        expect(tab.field("Translate into")).to_have_value("de")
        tab.assert_accessible()
        tab.field("Translate into").fill("de, Polish")
        tab.submit("Read them")
        expect(tab.notices).to_contain_text("Read 4 source files.")
        tab.use(self.server, model=MODEL, key="sk-test-0123456789abcdef")
        self.write(checkout)

    def update(self, checkout, prune=False):
        self.put(checkout)
        if checkout is self.current:
            self.press("Read again")
        else:
            self.open(checkout)
            self.press("Make a second project")  # So that only the lock knows the texts.
        expect(self.tab.page.locator(".project-name")).to_have_text(checkout.root.name)
        expect(self.tab.notices).to_contain_text("Read 4 source files.")
        self.tab.translate()
        self.write(checkout, prune)


def test_four_weeks(tab, server, tmp_path, chromium):
    user = InTheTab(tab, server)
    weeks = Weeks(tmp_path, server, user)
    weeks.play()

    # The folder is remembered, and a file that changes under the diff is not overwritten.
    repo, german = weeks.repo, WEB.format("de")
    tab.page.reload()
    wait_until_ready(tab.page)
    tab.view("de")
    tab.page.get_by_role("searchbox").fill("Add a day")
    tab.edit("Add a day", "Tag hinzufügen")
    user.press("Write changes…")
    expect(tab.dialog.locator("ins").first).to_contain_text('"day": "Tag hinzufügen"')
    expect(tab.dialog.locator("del").first).to_contain_text(de("Add a day"))
    tab.assert_accessible()
    repo.edit(german, de("Split the cost"), "Kosten teilen")
    user.put(repo)
    user.press("Write")
    expect(tab.dialog.get_by_role("alert")).to_contain_text(f"{german}: it has changed since")
    user.get(repo)
    assert repo.diff().keys() == {german} and "Tag hinzufügen" not in repo.read(german)
    user.press("Compare again")
    tab.submit("Write")
    user.get(repo)
    assert "Tag hinzufügen" in repo.read(german) and "Kosten teilen" in repo.read(german)
    assert chromium.errors == []


def test_without_the_picker_an_upload_gives_a_zip(site, chromium, server, tmp_path):
    chromium.open("about:blank", ready=False)
    chromium.context.add_init_script("delete window.showDirectoryPicker")
    tab = Tab(chromium.open(site.url))
    repo = Checkout.create(tmp_path / "trips", FILES)

    def translate_and_unpack():
        tab.translate()
        tab.button("Write changes…").click()
        tab.field("Upload the folder").set_input_files(repo.root)
        with tab.page.expect_download() as pending:
            tab.submit("Download zip")
        with zipfile.ZipFile(io.BytesIO(Path(pending.value.path()).read_bytes())) as archive:
            archive.extractall(repo.root)
            return set(archive.namelist())

    tab.button("Open a repository").click()
    expect(tab.field("Upload the folder")).to_be_attached()
    expect(tab.button("Choose the folder")).to_be_hidden()
    tab.assert_accessible()
    tab.field("Upload the folder").set_input_files(repo.root)
    tab.field("Use row 1").uncheck()
    tab.field("Use row 3").uncheck()
    tab.submit("Read them")
    tab.use(server, model=MODEL, key="sk-test-0123456789abcdef")
    changed = {WEB.format("de"), "tabloc.lock"}
    assert translate_and_unpack() == {*changed, GUIDE.format("de"), "tabloc.toml", ".gitattributes"}

    repo.commit()
    repo.edit(WEB.format("en"), "Save changes", "Save everything")
    server.reset()
    tab.button("Read again").click()
    tab.field("Upload a zip").set_input_files(
        shutil.make_archive(tmp_path / "trips", "zip", tmp_path, "trips")
    )
    expect(tab.notices).to_contain_text("Source texts: 1 changed.")
    assert translate_and_unpack() == changed
    assert server.texts == ["Save everything"]
    assert repo.diff()[WEB.format("de")][1:] == [f'+    "save": "{de("Save everything")}",']

    # A zip is never made from an upload that an earlier zip has outdated.
    repo.edit(WEB.format("de"), de("Save everything"), "Alles sichern")
    tab.button("Write changes…").click()
    expect(tab.dialog).to_contain_text("as they are now")
    tab.field("Upload the folder").set_input_files(repo.root)
    with tab.page.expect_download() as pending:
        tab.submit("Download zip")
    assert zipfile.ZipFile(pending.value.path()).namelist() == ["tabloc.lock"]
    assert chromium.errors == []
