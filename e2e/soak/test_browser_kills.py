"""SIGKILL Chromium while the app works, open it again, and carry on."""

import json
import os
import shutil
import signal
from contextlib import suppress
from pathlib import Path

from playwright.sync_api import Error, expect
from starlette.applications import Starlette
from starlette.responses import PlainTextResponse
from starlette.routing import Mount, Route

from e2e.app.tab import Tab
from e2e.harness.chromium import wait_until_cached, wait_until_ready
from e2e.soak.killer import KILLS, PHASES, Killer
from e2e.soak.texts import MODEL, Bill, Texts
from tabloc.hosts.server.app import create_app
from testkit.sites import AppServer
from tooling.site.release import seal

START = "from tabloc.hosts.browser.main import main"


def instrumented(site_folder, copy):
    shutil.copytree(site_folder, copy)
    worker = (copy / "worker.py").read_text("utf-8")
    assert START in worker
    added = Path(__file__).with_name("instruments.py").read_text("utf-8")
    worker = worker.replace(START, f"{added}\ninstall_in_the_tab()\n{START}")
    (copy / "worker.py").write_text(worker, "utf-8")
    seal(copy)
    return copy


class Soak:
    def __init__(self, chromium):
        self.chromium = chromium
        self.killer = Killer("Chromium")
        self.texts = Texts(self.killer.chance, 500)
        self.releases = 0
        self.verdicts = []

    async def hear(self, request):
        said = request.path_params["said"]
        if said.startswith("integrity"):
            self.verdicts.append(said)
        elif said != "releases":
            self.killer.hear(said)
        return PlainTextResponse(str(self.releases), headers={"Cache-Control": "no-store"})

    def begin(self, url, server):
        tab = self.tab = Tab(self.chromium.open(url))
        wait_until_cached(tab.page)
        self.add()
        tab.add_languages("de")
        tab.use(server, "ollama", MODEL)
        tab.translate()
        self.edit()
        self.url = tab.page.url

    def add(self):
        self.tab.add({"en.json": self.texts.file()})
        expect(self.tab.row(self.texts.source["k3"])).to_be_visible()
        self.tab.wait_until_saved()

    def edit(self):
        self.typing = key, text = self.texts.typed()
        self.tab.edit(f"sentence {key} ", text)
        self.texts.by_hand[key] = text

    def download(self):
        return json.loads(self.downloaded())

    def downloaded(self):
        # A click is ignored while the last one is still being answered.
        expect(self.tab.page.locator(".toolbar [aria-busy]")).to_have_count(0)
        return self.tab.download()["de.json"]

    def finish(self):
        self.tab.translate()
        assert self.download() == self.texts.expected()

    def kill_during(self, phase, work):
        """Returns the translations that the browser has once it is open again."""
        group = self.chromium.process_group()
        self.killer.aim(phase, lambda: os.killpg(group, signal.SIGKILL))
        with suppress(Error, AssertionError):  # The page goes away under whatever was waiting.
            work()
        self.killer.wait()
        self.chromium.forget()
        self.killer.record(phase)
        self.verdicts.clear()
        self.tab = Tab(self.chromium.open(self.url))
        expect(self.tab.rows.first).to_be_visible()
        assert set(self.verdicts) == {"integrity ok"}
        return self.download()

    def during_import(self):
        before, reworded, shown = self.texts.expected(), self.texts.reword(), []
        found = self.kill_during("import", lambda: shown.append(self.add()))
        current = {key: text for key, text in before.items() if key not in reworded}
        assert found == current or (found == before and not shown)
        self.add()
        self.finish()

    def during_run(self):
        reworded, shown = self.texts.reword(), set()
        self.add()

        def watch():
            self.tab.start()
            while not self.killer.has_struck:
                shown.update(self.tab.rows.get_by_role("textbox").all_inner_texts())

        found = self.kill_during("run", watch)
        expected = self.texts.expected()
        saved = {k: text for k, text in expected.items() if k not in reworded or text in shown}
        assert saved.items() <= found.items() <= expected.items()
        self.finish()

    def during_edit(self):
        def keep_typing():
            while not self.killer.has_struck:
                self.edit()

        self.edit()
        found = self.kill_during("edit", keep_typing)
        key, unconfirmed = self.typing
        if found[key] == unconfirmed:
            self.texts.by_hand[key] = unconfirmed
        assert found == self.texts.expected()

    def during_export(self):
        self.edit()
        got = []
        found = self.kill_during("export", lambda: got.append(self.downloaded()))
        assert all(texts == self.texts.expected() for texts in [found, *map(json.loads, got)])

    def during_migration(self):
        def update():
            self.tab.page.reload()
            wait_until_ready(self.tab.page)

        self.releases += 1
        assert self.kill_during("migration", update) == self.texts.expected()


def test_a_killed_browser_loses_nothing(chromium, server, site_folder, tmp_path, cleanup):
    soak, bill = Soak(chromium), Bill(server)
    app = create_app(instrumented(site_folder, tmp_path / "site"), {})
    site = AppServer(Starlette(routes=[Route("/soak/{said:path}", soak.hear), Mount("/", app)]))
    cleanup(site.stop)
    soak.begin(site.url, server)
    bill.settle()

    for phase in soak.killer.rounds(KILLS or len(PHASES)):
        getattr(soak, f"during_{phase}")()
        bill.settle()
        print(f"\r{soak.killer}", end="", flush=True)
