"""A file that comes to be read in another syntax costs nothing, and keeps every maker."""

import json
from pathlib import Path

import pytest

from tests.tracking.modes import InFreshClones, InRepository

SOURCE = {"a": "Put {braces} round {{name}}", "b": "Mail {'@'} {{name}} now", "c": "Two {words}"}
PLURALS = {"files": "{n} file | {n} files", "jars": "{n} jar | {n} jars"}


def choose(syntax):
    lines = Path("tabloc.toml").read_text().splitlines()
    kept = [line for line in lines if not line.startswith("syntax")]
    Path("tabloc.toml").write_text("\n".join([*kept, f'syntax = "{syntax}"\n']))


@pytest.mark.parametrize("kind", [InRepository, InFreshClones])
def test_choosing_a_syntax(begin, kind):
    mode = begin(kind)
    files = {"en.json": SOURCE, "de.json": {"c": "Zwei {words}"}}
    assert len(mode.start("en.json", "{locale}.json", files)) == 2
    before, states = mode.read(), mode.states()
    choose("i18next")
    assert mode.tabloc("status", "--frozen").status == 0
    assert mode.translate() == []
    assert (mode.read(), mode.states()) == (before, states)


def test_people_s_plurals_show_the_app_s_rule(mode):
    theirs = {"files": "нет файлов | {n} файл | {n} файла | {n} файлов"}
    mode.start("en.json", "{locale}.json", {"en.json": PLURALS, "ru.json": theirs}, "ru")
    assert json.loads(mode.read())["jars"].count("|") == 3
    assert mode.translate() == []


def test_without_them_the_default_rule_is_written_for_and_named_once(cli):
    cli.start("en.json", "{locale}.json", {"en.json": PLURALS}, "ru")
    assert json.loads(cli.read())["jars"].count("|") == 1
    assert cli.ran.err.count("pluralRules") == 1
    assert cli.translate() == []
    assert "pluralRules" not in cli.ran.err
