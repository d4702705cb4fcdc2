import io
import json
import shutil

import pytest

from tabloc.repository.lock import read_lock
from testkit.repository.checkout import Checkout

FILES = {
    "locales/en.json": '{"a": "Save it", "b": "Open it"}',
    "locales/de.json": '{"a": "Sichern"}',
}


@pytest.fixture
def repo(tabloc, tmp_path, monkeypatch):
    repo = Checkout(tmp_path / "repo")
    repo.write(FILES)
    monkeypatch.chdir(repo.root)
    return repo


@pytest.fixture
def strangers(repo, server, llm):
    """A config that names an address which the user has never given."""
    provider = f'[provider]\nname = "openai"\nmodel = "m"\nbase_url = "{server.base_url()}"\n'
    files = '[[files]]\nsource = "locales/en.json"\ntarget = "locales/{locale}.json"\n'
    repo.write({"tabloc.toml": f'locales = ["de"]\n{provider}{files}'})


@pytest.fixture
def terminal(monkeypatch):
    def type_in(text):
        monkeypatch.setattr("sys.stdin", io.StringIO(text))
        for module in ("consent", "init.setup"):
            monkeypatch.setattr(f"tabloc.hosts.cli.{module}.is_interactive", lambda: True)

    return type_in


def snapshot(repo):
    files = (path for path in repo.root.rglob("*") if path.is_file())
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files}


def test_from_init_to_a_frozen_check(tabloc, repo, llm, server, monkeypatch):
    assert "tabloc init" in tabloc("status").err
    made = json.loads(tabloc("init", *llm, "--json").out)
    assert made["written"] == ["tabloc.lock", "tabloc.toml", ".gitattributes"]
    before = snapshot(repo)
    assert "set up already" in tabloc("init").out
    assert (tabloc("status").status, tabloc("status", "--frozen").status) == (0, 1)
    assert json.loads(tabloc("translate", "--dry-run", "--json").out)["to_send"] == 1
    assert snapshot(repo) == before

    monkeypatch.chdir(repo.root / "locales")
    assert tabloc("translate").status == 0 and server.texts == ["Open it"]
    assert tabloc("status", "--frozen").status == 0
    shutil.rmtree(repo.root / ".tabloc")
    before = snapshot(repo)
    assert tabloc("translate", "--no-store").status == 0 and snapshot(repo) == before

    repo.write({"locales/en.json": '{"a": "Save all", "c": "Open it", "d": "Close it"}'})
    status = json.loads(tabloc("status", "--json").out)
    changes = {kind: [text["key"] for text in texts] for kind, texts in status["changes"].items()}
    assert changes == {"new": ["d"], "changed": ["a"], "moved": ["c"], "removed": []}
    assert tabloc("translate").status == 0
    assert "review   locales/de.json (de): a" in tabloc("status", "--frozen").out
    assert tabloc("translate", "--confirm", "d").status == 2
    assert tabloc("translate", "--confirm", "a").status == 0
    assert tabloc("status", "--frozen").status == 0
    assert server.texts == ["Open it", "Close it"]


def test_init_asks_in_a_terminal(tabloc, repo, terminal):
    terminal("y\nklingon!\nde, fr\npseudo\n")
    assert tabloc("init").status == 0
    assert tabloc("translate").status == 0 and (repo.root / "locales/fr.json").exists()


def test_init_with_another_provider_keeps_the_guidance(tabloc, repo, strangers):
    repo.edit("tabloc.toml", 'model = "m"', 'model = "m"\ninstructions = "Be brief."')
    assert tabloc("init", "--provider", "anthropic").status == 0
    config = repo.read("tabloc.toml")
    assert "anthropic" in config and "Be brief." in config and "base_url" not in config


def test_init_says_what_to_write_where_it_finds_nothing(tabloc, repo):
    ran = tabloc("init", "--from", "ja")
    assert ran.status == 2 and "[[files]]" in ran.err and not (repo.root / "tabloc.toml").exists()


def test_flags_override_the_config(tabloc, repo, llm, server):
    tabloc("init", "--to", "de,pl", *llm)
    config = repo.read("tabloc.toml")
    assert tabloc("translate", "locales/en.json", "--to", "fr", "--model", "other").status == 0
    assert {(call.target, call.model) for call in server.calls} == {("fr", "other")}
    assert ("locales/fr.json", "fr") in read_lock(repo.read("tabloc.lock").encode())
    assert repo.read("tabloc.toml") == config
    assert not (repo.root / "locales/pl.json").exists()


@pytest.mark.parametrize("arguments", [(), ("locales/en.json", "-o", "out/"), ("--model", "n")])
def test_a_strangers_address_gets_nothing_without_consent(tabloc, strangers, server, arguments):
    ran = tabloc("translate", *arguments)
    assert ran.status == 2 and "OPENAI_API_KEY" in ran.err and server.base_url() in ran.err
    assert server.calls == []


def test_consent_without_a_terminal_lasts_for_one_run(tabloc, repo, strangers, server, monkeypatch):
    assert tabloc("translate", "--base-url", server.base_url()).status == 0
    assert tabloc("translate").status == 0, "with nothing to send, there is nothing to ask"
    assert tabloc("translate", "--to", "fr").status == 2
    monkeypatch.setenv("TABLOC_TRUSTED_URLS", server.base_url() + "/")
    assert tabloc("translate", "--to", "fr").status == 0


def test_consent_in_a_terminal_is_remembered(tabloc, strangers, server, terminal):
    terminal("n\n")
    assert tabloc("translate").status == 2 and server.calls == []
    terminal("y\n")
    assert tabloc("translate").status == 0
    assert tabloc("translate", "--to", "fr").status == 0


@pytest.mark.parametrize(
    ("link", "to"),
    [
        ("locales/de.json", "private.json"),
        ("locales/de.json", "new.json"),
        ("locales/en.json", "private.json"),
        ("locales", ""),
        ("tabloc.lock", "private.json"),
        (".tabloc", ""),
    ],
)
def test_no_link_leads_out_of_the_repository(tabloc, repo, llm, server, tmp_path, link, to):
    tabloc("init", *llm)
    outside = Checkout(tmp_path / "outside")
    outside.write(dict.fromkeys(["private.json", "en.json"], '{"a": "Private words"}'))
    before = snapshot(outside)
    if (repo.root / link).exists():
        (repo.root / link).rename(tmp_path / "aside")
    (repo.root / link).symlink_to(outside.root / to)
    ran = tabloc("translate")
    assert ran.status == 2 and "link" in ran.err
    assert snapshot(outside) == before and server.calls == []


def test_an_edit_made_during_the_run_is_kept(tabloc, repo, llm, server):
    tabloc("init", *llm)

    def translate(text, target, model):
        repo.write({"locales/de.json": '{"a": "Sichern", "b": "Öffnen"}'})
        return "Maschine"

    server.translate = translate
    assert tabloc("translate").status == 0
    assert json.loads(repo.read("locales/de.json"))["b"] == "Öffnen"
    assert "machine" not in repo.read("tabloc.lock")


@pytest.mark.parametrize("command", ["status --frozen", "translate", "check"])
def test_a_pattern_that_matches_nothing_is_no_success(repo, tabloc, command):
    files = '[[files]]\nsource = "locale/en/*.json"\ntarget = "locale/{locale}/*.json"\n'
    repo.write({"tabloc.toml": f'locales = ["de"]\nprovider.name = "pseudo"\n{files}'})
    ran = tabloc(*command.split())
    assert (ran.status, ran.out) == (2, "")
    assert "no file matches locale/en/*.json" in ran.err


def test_a_repository_without_languages_is_not_up_to_date(repo, tabloc):
    (repo.root / "locales/de.json").unlink()
    repo.write({"locales/en/app.json": '{"a": "Save it"}'})
    assert tabloc("init").status == 0
    ran = tabloc("status", "--frozen")
    assert ran.status == 2 and "init --to" in ran.err


def test_init_tells_of_a_config_above(repo, tabloc, monkeypatch):
    assert tabloc("init").err == ""
    monkeypatch.chdir(repo.root / "locales")
    assert f"tabloc.toml in {repo.root} already" in tabloc("init").err


def test_a_value_without_quotes_is_explained(repo, tabloc):
    repo.write({"tabloc.toml": "[provider]\nname = pseudo\n"})
    assert "line 2: Invalid value; text goes in quotes" in tabloc("status").err


def test_a_huge_number_in_the_config_is_explained(repo, tabloc):
    repo.write({"tabloc.toml": f"version = {'9' * 5000}\n"})
    assert "tabloc.toml: a number has too many digits" in tabloc("status").err
