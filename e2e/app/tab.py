"""The app as a user handles it. Tests of every screen share this."""

import io
import re
import zipfile
from pathlib import Path

from playwright.sync_api import expect

from tooling.node import MODULES

_AXE = """async () => (await axe.run()).violations
    .filter(found => ["serious", "critical"].includes(found.impact))
    .map(found => `${found.id}: ${found.nodes.slice(0, 3).map(node => node.html).join(" | ")}`)"""
_OVERFLOWING = """() => [...document.querySelectorAll("html, .top, .toolbar, dialog[open]")]
    .filter(element => element.scrollWidth > element.clientWidth + 1)
    .map(element => element.className || element.tagName)"""


class Tab:
    def __init__(self, page):
        self.page = page
        self.dialog = page.get_by_role("dialog")
        self.notices = page.locator(".notices")
        self.toasts = page.locator("#toasts")
        self.saved = page.locator("tl-saved")
        self.rows = page.locator("tl-grid .row")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def field(self, label):
        return self.page.get_by_label(label, exact=True)

    def wait_until_saved(self):
        expect(self.saved).to_have_text("Saved")

    def submit(self, name="Save"):
        self.dialog.get_by_role("button", name=name, exact=True).click()
        expect(self.dialog).to_be_hidden()

    def menu(self, item):
        self.button("Project menu").click()
        self.button(item).click()

    def screen(self, label):
        link = self.page.get_by_role("navigation").get_by_role("link", name=label, exact=True)
        link.click()
        expect(link).to_have_attribute("aria-current", "page")

    def add(self, files):
        """`files` maps each name to its text or bytes."""
        self.field("Add files").set_input_files(
            [
                {
                    "name": name,
                    "mimeType": "application/octet-stream",
                    "buffer": data.encode() if isinstance(data, str) else data,
                }
                for name, data in files.items()
            ]
        )
        expect(self.page.locator("html[data-reading]")).to_have_count(0, timeout=90_000)

    def add_languages(self, typed):
        self.field("Target languages").fill(typed)
        self.field("Target languages").press("Enter")
        self.wait_until_saved()

    def view(self, locale):
        self.page.locator(f"#language-{locale} .side-item").click()
        expect(self.rows.first.locator("tl-editor")).to_have_attribute("locale", locale)

    def use(self, server, provider="openai", model="model-a", key=""):
        """Choose a provider that this browser has not used, at a `ProviderServer`."""
        self.field("Provider").select_option(provider)
        self.field("Base URL").fill(server.base_url(provider))
        self.field("API key").fill(key)
        if model:
            self.field("Model").fill(model)
        self.submit()

    def start(self):
        """Press Translate, and agree to the plan if it asks."""
        self.button("Translate").click()
        expect(self.page.locator(".toolbar [aria-busy]")).to_have_count(0)
        if self.dialog.is_visible():
            self.submit("Start")

    def translate(self, ending="Finished."):
        self.start()
        expect(self.notices).to_contain_text(ending, timeout=60_000)
        self.wait_until_saved()

    def row(self, source):
        """The row whose source or key holds this text."""
        # A pattern, because Playwright would trim the spaces of a string.
        text = re.compile(re.escape(source))
        return self.rows.filter(has=self.page.locator(".cell-source, .key", has_text=text))

    def target(self, source):
        return self.row(source).get_by_role("textbox")

    def state(self, source):
        return self.row(source).locator(".cell-state .badge")

    def edit(self, source, text):
        self.target(source).fill(text)
        self.target(source).blur()
        self.wait_until_saved()

    def download(self, ask=None):
        """The bytes of each file by its path, whether one came or a zip."""
        with self.page.expect_download() as pending:
            (ask or self.button("Download").click)()
        name, data = pending.value.suggested_filename, Path(pending.value.path()).read_bytes()
        if not name.endswith(".zip"):
            return {name: data}
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return {path: archive.read(path) for path in archive.namelist()}

    def assert_accessible(self):
        """No serious axe-core violation, light and wide or dark and 400 px wide."""
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate((MODULES / "axe-core" / "axe.min.js").read_text(encoding="utf-8"))
        for scheme, width in (("dark", 400), ("light", 1280)):
            self.page.emulate_media(color_scheme=scheme)
            self.page.set_viewport_size({"width": width, "height": 800})
            violations = self.page.evaluate(_AXE)
            assert violations == [], f"{scheme}: {violations}"
            overflowing = self.page.evaluate(_OVERFLOWING)
            assert overflowing == [], f"too wide for {width} px: {overflowing}"
