"""Escape sequences and Rich markup, from files or a provider, reach the terminal as text."""

import json
import re
from pathlib import Path

from tabloc.hosts.cli.terminal import print_table
from testkit.providers import FAILURES
from testkit.providers.wire import Answer

# Typer drops colours from a pipe by itself, so these set the title and clear the screen instead.
HOSTILE = "\x1b]0;title\x07\x9b2J\r\x08\x7f[bold]:smile:"
CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def test_no_command_passes_on_a_control_character(tabloc, server, llm, monkeypatch):
    folder = Path("app\x9b]0;title")
    folder.mkdir()
    source, key = folder / "en.json", f"key {HOSTILE}"
    source.write_text(json.dumps({key: f"Hello %s {HOSTILE}", f"{key}2": f"Bye %s {HOSTILE}"}))
    (folder / "de.json").write_text(json.dumps({key: f"Hallo {HOSTILE}"}))
    Path(f"{HOSTILE}.json").write_text("{")
    refusal = Answer(400, {"error": {"message": f"{HOSTILE} [red]sorry"}})
    monkeypatch.setitem(FAILURES["openai"], "bad-request", refusal)

    def assert_shown_as_text(*command):
        for style in ((), ("--json",)) if command[0] != "extract" else ((),):
            ran = tabloc(*command, *style)
            assert "]0;title" in ran.out + ran.err, (command, ran)
            assert not CONTROLS.search(ran.out + ran.err), (command, ran)
        return ran

    extracted = assert_shown_as_text("extract", source)
    assert json.loads(extracted.out.splitlines()[0])["id"] == key
    assert_shown_as_text("extract", f"{HOSTILE}.json")
    assert_shown_as_text("check", folder / "de.json")
    assert_shown_as_text("init", *llm)
    assert_shown_as_text("status")
    assert_shown_as_text("translate", "--dry-run", "--show-requests")
    server.translate = lambda *_: HOSTILE
    assert "[bold]:smile:" in assert_shown_as_text("translate").err
    server.fail("bad-request", None)
    assert "[red]sorry" in assert_shown_as_text("translate").err
    assert not CONTROLS.search("".join(tabloc("check", "--report", "github")[1:]))


def test_a_table_shows_its_cells_as_they_are(capsys):
    print_table(["Language", "Done"], [(HOSTILE + "[/x]", "1")])
    shown = capsys.readouterr().out
    assert "[bold]:smile:[/x]" in shown and not CONTROLS.search(shown)
