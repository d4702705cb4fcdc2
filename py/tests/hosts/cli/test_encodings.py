from pathlib import Path

import pytest

POLISH = '{"a": "Wyślij"}'.encode("iso8859-2")
CONFIG = 'locales = ["pl"]\n[[files]]\nsource = "en.json"\ntarget = "{locale}.json"\n'


@pytest.fixture(autouse=True)
def files(tabloc):
    Path("en.json").write_text('{"a": "Send it", "b": "Keep it"}')
    Path("pl.json").write_bytes(POLISH)


@pytest.mark.parametrize("in_repository", [False, True])
def test_an_unsure_translation_costs_nothing_until_its_encoding_is_named(
    tabloc, llm, server, in_repository
):
    command = ("translate", *llm, *(() if in_repository else ("en.json", "--to", "pl")))
    if in_repository:
        Path("tabloc.toml").write_text(CONFIG)
    ran = tabloc(*command)
    assert (ran.status, server.texts, Path("pl.json").read_bytes()) == (2, [], POLISH)
    assert "pl.json, line 1" in ran.err

    assert tabloc(*command, "--encoding", "iso8859-2").status == 0
    assert server.texts == ["Keep it"]
    assert Path("tabloc.lock").exists() == in_repository
    data = Path("pl.json").read_bytes()
    assert data.startswith(POLISH[:-1]) or data.startswith('{"a": "Wyślij"'.encode())


def test_the_config_names_an_encoding(tabloc):
    Path("tabloc.toml").write_text(CONFIG + 'encoding = "pl=iso8859-2"\n')
    assert tabloc("check").status == 0
    Path("tabloc.toml").write_text(CONFIG + 'encoding = "polish"\n')
    assert "line 5: There is no encoding 'polish'" in tabloc("check").err


def test_check_and_extract_take_an_encoding(tabloc):
    assert tabloc("check", "pl.json").status == tabloc("extract", "pl.json").status == 2
    assert tabloc("check", "pl.json", "--encoding", "latin2").status == 0
    assert "Wyślij" in tabloc("extract", "pl.json", "--encoding", "latin2").out
