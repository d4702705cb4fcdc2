"""SIGKILL `tabloc translate`, look at what it left, and run it again."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from e2e.soak.killer import KILLS, PHASES, Killer
from e2e.soak.texts import MODEL, Bill, Texts
from tabloc.repository.folder import LOCK
from tabloc.repository.lock import read_lock
from tabloc.store.schema import MIGRATIONS

LOCALES = ("de", "pl")
CONFIG = '[[files]]\nsource = "en.json"\ntarget = "{locale}.json"\n'


class Folder:
    def __init__(self, root, server, killer):
        self.root, self.killer = root, killer
        self.releases = 0
        self.arguments = ["translate", "en.json", "--to", ",".join(LOCALES), "--model", MODEL]
        self.arguments += ["--provider", "ollama", "--base-url", server.base_url("ollama")]

    def translate(self, kill_in=None):
        listening, speaking = os.pipe()
        program = [sys.executable, "-P", Path(__file__).with_name("instruments.py")]
        with subprocess.Popen(
            [*program, str(self.releases), str(speaking), *self.arguments],
            cwd=self.root,
            pass_fds=[speaking],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
        ) as process:
            os.close(speaking)
            if kill_in:
                # A command's edits are those that it finds in the files as it reads them.
                self.killer.aim("import" if kill_in == "edit" else kill_in, process.kill)
            with os.fdopen(listening) as marks:
                for mark in marks:
                    self.killer.hear(mark)
            errors = process.communicate()[1].decode()
        assert process.returncode in ((0, -9) if kill_in else (0,)), errors
        if kill_in:
            self.killer.wait()
            self.killer.record(kill_in)

    def files(self):
        return {path.name: path.read_bytes() for path in self.root.iterdir() if path.is_file()}

    def inspect_store(self, scratch):
        """In a copy, so that it is Tabloc that finds SQLite's unfinished journal."""
        shutil.rmtree(scratch, ignore_errors=True)
        shutil.copytree(self.root / ".tabloc", scratch)
        with closing(sqlite3.connect(scratch / "store.db")) as store:
            assert store.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            tables = [name for (name,) in store.execute("SELECT name FROM sqlite_master")]
            (version,) = store.execute("PRAGMA user_version").fetchone()
            assert sum(name.startswith("release_") for name in tables) == version - len(MIGRATIONS)
            assert "copies" not in tables
            return store.execute("SELECT count(*) FROM results").fetchone()[0]


def stamps(lock):
    return {
        (place, entry.key, entry.target, entry.maker)
        for place, entries in read_lock(lock).items()
        for entry in entries
    }


@pytest.mark.parametrize("layout", ["loose files", "repository"])
def test_a_killed_command_loses_nothing(server, tmp_path, layout):
    root, scratch = tmp_path / "app", tmp_path / "copy"
    root.mkdir()
    if layout == "repository":
        (root / "tabloc.toml").write_text(CONFIG)
    killer, bill = Killer(f"CLI, {layout}"), Bill(server)
    folder, texts = Folder(root, server, killer), Texts(killer.chance, 500)
    (root / "en.json").write_text(texts.file())
    folder.translate()
    bill.settle()

    for phase in killer.rounds(KILLS // 2 or len(PHASES)):
        texts.reword()
        (root / "en.json").write_text(texts.file())
        folder.releases += phase == "migration"
        if phase == "edit":
            texts.by_hand.update([texts.typed()])
            german = json.loads((root / "de.json").read_bytes()) | texts.by_hand
            (root / "de.json").write_text(json.dumps(german, indent=2))
        before, saved = folder.files(), folder.inspect_store(scratch)

        folder.translate(kill_in=phase)

        left = folder.files()
        assert folder.inspect_store(scratch) >= saved
        folder.translate()
        after = folder.files()
        assert after.keys() == before.keys()
        for name in after:
            if name == LOCK and left[name] not in (before[name], after[name]):
                # While the files are replaced, it vouches for the old texts and the new.
                assert stamps(left[name]) == stamps(before[name]) | stamps(after[name])
                print("\nA kill left the lock with both entries.")
            else:
                assert left[name] in (before[name], after[name]), f"{name} was half written"
        for locale in LOCALES:
            assert json.loads(after[f"{locale}.json"]) == texts.expected(locale)
        bill.settle()
        print(f"\r{killer}", end="", flush=True)
