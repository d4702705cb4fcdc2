import json
import shutil

import pytest

from testkit.repository.weeks import MODEL, Weeks


class AtTheTerminal:
    def __init__(self, tabloc, server, monkeypatch, keeps_database):
        self.tabloc = tabloc
        self.server = server
        self.monkeypatch = monkeypatch
        self.keeps_database = keeps_database

    def run(self, checkout, *arguments):
        self.monkeypatch.chdir(checkout.root)
        ran = self.tabloc(*arguments)
        assert ran.status == 0, ran.err
        return ran

    def set_up(self, checkout):
        provider = ("--provider", "openai", "--model", MODEL, "--base-url", self.server.base_url())
        self.run(checkout, "init", "--to", "de,pl", *provider)

    def update(self, checkout, prune=False):
        if not self.keeps_database:
            shutil.rmtree(checkout.root / ".tabloc", ignore_errors=True)
        self.run(checkout, "translate", *["--prune"] * prune)
        undone = json.loads(self.run(checkout, "status", "--json").out)["undone"]
        assert [text for text in undone if text["state"] != "review"] == []


@pytest.mark.parametrize("keeps_database", [True, False])
def test_four_weeks(tabloc, server, llm, tmp_path, monkeypatch, keeps_database):
    Weeks(tmp_path, server, AtTheTerminal(tabloc, server, monkeypatch, keeps_database)).play()
